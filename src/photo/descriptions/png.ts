import { strFromU8, Unzlib } from "fflate";
import { concat } from "../../weights/concat.ts";
import { type Chunk, fromUtf8, hasTag, spliced, tagAt, utf8 } from "../bytes.ts";
import { pngChunk, pngChunks } from "../containers/png.ts";
import { DescriptionError, onlyPacket, signedError } from "./error.ts";
import { type Edit, MAX_XMP_BYTES, markedReadOnly } from "./xmp.ts";

const XMP_KEYWORD = "XML:com.adobe.xmp\0";
/** ImageMagick's own way to store metadata: its kind, its length, and its bytes in hexadecimal. */
const rawKeyword = (kind: string) => `Raw profile type ${kind}\0`;
/** Deflate expands this about a thousandfold at most. */
const INFLATE_STEP = 1 << 12;

function inflated(data: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = [];
  let length = 0;
  const stream = new Unzlib((part) => {
    length += part.length;
    if (length > MAX_XMP_BYTES) throw new DescriptionError("its XMP is too large");
    parts.push(part);
  });
  for (let at = 0; at < data.length; at += INFLATE_STEP) {
    stream.push(data.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= data.length);
  }
  return concat(parts);
}

function textOf({ type, body }: Chunk): Uint8Array {
  const after = (bytes: Uint8Array) => bytes.subarray(bytes.indexOf(0) + 1);
  const rest = after(body);
  if (type === "tEXt") return rest;
  if (type === "zTXt") return inflated(rest.subarray(1));
  // A compression flag and method, a language and a translated keyword.
  const text = after(after(rest.subarray(2)));
  return rest[0] ? inflated(text) : text;
}

function rawProfileOf(chunk: Chunk): Uint8Array {
  const digits = fromUtf8(textOf(chunk))
    .replace(/^\s*[a-z]+( profile)?\s+\d+/i, "")
    .replace(/\s/g, "");
  if (/[^\da-f]/i.test(digits)) throw new DescriptionError("its XMP is damaged");
  return new Uint8Array(digits.length >> 1).map((_, at) => Number.parseInt(digits.slice(2 * at, 2 * at + 2), 16));
}

const packetOf = (chunk: Chunk) => (hasTag(chunk.body, XMP_KEYWORD) ? textOf(chunk) : rawProfileOf(chunk));

const holdsText = ({ type }: Chunk) => ["iTXt", "zTXt", "tEXt"].includes(type);
const holdsXmp = (chunk: Chunk) =>
  holdsText(chunk) && (hasTag(chunk.body, XMP_KEYWORD) || hasTag(chunk.body, rawKeyword("xmp")));

/** What UTF-8 looks like as Latin-1, which is all that `tEXt` and `zTXt` may hold. */
const MISREAD_UTF8 = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}/g;

/** The first text under `keyword`, which is in lower case. Bytes that are not in the chunk's encoding become U+FFFD. */
export function pngText(file: Uint8Array, keyword: string): string | undefined {
  for (const chunk of pngChunks(file)) {
    if (!holdsText(chunk) || tagAt(chunk.body, 0, keyword.length + 1).toLowerCase() !== `${keyword}\0`) continue;
    const bytes = textOf(chunk);
    // `TextDecoder` has no true Latin-1.
    return chunk.type === "iTXt" ? fromUtf8(bytes) : strFromU8(bytes, true).replace(MISREAD_UTF8, "\uFFFD");
  }
}

/** The first packet, wherever and however it is stored. */
export function pngXmp(file: Uint8Array): Uint8Array | undefined {
  for (const chunk of pngChunks(file)) if (holdsXmp(chunk)) return packetOf(chunk);
}

export function pngProfile(file: Uint8Array, kind: string): Uint8Array | undefined {
  for (const chunk of pngChunks(file)) {
    if (holdsText(chunk) && hasTag(chunk.body, rawKeyword(kind))) return rawProfileOf(chunk);
  }
}

/** An edit in place would leave the chunk's checksum wrong. */
const xmpChunk = (packet: Uint8Array) =>
  pngChunk("iTXt", concat([utf8(`${XMP_KEYWORD}\0\0\0\0`), markedReadOnly(packet)]));

/** A capital marks a chunk without which the file cannot be understood, and an editor must stop at one it does not know. */
const isUnknownCritical = ({ type }: Chunk) => /^[A-Z]/.test(type) && !["IHDR", "PLTE", "IDAT", "IEND"].includes(type);

/** Leaves the XMP in its standard chunk, straight after the header: many readers stop at the pixels. */
export function editPngXmp(file: Uint8Array, edit: Edit): Uint8Array<ArrayBuffer> {
  const chunks = [...pngChunks(file)];
  if (chunks.some(({ type }) => type === "caBX")) throw signedError();
  const { type, end } = chunks[0];
  if (type !== "IHDR") throw new DescriptionError("it does not start with a PNG's standard header");
  if (chunks.some(({ type }) => type === "dSIG")) {
    throw new DescriptionError("it has a digital signature, which any change would make invalid");
  }
  if (chunks.some(isUnknownCritical)) throw new DescriptionError("it has a critical chunk that is not standard");
  const former = onlyPacket(chunks.filter(holdsXmp));
  const without = former ? spliced(file, former, new Uint8Array()) : file;
  return spliced(without, { start: end, end }, xmpChunk(edit(former && packetOf(former))));
}
