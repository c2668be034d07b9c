import type { Remote } from "comlink";
import { createStore } from "zustand";
import type { WriteAs } from "../../album/album.ts";
import { reasonOf } from "../../album/folder.ts";
import type { Held } from "../../album/save.ts";
import { captionOf, type Draft, type Standing, type Survey } from "./caption.ts";
import type { Step } from "./editing.ts";
import { createEdits } from "./edits.ts";
import type { Source } from "./source.ts";
import { type Captions, keep, load, loadEdits, tellTabs } from "./storage.ts";
import type { AlbumRoutes } from "./worker.ts";

/** The summary is drawn at most this often. */
const TALLY_MILLISECONDS = 200;

export interface About {
  id: string;
  title: string;
  source: Source;
  /** In natural order. */
  names: string[];
  problems: string[];
  /** Under `trigate review`, how each edit is saved to the disk. */
  write?: WriteAs;
  call<Result>(request: (remote: Remote<AlbumRoutes>) => Promise<Result>): Promise<Result>;
  /** Aborted when the album is closed. */
  signal: AbortSignal;
}

export interface AlbumState {
  /** The names as the grid shows them. It changes only when the user asks, so that no card moves under their hands. */
  order: string[];
  arrangement: "name" | "review" | "search";
  /** The card that the Tab key stops at. */
  current: string;
  /** Set to send the focus to a part of the current card. */
  focus?: "photo" | "text";
  /** The grid has been on the page and has left it. */
  wasShown?: boolean;
  dialog?: "photo" | "replace" | "save" | "erase";
  tally: Partial<Record<Standing, number>>;
  past: Step[];
  future: Step[];
  /** For screen readers. */
  announcement: string;
  isStorageFailing: boolean;
}

/** The maps change in place, since copying one for each photo would take time quadratic in the album's size. */
export function createAlbum(about: About) {
  const { names } = about;
  const edits = createEdits(names);
  const drafts = new Map<string, Draft | undefined>();
  /** Why an edit is not on the disk. */
  const unsaved = new Map<string, string>();
  /** Under review, what each write to a photo's caption file replaced, oldest first, and the caption that it showed. */
  const replaced = new Map<string, { held: Held; text: string }[]>();
  const store = createStore<AlbumState>(() => ({
    order: names,
    arrangement: "name",
    current: names[0],
    tally: { waiting: names.length },
    past: [],
    future: [],
    announcement: "",
    isStorageFailing: false,
  }));

  function itemOf(name: string) {
    const survey = edits.surveyOf(name) ?? {};
    const [edit, draft] = [edits.of(name), drafts.get(survey.hash ?? "")];
    return { name, ...survey, edit, draft, unsaved: unsaved.get(name), ...captionOf(survey, edit, draft) };
  }

  let isCountDue = false;
  const counted = new Map<string, Standing>();
  /** Only what has changed: a visit to every photo after each caption would take time quadratic in the album's size. */
  function count() {
    isCountDue = false;
    const tally = { ...store.getState().tally };
    for (const name of edits.takeChanged()) {
      const [former, { standing }] = [counted.get(name) ?? "waiting", itemOf(name)];
      counted.set(name, standing);
      tally[former] = (tally[former] ?? 0) - 1;
      tally[standing] = (tally[standing] ?? 0) + 1;
    }
    store.setState({ tally });
  }

  /** Follows every change to a map. */
  function changed() {
    store.setState({});
    if (!isCountDue) setTimeout(count, TALLY_MILLISECONDS);
    isCountDue = true;
  }

  function setDraft(hash: string, draft?: Draft) {
    drafts.set(hash, draft);
    edits.touch(hash);
  }

  function learn(news: Captions) {
    if ("edits" in news) for (const [key, edit] of news.edits) edits.set(key, edit);
    if ("drafts" in news) for (const [hash, draft] of news.drafts) setDraft(hash, draft);
    changed();
  }

  /** Shows the change at once, here and in other tabs, and stores it. */
  async function record(news: Captions): Promise<void> {
    if (about.signal.aborted) return;
    learn(news);
    tellTabs(news);
    const isKept = await ("edits" in news ? keep("edits", news.edits) : keep("drafts", news.drafts));
    if (!isKept) store.setState({ isStorageFailing: true });
  }

  /** Takes in what is known of these photos' files, with the captions that are stored for their contents. */
  async function admit(found: [name: string, survey: Survey][]): Promise<void> {
    const hashes = found.flatMap(([, { hash }]) => hash ?? []);
    const [storedEdits, storedDrafts] = await Promise.all([loadEdits([...new Set(hashes)]), load("drafts", hashes)]);
    // Whatever is here already was typed, or came from another tab, no earlier than that reading.
    for (const [key, edit] of storedEdits) if (!edits.knows(key)) edits.set(key, edit);
    for (const [at, hash] of hashes.entries()) if (!drafts.has(hash)) setDraft(hash, storedDrafts[at]);
    for (const [name, survey] of found) edits.setPhoto(name, survey);
    changed();
  }

  /** Reads the photos' files, for the first time or because they have changed. */
  async function survey(some: string[]): Promise<void> {
    const keys = some.map((name): [string, string] => [about.id, name]);
    if (about.source.kind === "remembered") {
      const stored = await load("surveys", keys);
      return admit(some.map((name, at) => [name, stored[at] ?? {}]));
    }
    const isAgain = some.some(edits.surveyOf);
    const found = await about
      .call((remote) => remote.survey(some, isAgain))
      .catch((error) => some.map((): Survey => ({ failure: reasonOf(error) })));
    if (about.signal.aborted) return;
    void keep(
      "surveys",
      keys.map((key, at) => [key, found[at]]),
    );
    await admit(some.map((name, at) => [name, found[at]]));
  }

  function amend(changes: [name: string, Survey][]): void {
    for (const [name, change] of changes) edits.setPhoto(name, { ...edits.surveyOf(name), ...change });
    changed();
    if (about.signal.aborted) return;
    void keep(
      "surveys",
      changes.map(([name]) => [[about.id, name], edits.surveyOf(name)]),
    );
  }

  return { ...about, store, edits, unsaved, replaced, itemOf, changed, learn, record, survey, amend };
}

export type AlbumCore = ReturnType<typeof createAlbum>;
export type Item = ReturnType<AlbumCore["itemOf"]>;
