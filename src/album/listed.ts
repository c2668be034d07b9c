import { isFiller } from "../photo/descriptions/filler.ts";
import { PHOTO_EXTENSIONS } from "../photo/formats.ts";
import { type ExistingCaption, encodingProblem, textOf } from "./existing.ts";
import { withoutFormulaGuard } from "./export.ts";
import { type Folder, reasonOf } from "./folder.ts";
import { addTo, baseOf, extensionOf, folderOf, keyOf } from "./names.ts";
import { type Entry, photoNameOf } from "./tables/entry.ts";
import { NotCaptionsError } from "./tables/errors.ts";
import { isAbsolute, type Match, matchAll, PhotoIndex } from "./tables/photo-index.ts";
import { READERS } from "./tables/readers.ts";

/** What an album's CSV, JSON Lines and COCO files say. */
export interface Listed {
  captions: Map<string, ExistingCaption[]>;
  problems: string[];
}

const NAME_PIECE = /[^\s"',;|/\\#]+/g;
const PHOTO_PIECE = new RegExp(String.raw`\.(${PHOTO_EXTENSIONS.join("|")})$`);

/** Fixed-width exports leave NULs, and a copy from a terminal its colour codes. */
const tidy = (cell: string) => withoutFormulaGuard(cell.replace(/(?![\t\n])\p{Cc}(\[[\d;]*m)?/gu, "").trim());

/** The photos whose names seem to stand in a text that cannot be parsed. */
function mentionedIn(text: string, photos: string[]): string[] {
  const pieces = new Set<string | undefined>();
  for (const [piece] of keyOf(text).matchAll(NAME_PIECE)) if (PHOTO_PIECE.test(piece)) pieces.add(piece);
  return pieces.size > 0 ? photos.filter((photo) => pieces.has(keyOf(baseOf(photo)).match(NAME_PIECE)?.at(-1))) : [];
}

/** `isPart`: the folder has sub-folders whose photos are not among `photos`. */
export async function readListed(folder: Folder, tables: string[], photos: string[], isPart: boolean): Promise<Listed> {
  const listed: Listed = { captions: new Map(), problems: [] };
  let index: PhotoIndex | undefined;

  function finderFor(file: string): (name: string) => Match {
    index ??= new PhotoIndex(photos);
    const known = index;
    const home = folderOf(file);
    // COCO's annotations/ lies beside the photos. A table among photos of its own says nothing of another folder's.
    const scope = photos.some((photo) => photo.startsWith(home)) ? home : "";
    return (name) => {
      const exact = known.at(name, home) ?? known.at(withoutFormulaGuard(name), home);
      if (exact) return { files: [exact] };
      const { files, loose } = known.search(name);
      const mayBeElsewhere = isPart && loose && !isAbsolute(name);
      return { files: mayBeElsewhere ? [] : files.filter((photo) => photo.startsWith(scope)), loose };
    };
  }

  function addEntries(file: string, entries: Entry[]) {
    const matches = matchAll(entries.map(photoNameOf), finderFor(file));
    const vague = new Set<string>();
    for (const entry of entries) {
      const name = photoNameOf(entry);
      const meant = matches.get(name) ?? [];
      const texts = entry.captions.map(tidy).filter((text) => !isFiller(text, []));
      const garbled = meant.length === 0 && encodingProblem(name, entry.where);
      if (garbled && !listed.problems.at(-1)?.startsWith(`${file},`)) listed.problems.push(garbled);
      if (texts.length === 0 || vague.has(name)) continue;
      // Once is enough to say that a name is ambiguous, however many rows have it.
      if (meant.length > 1) vague.add(name);
      const doubt = meant.length > 1 ? `${entry.where}: ${name} could be ${meant[0]} or ${meant[1]}.` : undefined;
      for (const text of doubt ? texts.slice(0, 1) : texts) {
        const problem = doubt ?? encodingProblem(text, entry.where);
        const caption = { text, file, kind: "table", problem, unsure: entry.unsure || undefined } as const;
        for (const photo of meant) addTo(listed.captions, photo, caption);
      }
    }
  }

  for (const file of tables) {
    let text = "";
    try {
      text = textOf((await folder.read(file))?.bytes ?? new Uint8Array());
    } catch (error) {
      listed.problems.push(`${file}: ${reasonOf(error)}.`);
    }
    // Most JSON near photos is about something else.
    if (!text || (extensionOf(file) === "json" && !/"(caption|sentences|text)"|\0/.test(text))) continue;
    try {
      // UTF-16 without its mark has a zero beside each letter.
      if (/^\0?([^\0]\0){2}/.test(text)) throw new Error(encodingProblem(text, file));
      addEntries(file, READERS[extensionOf(file)](file, text));
    } catch (error) {
      const mentioned = mentionedIn(text.replaceAll("\0", ""), photos);
      const problem = reasonOf(error);
      if (mentioned.length > 0) listed.problems.push(problem);
      if (error instanceof NotCaptionsError) continue;
      for (const photo of mentioned) addTo(listed.captions, photo, { text: "", file, kind: "table", problem });
    }
  }
  return listed;
}
