import pLimit from "p-limit";
import { baseOf } from "../../album/names.ts";
import type { Held } from "../../album/save.ts";
import { covering, type Edit, existingOf, isEdit } from "./caption.ts";
import type { Searchable } from "./search/finder.ts";
import type { Item } from "./store.ts";
import { heldBy, writeCaptions } from "./write.ts";

const MAX_STEPS = 200;

/** One photo's caption at one time. */
interface Version {
  name: string;
  /** A person's text, if there was one. */
  text?: string;
  /** Under review, how many writes its file had had when this was left. The next one replaced what it then held. */
  writes?: number;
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
    return isEdit(item.standing) ? { name, text: item.text } : { name };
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

  /** What to write for a version: all that the file held at the time, where that is known, or else its text. */
  function contentsFor({ name, text, writes }: Version, inFile: string): string | Held | undefined {
    const wanted = text?.trim();
    const then = writes === undefined ? undefined : album.replaced.get(name)?.[writes];
    if (then && (wanted === undefined || wanted === then.text)) return then.held;
    return wanted === inFile ? undefined : wanted;
  }

  /** `left` are the versions that these take the place of. */
  function save(versions: Version[], left: Version[] = []): void {
    if (!write) return;
    const wanted = new Map(versions.map((version) => [version.name, version]));
    const textFor = (item: Item) => contentsFor(wanted.get(item.name) as Version, heldBy(item, write));
    void inTurn(() => {
      for (const version of left) version.writes = album.replaced.get(version.name)?.length ?? 0;
      return writeCaptions(album, [...wanted.keys()], { as: write, textFor }, (name, failure) => {
        if (failure === undefined) return;
        album.unsaved.set(name, failure);
        store.setState({ announcement: `${baseOf(name)} is not saved: ${failure}` });
      });
    });
  }

  function apply(versions: Version[], left: Version[]): void {
    show(versions);
    save(versions, left);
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
    save([after], [before]);
  }

  function change(label: string, after: { name: string; text: string }[]): void {
    endTyping();
    const before = after.map(({ name }) => versionOf(name));
    remember({ label, before, after });
    apply(after, before);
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
    // Another tab or program may have changed these since, and going back the other way must bring that back.
    const current = step[left].map((version) =>
      write || isEdit(itemOf(version.name).standing) ? versionOf(version.name) : version,
    );
    apply(versions, current);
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
      if (isEdit(standing)) save([{ name, text }]);
      else if (text && standing !== "existing") change(`accepting ${baseOf(name)}`, [{ name, text }]);
    },
    undo: () => travel("past"),
    redo: () => travel("future"),
    /** Runs other writing after the edits so far have been saved, and before any later ones are. */
    inTurn,
  };
}
