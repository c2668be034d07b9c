import { type Description, readDescriptions, splitForAltText } from "../photo/descriptions/index.ts";
import { xmlEncodingOf } from "../photo/formats.ts";
import type { Sidecar } from "./names.ts";
import { withLineFeeds } from "./tables/lines.ts";

/** A caption that a photo already has. */
export interface ExistingCaption {
  /** Empty only where there is a `problem`. */
  text: string;
  /** The file that holds it. */
  file: string;
  kind: Sidecar | "table" | "embedded";
  /** Which metadata holds it, in a photo or an XMP sidecar. */
  field?: Description["source"];
  /** Why the text cannot be relied on. The photo still counts as having a caption, so that none takes its place. */
  problem?: string;
  /** A table says that it is a model's unsure draft. */
  unsure?: boolean;
}

/** Writing sets a text file, or both fields of XMP. It leaves EXIF, IPTC and PNG text as they are. */
export const isReplacedByWriting = ({ kind, field }: ExistingCaption): boolean =>
  kind === "txt" || Boolean(field?.startsWith("xmp"));

/** UTF-8, or UTF-16 with its mark, as Notepad, Excel and PowerShell write it. */
export const textOf = (bytes: Uint8Array): string => withLineFeeds(new TextDecoder(xmlEncodingOf(bytes)).decode(bytes));

/** Text in an older encoding has lost its accents by now, and must not be written anywhere in that state. */
export const encodingProblem = (text: string, where: string): string | undefined =>
  /[\0\uFFFD]/.test(text) ? `${where}: not UTF-8 text. Save the file as UTF-8 ("CSV UTF-8" in Excel).` : undefined;

/** The different captions among a file's descriptions. */
function captionsAmong(descriptions: Description[], file: string, kind: "xmp" | "embedded"): ExistingCaption[] {
  // Whoever shows a problem names the photo.
  const where = kind === "xmp" ? `The caption in ${file}` : "The caption inside it";
  const problem = `${where} is in an older or wrong encoding. Type it again, in the album or a .txt file.`;
  const captions: ExistingCaption[] = [];
  for (const { text, source } of descriptions) {
    const caption = { text, file, kind, field: source, ...(text.includes("\uFFFD") && { problem }) };
    // Programs write one caption into several fields, some too short for it and some in an older encoding.
    const isCopy = captions.some((other) => [other.text, splitForAltText(other.text).altText].includes(text));
    const isOlderCopy = caption.problem && captions.length > 0 && !isReplacedByWriting(caption);
    if (!isCopy && !isOlderCopy) captions.push(caption);
  }
  return captions;
}

export async function captionsIn(
  file: string,
  kind: Sidecar | "embedded",
  bytes: Uint8Array,
): Promise<ExistingCaption[]> {
  if (kind !== "txt") return captionsAmong(await readDescriptions(bytes), file, kind);
  const text = textOf(bytes).trim();
  return text ? [{ text, file, kind, problem: encodingProblem(text, file) }] : [];
}
