import { createStore } from "zustand";
import { reasonOf } from "../../../album/folder.ts";
import {
  type Hit,
  PhotoIndex,
  rankSentences,
  type SearchResult,
  searchPhotos,
  similarPhotos,
} from "../../../album/search/index.ts";
import { hasSoundVector } from "../../../album/search/soundness.ts";
import type { Session } from "../../pane/session.ts";
import { usePanes } from "../../pane/store.ts";
import { keep, load } from "../storage.ts";
import type { AlbumCore } from "../store.ts";

/** Entries read from storage at a time, after a change of model. */
const BATCH = 200;

export interface Finding {
  query: string;
  /** The photo that the album is ordered by likeness to. */
  like?: string;
  /** By hash, the best hits, which say where the query's words landed. */
  read: Map<string, Hit<string>>;
  /** The place in the query of the word that the cards show. */
  lit?: number;
  unknown: string[];
  /** How many photos had no entry to be searched by. */
  missed: number;
  problem?: string;
}

const nothing = (): Finding => ({ query: "", read: new Map(), unknown: [], missed: 0 });

/** Keeps the index of the page's first model, by the photos' hashes, and orders the album with it. */
export function createFinder(album: AlbumCore) {
  const { names, itemOf } = album;
  const store = createStore<Finding>(nothing);
  const session = () => usePanes.getState().sessions.at(0);
  let id = session()?.model.search;
  let index = new PhotoIndex<string>();
  let underWay = new AbortController();

  async function recall(some: string[]): Promise<void> {
    const [wanted, into] = [id, index];
    if (!wanted) return;
    const keys = some.flatMap((name) => itemOf(name).hash ?? []).map((hash): [string, string] => [wanted, hash]);
    for (const [at, entry] of (await load("entries", keys)).entries()) {
      // The queue makes a damaged one again, as it does a missing one.
      if (entry && hasSoundVector(entry)) into.set(keys[at][1], entry);
    }
  }

  const entryOf = async (hash: string) => (await load("entries", [[id ?? "", hash]]))[0];

  async function add(entries: [hash: string, entry: Uint8Array][], madeWith: string): Promise<void> {
    if (madeWith === id) for (const [hash, entry] of entries) index.set(hash, entry);
    if (album.signal.aborted) return;
    await keep(
      "entries",
      entries.map(([hash, entry]) => [[madeWith, hash], entry]),
    );
  }

  function reset(finding?: Partial<Finding>): AbortSignal {
    underWay.abort();
    underWay = new AbortController();
    store.setState({ ...nothing(), ...finding }, true);
    return underWay.signal;
  }

  function clear(query = ""): void {
    reset({ query });
    if (album.store.getState().arrangement === "search") album.store.setState({ order: names, arrangement: "name" });
  }

  /** Photos with no entry go last. Gives how many of those could have had one. */
  function arrange(hashes: string[]): number {
    const places = new Map(hashes.map((hash, place) => [hash, place]));
    const ranks = [...hashes, "none"].map((): string[] => []);
    for (const name of names) ranks[places.get(itemOf(name).hash ?? "") ?? hashes.length].push(name);
    const order = ranks.flat();
    album.store.setState({ order, arrangement: "search", current: order[0] });
    return ranks[hashes.length].filter((name) => !itemOf(name).failure).length;
  }

  function showOrder({ hits, unknown }: SearchResult<string>): void {
    if (hits.length === 0) album.store.setState({ order: names, arrangement: "name" });
    const missed = hits.length > 0 ? arrange(hits.map(({ key }) => key)) : index.size === 0 ? names.length : 0;
    store.setState({ unknown, missed });
  }

  function showLandings({ hits }: SearchResult<string>): void {
    const read = hits.filter(({ words }) => words?.[0]?.attention);
    const lit = read.at(0)?.words?.findLastIndex((word) => !word.unknown);
    store.setState({ lit, read: new Map(read.map((hit) => [hit.key, hit])) });
  }

  album.signal.addEventListener("abort", () => underWay.abort());
  album.signal.addEventListener(
    "abort",
    usePanes.subscribe(async () => {
      if (session()?.model.search === id) return;
      [id, index] = [session()?.model.search, new PhotoIndex()];
      clear();
      for (let at = 0; at < names.length; at += BATCH) await recall(names.slice(at, at + BATCH));
    }),
  );

  return {
    store,
    recall,
    clear,
    lacks: (hash: string) => id !== undefined && !index.has(hash),
    has: (hash = "") => index.has(hash),
    add,
    /** For files whose bytes have changed and whose pixels have not. */
    async carry(moves: { from: string; to: string }[]) {
      const madeWith = id;
      if (!madeWith || moves.length === 0) return;
      const entries = await load(
        "entries",
        moves.map(({ from }) => [madeWith, from]),
      );
      await add(
        entries.flatMap((entry, at) => (entry ? [[moves[at].to, entry]] : [])),
        madeWith,
      );
    },
    async search(query: string) {
      if (query.trim() === "") return clear(query);
      // The last query's words stay until this one's have landed, or the cards would flash with each key.
      const signal = reset({ ...store.getState(), query, like: undefined, problem: undefined });
      try {
        const model = (session() as Session).searchModel();
        const result = await searchPhotos(model, index, query, { entryOf, onShortlist: showOrder, signal });
        showOrder(result);
        showLandings(result);
      } catch (error) {
        if (!signal.aborted) store.setState({ problem: reasonOf(error) });
      }
    },
    showSimilar(name: string) {
      const hash = itemOf(name).hash as string;
      reset({ like: name, missed: arrange([hash, ...similarPhotos(index, hash).map(({ key }) => key)]) });
      album.store.setState({ current: name, focus: "photo", announcement: "The most similar photos are first." });
    },
    async rank(name: string, sentences: string[]) {
      const model = (session() as Session).searchModel();
      const stored = await entryOf(itemOf(name).hash as string);
      const entry = stored ?? (await model.entryOf((await album.call((remote) => remote.picture(name))).picture));
      return rankSentences(model, entry, sentences);
    },
  };
}

export type Searchable = AlbumCore & { finder: ReturnType<typeof createFinder> };
