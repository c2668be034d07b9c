import { expose, transfer } from "comlink";
import type { WriteAs } from "../../album/choices.ts";
import { type Clerk, contentsOf, type Order, openClerk } from "../../album/clerk.ts";
import type { Folder } from "../../album/folder.ts";
import { memoryFolder } from "../../album/folder-memory.ts";
import { decodeBitmap, pictureOf } from "../../photo/decode-browser.ts";
import { sha256 } from "../../weights/files.ts";
import { smallCopy } from "../photo/small-copy.ts";
import { handleFolder } from "./folders/handle.ts";
import { reviewedAlbum } from "./folders/review.ts";
import { startZip } from "./folders/zip.ts";
import type { LiveSource } from "./source.ts";
import { keep, load, type Thumbnail } from "./storage.ts";

const THUMBNAIL = { side: 400, quality: 0.75 };

let album: Clerk & Pick<Folder, "read" | "sizeOf"> & { title: string; write?: WriteAs };
let zip: ReturnType<typeof startZip> | undefined;

async function albumOf(source: LiveSource, onUnreadable: (folder: string) => void): Promise<typeof album> {
  if (source.kind === "review") return reviewedAlbum(source.key);
  const [title, folder] =
    source.kind === "files"
      ? [source.title, memoryFolder(source.files)]
      : [source.handle.name, handleFolder(source.handle, onUnreadable)];
  return { title, read: folder.read, sizeOf: folder.sizeOf, ...(await openClerk(folder)) };
}

/** This worker may have taken over from one that died, and what was meant for a zip must not reach the folder. */
function zipUnderWay() {
  if (!zip) throw new Error("the zip was interrupted. Save again");
  return zip;
}

/** The hash is of the very bytes that were decoded, in case the file has changed since it was surveyed. */
async function decoded<Result>(
  name: string,
  use: (bitmap: ImageBitmap, hash: string) => Promise<Result>,
  side?: number,
) {
  const { bytes } = await contentsOf(album, name);
  const [hash, bitmap] = await Promise.all([sha256(bytes), decodeBitmap(bytes, side)]);
  return use(bitmap, hash).finally(() => bitmap.close());
}

async function newThumbnail(bitmap: ImageBitmap, hash: string): Promise<Thumbnail> {
  const thumbnail = await smallCopy(bitmap, THUMBNAIL);
  void keep("thumbnails", [[hash, thumbnail]]);
  return thumbnail;
}

const routes = {
  async open(source: LiveSource) {
    const unreadable: string[] = [];
    album = await albumOf(source, (path) => unreadable.push(path));
    const { title, write, names, problems } = album;
    return { title, write, names, problems, unreadable };
  },

  survey: (names: string[], isAgain: boolean) => album.survey(names, isAgain),

  picture: (name: string) =>
    decoded(name, async (bitmap, hash) => {
      const [stored] = await load("thumbnails", [hash]);
      if (!stored) await newThumbnail(bitmap, hash);
      const picture = pictureOf(bitmap);
      return transfer({ hash, picture }, [picture.data.buffer]);
    }),

  thumbnail: (name: string) => decoded(name, newThumbnail, THUMBNAIL.side),

  file: async (name: string) => new Blob([(await contentsOf(album, name)).bytes]),

  save: (orders: Order[], isZipped: boolean) => (isZipped ? zipUnderWay() : album).save(orders),

  startZip() {
    zip = startZip(album);
  },

  endZip(): Promise<Blob> {
    const { end } = zipUnderWay();
    zip = undefined;
    return end();
  },
};
export type AlbumRoutes = typeof routes;

expose(routes);
