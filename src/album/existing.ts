import type { Description } from "../photo/descriptions/index.ts";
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
