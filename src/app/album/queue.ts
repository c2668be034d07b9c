import { chunk } from "es-toolkit";
import pLimit, { type LimitFunction } from "p-limit";
import { createStore } from "zustand";
import { reasonOf } from "../../album/folder.ts";
import type { Session } from "../pane/session.ts";
import { usePanes } from "../pane/store.ts";
import type { Searchable } from "./search/finder.ts";

/** Photos read for each message to the worker. Many, since each message also costs transactions and a repaint. */
const BATCH = 128;
/** One photo is decoded while the model looks at another. */
const LANES = 2;
/** The time left follows the pace of about this many of the latest captions. */
const PACE_PHOTOS = 30;

export interface Progress {
  run: "running" | "paused" | "cancelled";
  /** Files not yet read for their hashes and existing captions. */
  unread: number;
  /** Photos that the model has yet to look at, or may have to. */
  left: number;
  millisecondsEach?: number;
  /** Why it paused by itself. */
  problem?: string;
}

/** Reads every file, and has the page's first model look at those with no draft or search entry. What is in view goes first. */
export function createQueue(album: Searchable, afterWriting: LimitFunction) {
  const { itemOf, finder, signal } = album;
  const unread = new Set(album.names);
  const waiting = new Set<string>();
  /** Hashes to caption though they have a draft. */
  const outdated = new Set<string | undefined>();
  let inView: string[] = [];
  let [reading, lanes, looking] = [0, 0, 0];
  let isStarted = false;
  let finishes: number[] = [];
  const store = createStore<Progress>(() => ({ run: "running", unread: unread.size, left: unread.size }));

  function publish(change?: Partial<Progress>) {
    const left = unread.size + reading + waiting.size + looking;
    store.setState({ unread: unread.size + reading, left, ...change });
  }

  async function read(wanted: string[]): Promise<void> {
    const names = wanted.filter((name) => unread.delete(name));
    if (names.length === 0 || signal.aborted) return;
    reading += names.length;
    await album.survey(names);
    await finder.recall(names);
    reading -= names.length;
    enqueue(names);
  }

  const inTurn = pLimit(1);
  /** Beside the batch under way, which takes seconds if its photos are large. */
  const readInView = () => inTurn(() => read(inView));

  function isNeeded(name: string): boolean {
    const { hash, failure, draft } = itemOf(name);
    if (album.source.kind === "remembered" || !hash || failure) return false;
    return !draft || outdated.has(hash) || finder.lacks(hash);
  }

  function enqueue(names: string[]) {
    for (const name of names) if (isNeeded(name)) waiting.add(name);
    publish();
    while (lanes < Math.min(LANES, waiting.size) && readySession()) void work();
  }

  const readySession = () =>
    store.getState().run === "running" && !signal.aborted ? usePanes.getState().sessions.at(0) : undefined;

  async function caption(name: string, session: Session): Promise<void> {
    const fail = (error: unknown) => album.amend([[name, { failure: reasonOf(error) }]]);
    const decoded = await album.call((remote) => remote.picture(name)).catch(fail);
    if (!decoded) return;
    const { hash, picture } = decoded;
    const isChanged = () => hash !== itemOf(name).hash;
    // The change may be this page's own, and that writing has yet to move the photo's edit to its new content.
    if (isChanged()) await afterWriting(() => (isChanged() ? album.survey([name]) : undefined));
    try {
      const { search, name: model } = session.model;
      const { beams, unsure, entry } = await session.caption(picture, signal, { entry: search !== undefined });
      if (entry && search) void finder.add([[hash, entry]], search);
      const { draft } = itemOf(name);
      // A photo that was here only to be indexed keeps its draft.
      if (outdated.delete(hash) || !draft) {
        void album.record({ drafts: [[hash, { text: beams[0].text, unsure, model, covers: draft?.covers ?? [] }]] });
      }
      finishes = [...finishes.slice(-PACE_PHOTOS), performance.now()];
    } catch (error) {
      if ((error as Error).name === "SteeringError") return fail(error);
      // The fault is the model's, so the photo keeps its place. A model that was switched gives an AbortError.
      waiting.add(name);
      if (usePanes.getState().sessions.at(0) === session) publish({ run: "paused", problem: reasonOf(error) });
    }
  }

  async function work(): Promise<void> {
    lanes++;
    for (let session = readySession(); session && waiting.size > 0; session = readySession()) {
      const [first] = waiting;
      const name = inView.find((shown) => waiting.has(shown)) ?? first;
      waiting.delete(name);
      if (!isNeeded(name)) continue;
      looking++;
      await caption(name, session);
      looking--;
      const gaps = finishes.length - 1;
      publish({ millisecondsEach: gaps >= LANES ? (finishes[gaps] - finishes[0]) / gaps : undefined });
    }
    lanes--;
    publish();
  }

  function resume() {
    finishes = [];
    publish({ run: "running", problem: undefined });
    enqueue([]);
  }

  signal.addEventListener(
    "abort",
    usePanes.subscribe(() => enqueue([])),
  );

  return {
    store,
    async start() {
      isStarted = true;
      await readInView();
      for (const names of chunk(album.names, BATCH)) await read(names);
    },
    prefer(names: string[]) {
      inView = names;
      if (isStarted) void readInView();
    },
    pause: () => publish({ run: "paused" }),
    cancel: () => publish({ run: "cancelled", problem: undefined }),
    resume,
    /** After a change of model, whose index has none of the photos. */
    catchUp() {
      enqueue(album.names);
      resume();
    },
    /** Reads and captions these photos anew. Edits stay. */
    async redo(names: string[]) {
      await album.survey(names.filter((name) => itemOf(name).failure));
      for (const name of names) outdated.add(itemOf(name).hash);
      enqueue(names);
      resume();
    },
  };
}
