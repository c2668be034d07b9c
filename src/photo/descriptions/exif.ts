import type { ExpandedTags } from "exifreader";
import { fromUtf8, hasTag } from "../bytes.ts";
import { tiffDirectory } from "../containers/tiff.ts";
import { formatOf } from "../formats.ts";

// No encoding is guessed at. What is not in the named or the standard one becomes U+FFFD, so that it cannot pass for the text.

const NOT_ASCII = /\P{ASCII}/gu;
const CODE_BYTES = 8;
const IMAGE_DESCRIPTION = 0x10e;

/** With no mark the order may be wrong. Text stays within a few blocks of Unicode, so its high bytes vary less. */
function fromUnmarkedUtf16(bytes: Uint8Array, isLittle: boolean): string {
  const variety = (parity: number) => new Set(bytes.filter((_, at) => at % 2 === parity)).size;
  const [high, low] = (isLittle ? [1, 0] : [0, 1]).map(variety);
  const text = new TextDecoder(isLittle ? "utf-16le" : "utf-16be").decode(bytes);
  return high > low ? text.replace(NOT_ASCII, "\uFFFD") : text;
}

/** Parts of the file that hold its EXIF's header and description. ExifReader gives no ranges in a TIFF. */
function exifParts(file: Uint8Array, { metadataRange }: ExpandedTags): (Uint8Array | undefined)[] {
  if (formatOf(file) === "tiff") return [file.subarray(0, 4), tiffDirectory(file).get(IMAGE_DESCRIPTION)?.bytes];
  return (metadataRange?.blocks ?? [])
    .filter(({ type }) => type === "exif")
    .map(({ start, end }) => file.subarray(start, end));
}

/** The descriptive fields of EXIF. */
export function olderTexts(file: Uint8Array, tags: ExpandedTags) {
  const { exif } = tags;
  const stored = () =>
    exifParts(file, tags)
      .flatMap((part) => (part ? fromUtf8(part) : []))
      .join("");

  function textIn(value: unknown): string {
    if (!Array.isArray(value)) return "";
    const text = value.find((piece) => typeof piece === "string");
    if (text === undefined) return fromUtf8(Uint8Array.from(value));
    // ExifReader keeps no bytes of a string, and takes those that are not UTF-8 for Latin-1 without a word.
    const marked = text.replace(NOT_ASCII, "\uFFFD");
    return marked === text || stored().includes(text) ? text : marked;
  }

  /** It starts with the name of its encoding. UTF-16 is in the byte order of its mark, or else of the EXIF. */
  function userComment(value: unknown): string {
    if (!Array.isArray(value)) return "";
    if (value.some((piece) => typeof piece === "string")) return textIn(value.filter((piece) => piece !== "ASCII"));
    const bytes = Uint8Array.from(value);
    const body = bytes.subarray(CODE_BYTES);
    if (hasTag(bytes, "JIS\0")) return fromUtf8(body).replace(/[^\0 ]/g, "\uFFFD");
    if (!hasTag(bytes, "UNICODE")) return fromUtf8(hasTag(bytes, "ASCII") || bytes[0] === 0 ? body : bytes);
    if (hasTag(body, "\xff\xfe")) return new TextDecoder("utf-16le").decode(body);
    if (hasTag(body, "\xfe\xff")) return new TextDecoder("utf-16be").decode(body);
    return fromUnmarkedUtf16(body, /II\*|MM\0/.exec(stored())?.[0] === "II*");
  }

  // The library's types leave the two comments out.
  const fields = (exif ?? {}) as Record<string, { value: unknown; description: string } | undefined>;
  return {
    description: textIn(fields.ImageDescription?.value),
    windowsComment: fields.XPComment?.description,
    userComment: userComment(fields.UserComment?.value),
  };
}
