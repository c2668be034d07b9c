import { downloadZip } from "client-zip";
import { expose, transfer } from "comlink";
import { type Album, type AlbumPhoto, type Held, openAlbum, type WriteAs } from "../../album/album.ts";
import { type Contents, type Folder, reasonOf } from "../../album/folder.ts";
import { memoryFolder } from "../../album/folder-memory.ts";
import { groupsToRead } from "../../album/groups.ts";
import { decodeBitmap, pictureOf } from "../../photo/decode-browser.ts";
import { sha256 } from "../../weights/files.ts";
import { smallCopy } from "../photo/small-copy.ts";
import type { Survey } from "./caption.ts";
import { handleFolder } from "./folders/handle.ts";
import { reviewFolder } from "./folders/review.ts";
import type { LiveSource } from "./source.ts";
import { keep, load, type Thumbnail } from "./storage.ts";

const THUMBNAIL = { side: 400, quality: 0.75 };

let folder: Folder;
let album: Album;
/** Writes go here instead while a zip is being made. */
let zipped: Map<string, Blob> | undefined;

async function folderOf(
  source: LiveSource,
  onUnreadable: (folder: string) => void,
): Promise<Folder & { about: { title: string; write?: WriteAs } }> {
  if (source.kind === "review") return reviewFolder(source.key);
  if (source.kind === "files") return { ...memoryFolder(source.files), about: { title: source.title } };
  return { ...handleFolder(source.handle, onUnreadable), about: { title: source.handle.name } };
}

async function contentsOf(name: string): Promise<Contents> {
  const contents = await folder.read(name);
  if (!contents) throw new Error("no longer in the folder");
  return contents;
}

async function surveyOf(name: string, isAgain: boolean): Promise<Survey> {
  try {
    const contents = await contentsOf(name);
    return { photo: await album.inspect(name, { contents, isAgain }), hash: await sha256(contents.bytes) };
  } catch (error) {
    return { failure: reasonOf(error) };
  }
}

/** The hash is of the very bytes that were decoded, in case the file has changed since it was surveyed. */
async function decoded<Result>(
  name: string,
  use: (bitmap: ImageBitmap, hash: string) => Promise<Result>,
  side?: number,
) {
  const { bytes } = await contentsOf(name);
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
    const real = await folderOf(source, (path) => unreadable.push(path));
    folder = {
      ...real,
      async write(name, bytes, version) {
        return zipped?.set(name, new Blob([bytes])) ? "" : real.write(name, bytes, version);
      },
      async remove(name, version) {
        // A zip can only put an empty file in its place.
        if (!zipped?.set(name, new Blob())) await real.remove(name, version);
      },
    };
    album = await openAlbum(folder);
    return { names: album.photos, problems: album.problems, unreadable, ...real.about };
  },

  async survey(names: string[], isAgain: boolean): Promise<Survey[]> {
    const surveys: Survey[] = [];
    for (const group of await groupsToRead(folder, names)) {
      surveys.push(...(await Promise.all(group.map((name) => surveyOf(name, isAgain)))));
    }
    return surveys;
  },

  picture: (name: string) =>
    decoded(name, async (bitmap, hash) => {
      const [stored] = await load("thumbnails", [hash]);
      if (!stored) await newThumbnail(bitmap, hash);
      const picture = pictureOf(bitmap);
      return transfer({ hash, picture }, [picture.data.buffer]);
    }),

  thumbnail: (name: string) => decoded(name, newThumbnail, THUMBNAIL.side),

  hash: async (name: string) => sha256((await contentsOf(name)).bytes),

  file: async (name: string) => new Blob([(await contentsOf(name)).bytes]),

  held: (photo: AlbumPhoto, as: WriteAs) => album.held(photo, as),

  save(photo: AlbumPhoto, text: string | Held, as: WriteAs, isZipped: boolean) {
    // This worker may have taken over from one that died, and what was meant for a zip must not reach the folder.
    if (isZipped !== Boolean(zipped)) throw new Error("the zip was interrupted. Save again");
    return album.save(photo, text, as);
  },

  startZip() {
    zipped = new Map();
  },

  endZip(): Promise<Blob> {
    const files = [...(zipped ?? [])].map(([name, input]) => ({ name, input }));
    zipped = undefined;
    return downloadZip(files).blob();
  },
};
export type AlbumRoutes = typeof routes;

expose(routes);
