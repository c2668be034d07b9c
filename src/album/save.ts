import { utf8 } from "../photo/bytes.ts";
import { embedDescription, keepDescriptions, sidecarWith } from "../photo/descriptions/index.ts";
import type { AlbumPhoto, Target } from "./album.ts";
import type { WriteAs } from "./choices.ts";
import { captionsIn, type ExistingCaption } from "./existing.ts";
import { ChangedError, type Folder, reasonOf } from "./folder.ts";
import { extensionOf, isSidecar } from "./names.ts";

export type Destination = Omit<Folder, "list">;

/** All that a caption would replace in a target: a text file's bytes, or the XMP properties in every language. */
export interface Held {
  base64: string;
  isAbsent: boolean;
}

export interface Saved {
  /** Of the target. */
  bytes: Uint8Array<ArrayBuffer>;
  /** The photo as it now is. To read its captions takes as long as it did to write them. */
  readBack(): Promise<AlbumPhoto>;
}

const KINDS: ExistingCaption["kind"][] = ["txt", "xmp", "table", "embedded"];

/** Runs `use` on the target's bytes, which are none if it is not there. */
async function usingTarget<Result>(folder: Destination, { file, version }: Target, use: (bytes: Uint8Array) => Result) {
  const contents = version === undefined ? undefined : await folder.read(file);
  if (contents?.version !== version) throw new ChangedError(file);
  try {
    return use(contents?.bytes ?? new Uint8Array());
  } catch (cause) {
    throw isSidecar(file) ? new Error(`${file}: ${reasonOf(cause)}`, { cause }) : cause;
  }
}

/** For undoing `saveCaption`. Throws `ChangedError` as that does. */
export const heldIn = (folder: Destination, { targets }: AlbumPhoto, as: WriteAs): Promise<Held> =>
  usingTarget(folder, targets[as], (bytes) => ({
    base64: (as === "txt" ? bytes : keepDescriptions(bytes)).toBase64(),
    isAbsent: targets[as].version === undefined,
  }));

/**
 * Writes a caption, in place of any that the target has: `decide` says whether a draft should be written. Throws
 * `ChangedError` if the target is no longer as `photo` saw it. An empty text removes a sidecar that this made. Given
 * what the target once held, it puts that back.
 */
export async function saveCaption(
  folder: Destination,
  { name, captions, targets }: AlbumPhoto,
  text: string | Held,
  as: WriteAs,
): Promise<Saved> {
  const { file, version } = targets[as];
  const isNew = version === undefined || targets[as].isNew;
  const kind = file === name ? "embedded" : as === "txt" ? "txt" : "xmp";
  // The review server is told the target by its page.
  if (kind !== "embedded" && extensionOf(file) !== kind) throw new Error(`${file} is no .${kind} file`);

  function revised() {
    const contents = typeof text === "string" ? text : Uint8Array.fromBase64(text.base64);
    if (kind === "txt") return typeof contents === "string" ? utf8(`${contents}\n`) : contents;
    return usingTarget(folder, targets[as], (former) =>
      kind === "embedded" ? embedDescription(former, contents) : sidecarWith(contents, former),
    );
  }

  const bytes = await revised();
  const written: Target = { file };
  const isRemoved = isNew && (typeof text === "string" ? text === "" && version !== undefined : text.isAbsent);
  if (isRemoved && version !== undefined) await folder.remove(file, version);
  if (!isRemoved) Object.assign(written, { version: await folder.write(file, bytes, version), isNew });
  const now = (target: Target) => (target.file === file ? written : target);
  return {
    bytes,
    readBack: async () => ({
      name,
      captions: [...(await captionsIn(file, kind, bytes)), ...captions.filter((other) => other.file !== file)].sort(
        (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind),
      ),
      targets: { txt: now(targets.txt), xmp: now(targets.xmp), embed: now(targets.embed) },
    }),
  };
}
