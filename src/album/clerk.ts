import { sha256 } from "../weights/files.ts";
import { type AlbumPhoto, openAlbum } from "./album.ts";
import type { WriteAs } from "./choices.ts";
import { ChangedError, type Contents, type Folder, reasonOf } from "./folder.ts";
import { groupsToRead } from "./groups.ts";
import { type Destination, type Held, heldIn, saveCaption } from "./save.ts";

export interface Reading {
  /** Of the photo's file. */
  hash?: string;
  photo?: AlbumPhoto;
  /** Why it cannot be read or decoded. */
  failure?: string;
}

export interface Order {
  photo: AlbumPhoto;
  text: string | Held;
  as: WriteAs;
  isUndoable?: boolean;
  /** What is written goes elsewhere, so the photo stays as it is and nothing is read back. */
  isCopy?: boolean;
}

export type Receipt =
  | {
      /** As it now is. */
      photo: AlbumPhoto;
      /** What an undoable order replaced. */
      held?: Held;
      /** Of a photo that has been written into. Its captions are found by its content. */
      hash?: string;
    }
  | { failure: string; isChanged?: boolean };

/**
 * An album's files, many photos to a call, since a message costs more than a small file does. It works where the files
 * are, in the page's worker or in the server of `trigate review`, so all that it takes and gives is JSON.
 */
export interface Clerk {
  /** In natural order. */
  names: string[];
  /** Caption tables that could not be read, a sentence each. */
  problems: string[];
  survey(names: string[], isAgain: boolean): Promise<Reading[]>;
  /** As `saveSome`. */
  save(orders: Order[]): Promise<Receipt[]>;
}

export async function contentsOf(folder: Pick<Folder, "read">, name: string): Promise<Contents> {
  const contents = await folder.read(name);
  if (!contents) throw new Error("no longer in the folder");
  return contents;
}

async function carryOut(folder: Destination, { photo, text, as, isUndoable, isCopy }: Order): Promise<Receipt> {
  try {
    const held = isUndoable ? await heldIn(folder, photo, as) : undefined;
    const { bytes, readBack } = await saveCaption(folder, photo, text, as);
    if (isCopy) return { photo };
    const hash = photo.targets[as].file === photo.name ? await sha256(bytes) : undefined;
    return { photo: await readBack(), held, hash };
  } catch (error) {
    return { failure: reasonOf(error), isChanged: error instanceof ChangedError };
  }
}

/** Carries out the first orders, as many as can be held at once and at least one. Each is for another photo. */
export async function saveSome(folder: Destination, orders: Order[]): Promise<Receipt[]> {
  const targets = orders.map(({ photo, as }) => photo.targets[as]);
  const absent = new Set(targets.flatMap(({ file, version }) => (version === undefined ? file : [])));
  const sizeOf = async (file: string) => (absent.has(file) ? 0 : folder.sizeOf?.(file));
  const [first = []] = await groupsToRead(
    { sizeOf },
    targets.map(({ file }) => file),
  );
  return Promise.all(orders.slice(0, first.length).map((order) => carryOut(folder, order)));
}

export async function openClerk(folder: Folder): Promise<Clerk> {
  const album = await openAlbum(folder);

  async function read(name: string, isAgain: boolean): Promise<Reading> {
    try {
      const contents = await contentsOf(folder, name);
      return { photo: await album.inspect(name, { contents, isAgain }), hash: await sha256(contents.bytes) };
    } catch (error) {
      return { failure: reasonOf(error) };
    }
  }

  return {
    names: album.photos,
    problems: album.problems,
    async survey(names, isAgain) {
      const readings: Reading[] = [];
      for (const group of await groupsToRead(folder, names)) {
        readings.push(...(await Promise.all(group.map((name) => read(name, isAgain)))));
      }
      return readings;
    },
    save: (orders) => saveSome(folder, orders),
  };
}
