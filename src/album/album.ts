import { canEmbed } from "../photo/descriptions/index.ts";
import { readHeader } from "../photo/header.ts";
import { inNaturalOrder } from "../photo/order.ts";
import type { WriteAs } from "./choices.ts";
import { captionsIn, type ExistingCaption } from "./existing.ts";
import { type Contents, type Folder, reasonOf } from "./folder.ts";
import { readListed } from "./listed.ts";
import { baseOf, extensionOf, isAlbumFile, isPhoto, isSidecar, mayBeTable, type Sidecar, stemKeyOf } from "./names.ts";
import { Owners } from "./owners.ts";

export type { ExistingCaption, WriteAs };

export interface Target {
  file: string;
  /** As it was read. Undefined for a file that is not there. */
  version?: string;
  /** `saveCaption` made it, and it holds nothing but the caption. */
  isNew?: true;
}

export interface AlbumPhoto {
  name: string;
  /** Best first: text files, XMP sidecars, tables, then what is inside the photo. */
  captions: ExistingCaption[];
  /** The file that each way of writing would write. */
  targets: Record<WriteAs, Target>;
}

export interface Album {
  folder: Folder;
  /** In natural order. */
  photos: string[];
  /** Caption tables that could not be read, a sentence each. */
  problems: string[];
  /**
   * Reads a photo's captions. Throws if the photo cannot be read. Give its `contents` if they are at hand. With
   * `isAgain` it also looks for sidecars that have been written since the folder was listed.
   */
  inspect(name: string, known?: { contents?: Contents; isAgain?: boolean }): Promise<AlbumPhoto>;
}

/** `named` are photos that were asked for by name, whatever they are called, in a folder that is listed only in part. */
export async function openAlbum(folder: Folder, named?: string[]): Promise<Album> {
  const files = (await folder.list()).filter(isAlbumFile).sort(inNaturalOrder);
  const photos = files.filter(isPhoto);
  // A shell's * names dog.txt and dog.mov along with dog.jpg, and they must not pass for its namesakes.
  const taken = new Set(named && photos.map(stemKeyOf));
  for (const name of new Set(named)) if (!isAlbumFile(name) && !taken.has(stemKeyOf(name))) photos.push(name);
  const owners = new Owners(photos, files.filter(isSidecar));
  const isOwned = (file: string) =>
    (isSidecar(file) || extensionOf(file) === "json") && owners.likeliest(file).length > 0;
  const tables = files.filter((file) => mayBeTable(file) && !isOwned(file));
  const listed = await readListed(folder, tables, photos, named !== undefined);

  async function readSidecar(file: string, kind: Sidecar) {
    const sharers = owners.likeliest(file).map(baseOf);
    const isShared = sharers.length > 1;
    try {
      const contents = await folder.read(file);
      const captions = contents ? await captionsIn(file, kind, contents.bytes) : [];
      const problem = `${file} could belong to ${sharers.join(" or ")}. Rename it, as in ${sharers[0]}.${kind}.`;
      return {
        target: isShared ? undefined : { file, version: contents?.version },
        captions: isShared ? captions.map((caption) => ({ ...caption, problem })) : captions,
      };
    } catch (error) {
      const captions = [{ text: "", file, kind, problem: `${file}: ${reasonOf(error)}.` }];
      return { target: isShared ? undefined : { file }, captions };
    }
  }

  async function readSidecars(photo: string, kind: Sidecar, isAgain: boolean) {
    const names = owners
      .sidecarsNear(photo)
      .filter((file) => extensionOf(file) === kind && owners.likeliest(file).includes(photo));
    if (isAgain && names.every((file) => owners.likeliest(file).length > 1))
      names.unshift(owners.newSidecar(photo, kind));
    const found = await Promise.all(names.map((file) => readSidecar(file, kind)));
    const own = found.filter(({ target }) => target);
    const target = (own.find(({ captions }) => captions.length > 0) ?? own[0])?.target;
    return {
      target: target ?? { file: owners.newSidecar(photo, kind) },
      captions: found.flatMap(({ captions }) => captions),
    };
  }

  return {
    folder,
    photos,
    problems: listed.problems,

    async inspect(name, { contents: given, isAgain = false } = {}) {
      const contents = given ?? (await folder.read(name));
      if (!contents) throw new Error("no such file");
      // Refuses what is no photo, which a caption from elsewhere would otherwise be written for.
      readHeader(contents.bytes);
      const [txt, xmp] = await Promise.all([readSidecars(name, "txt", isAgain), readSidecars(name, "xmp", isAgain)]);
      const embedded = await captionsIn(name, "embedded", contents.bytes);
      const embed = canEmbed(contents.bytes) ? { file: name, version: contents.version } : xmp.target;
      return {
        name,
        captions: [...txt.captions, ...xmp.captions, ...(listed.captions.get(name) ?? []), ...embedded],
        targets: { txt: txt.target, xmp: xmp.target, embed },
      };
    },
  };
}
