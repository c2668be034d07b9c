import pLimit from "p-limit";
import { reasonOf } from "../../album/folder.ts";
import { baseOf } from "../../album/names.ts";
import { covering, type Edit, existingOf, isEdit } from "./caption.ts";
import type { Searchable } from "./search/finder.ts";
import { heldBy, writeCaption } from "./write.ts";

const MAX_STEPS = 200;

/** One photo's caption at one time. */
interface Version {
  name: string;
  /** A person's text, if there was one. */
  text?: string;
  /** Under review, what the photo's caption file holds if there is no such text. */
  inFile?: string;
}

export interface Step {
  label: string;
  before: Version[];
  after: Version[];
}

/** Every change that a person makes to a caption, with undo. Under review each is also saved to the disk. */
export function createEditor(album: Searchable) {
  const { store, itemOf, write } = album;
  const inTurn = pLimit(1);
  /** The caption as it was before the typing that is under way. */
  let typedOver: Version | undefined;

  function versionOf(name: string): Version {
    const item = itemOf(name);
    return isEdit(item.standing) ? { name, text: item.text } : { name, inFile: write && heldBy(item, write) };
  }

  function show(versions: Version[]): void {
    const edits = versions.flatMap(({ name, text }): [string, Edit | undefined][] => {
      const item = itemOf(name);
      // An edit that does not stand here was made before the file changed, and so was what it covers.
      const covers = (isEdit(item.standing) && item.edit?.covers) || [];
      // To choose one of the photo's other captions is to have seen it.
      const seen = [existingOf(item), item.photo?.captions.find((caption) => caption.text === text)];
      const edit =
        text === undefined ? undefined : seen.reduce<Edit>((all, one) => covering(all, one?.text), { text, covers });
      return item.hash ? [[album.edits.keyFor(name), edit]] : [];
    });
    void album.record({ edits });
  }

  function save({ name, text, inFile }: Version): void {
    if (!write) return;
    const wanted = (text ?? inFile)?.trim();
    void inTurn(async () => {
      try {
        await writeCaption(album, name, { as: write }, (item) => (heldBy(item, write) === wanted ? undefined : wanted));
        album.unsaved.delete(name);
      } catch (error) {
        album.unsaved.set(name, reasonOf(error));
        store.setState({ announcement: `${baseOf(name)} is not saved: ${reasonOf(error)}` });
      }
      album.changed();
    });
  }

  function apply(versions: Version[]): void {
    show(versions);
    versions.forEach(save);
  }

  function remember(step: Step): void {
    store.setState(({ past }) => ({ past: [...past.slice(1 - MAX_STEPS), step], future: [] }));
  }

  /** All the typing in one box is one step. */
  function endTyping(): void {
    const before = typedOver;
    if (!before) return;
    typedOver = undefined;
    const after = versionOf(before.name);
    remember({ label: `the edit of ${baseOf(before.name)}`, before: [before], after: [after] });
    save(after);
  }

  function change(label: string, after: { name: string; text: string }[]): void {
    endTyping();
    remember({ label, before: after.map(({ name }) => versionOf(name)), after });
    apply(after);
  }

  function travel(from: "past" | "future"): void {
    endTyping();
    const state = store.getState();
    const step = state[from].at(-1);
    if (!step) return;
    const [to, verb, versions, left] =
      from === "past"
        ? (["future", "Undid", step.before, "after"] as const)
        : (["past", "Redid", step.after, "before"] as const);
    // Another tab may have edited these since, and going back the other way must bring that edit back.
    const current = step[left].map((version) =>
      isEdit(itemOf(version.name).standing) ? versionOf(version.name) : version,
    );
    apply(versions);
    store.setState({
      [from]: state[from].slice(0, -1),
      [to]: [...state[to], { ...step, [left]: current }],
      announcement: `${verb} ${step.label}.`,
      ...(versions.length === 1 && { current: versions[0].name }),
    });
  }

  // What is typed is in the browser's storage already, but under review the user expects it on the disk.
  const isBehind = () => Boolean(write && typedOver) || inTurn.activeCount + inTurn.pendingCount > 0;
  addEventListener(
    "beforeunload",
    (event) => {
      const { isStorageFailing, past } = store.getState();
      if (isBehind() || (isStorageFailing && !write && (typedOver || past.length > 0))) event.preventDefault();
      endTyping();
    },
    { signal: album.signal },
  );

  return {
    /** Each keystroke is stored, so that a crash loses none. */
    type(name: string, text: string) {
      if (typedOver?.name !== name) endTyping();
      typedOver ??= versionOf(name);
      show([{ name, text }]);
    },
    isTyping: () => typedOver !== undefined,
    endTyping,
    change,
    accept(name: string) {
      if (typedOver) return endTyping();
      const { text, standing } = itemOf(name);
      if (isEdit(standing)) save({ name, text });
      else if (text && standing !== "existing") change(`accepting ${baseOf(name)}`, [{ name, text }]);
    },
    undo: () => travel("past"),
    redo: () => travel("future"),
    /** Runs other writing after the edits so far have been saved, and before any later ones are. */
    inTurn,
  };
}
