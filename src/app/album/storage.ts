import { type DBSchema, type IDBPDatabase, openDB, type StoreKey, type StoreNames, type StoreValue } from "idb";
import type { Draft, Edit, Survey } from "./caption.ts";

export interface Thumbnail {
  image: Blob;
  aspectRatio: number;
}

export interface LastAlbum {
  id: string;
  title: string;
  names: string[];
  handle?: FileSystemDirectoryHandle;
}

/** `docs/formats.md` describes these. A plain string key is the SHA-256 of a photo's file, or an `editKey`. */
interface Schema extends DBSchema {
  edits: { key: string; value: Edit };
  drafts: { key: string; value: Draft };
  entries: { key: [search: string, hash: string]; value: Uint8Array };
  thumbnails: { key: string; value: Thumbnail };
  album: { key: "last"; value: LastAlbum };
  surveys: { key: [album: string, name: string]; value: Survey };
}
type Store = StoreNames<Schema>;
const STORES: Store[] = ["edits", "drafts", "entries", "thumbnails", "album", "surveys"];

let opening: Promise<IDBPDatabase<Schema>> | undefined;

function database() {
  opening ??= openDB<Schema>("trigate-album", 1, {
    upgrade(created) {
      for (const store of STORES) created.createObjectStore(store);
    },
    // The user cleared the site's data.
    terminated: () => {
      opening = undefined;
    },
  });
  return opening;
}

/** Where storage is forbidden, nothing is found. */
export async function load<Name extends Store>(store: Name, keys: StoreKey<Schema, Name>[]) {
  try {
    const { store: records } = (await database()).transaction(store);
    return await Promise.all(keys.map((key) => records.get(key)));
  } catch {
    return keys.map(() => undefined);
  }
}

/** Every edit of photos with these hashes, with its key. */
export async function loadEdits(hashes: string[]): Promise<[key: string, edit: Edit][]> {
  try {
    const { store } = (await database()).transaction("edits");
    const keys = await Promise.all(hashes.map((hash) => store.getAllKeys(IDBKeyRange.bound(hash, `${hash}\uffff`))));
    return await Promise.all(keys.flat().map(async (key) => [key, (await store.get(key)) as Edit]));
  } catch {
    return [];
  }
}

/** Writes all of the records or none, and says which. An undefined value deletes its record. */
export async function keep<Name extends Store>(
  store: Name,
  records: [key: StoreKey<Schema, Name>, value: StoreValue<Schema, Name> | undefined][],
): Promise<boolean> {
  // Only a person's work cannot be made again.
  const isPrecious = store === "edits";
  async function write() {
    const durability = isPrecious ? "strict" : "relaxed";
    const { store: target, done } = (await database()).transaction(store, "readwrite", { durability });
    await Promise.all([done, ...records.map(([key, value]) => (value ? target.put(value, key) : target.delete(key)))]);
  }
  try {
    await write().catch(async (error: Error) => {
      if (!isPrecious || error.name !== "QuotaExceededError") throw error;
      await clear(["thumbnails"]);
      await write();
    });
    return true;
  } catch {
    return false;
  }
}

export async function clear(stores = STORES): Promise<void> {
  const transaction = (await database()).transaction(stores, "readwrite");
  await Promise.all([transaction.done, ...stores.map((store) => transaction.objectStore(store).clear())]);
}

export type Captions = { edits: [key: string, edit: Edit | undefined][] } | { drafts: [hash: string, draft: Draft][] };

/** `written` is a photo, as it was known until now, whose caption has been written to a file. */
export type News = Captions | { written: { name: string; hash: string } } | { isErased: true };

/** To and from the other tabs. */
export const tabs = new BroadcastChannel("trigate-album");
export const tellTabs = (news: News) => tabs.postMessage(news);
