import { Unzlib } from "fflate";
import { concat } from "../../weights/concat.ts";
import { type Chunk, hasTag, spliced, utf8 } from "../bytes.ts";
import { pngChunk, pngChunks } from "../containers/png.ts";
import { DescriptionError, onlyPacket, signedError } from "./error.ts";
import { type Edit, MAX_XMP_BYTES } from "./xmp.ts";

const XMP_KEYWORD = "XML:com.adobe.xmp\0";
/** ImageMagick's own way to store XMP, in hexadecimal. */
const RAW_KEYWORD = "Raw profile type xmp\0";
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

function packetOf(chunk: Chunk): Uint8Array {
  const text = textOf(chunk);
  if (hasTag(chunk.body, XMP_KEYWORD)) return text;
  const digits = new TextDecoder()
    .decode(text)
    .replace(/^\s*xmp\s+\d+/i, "")
    .replace(/\s/g, "");
  if (/[^\da-f]/i.test(digits)) throw new DescriptionError("its XMP is damaged");
  return new Uint8Array(digits.length >> 1).map((_, at) => Number.parseInt(digits.slice(2 * at, 2 * at + 2), 16));
}

const holdsXmp = ({ type, body }: Chunk) =>
  ["iTXt", "zTXt", "tEXt"].includes(type) && (hasTag(body, XMP_KEYWORD) || hasTag(body, RAW_KEYWORD));

/** The first packet, wherever and however it is stored. */
export function pngXmp(file: Uint8Array): Uint8Array | undefined {
  for (const chunk of pngChunks(file)) if (holdsXmp(chunk)) return packetOf(chunk);
}

const xmpChunk = (packet: Uint8Array) => pngChunk("iTXt", concat([utf8(`${XMP_KEYWORD}\0\0\0\0`), packet]));

/** Leaves the XMP in its standard chunk, straight after the header: many readers stop at the pixels. */
export function editPngXmp(file: Uint8Array, edit: Edit): Uint8Array<ArrayBuffer> {
  const chunks = [...pngChunks(file)];
  if (chunks.some(({ type }) => type === "caBX")) throw signedError();
  const { type, end } = chunks[0];
  if (type !== "IHDR") throw new DescriptionError("it does not start with a PNG's standard header");
  const former = onlyPacket(chunks.filter(holdsXmp));
  const without = former ? spliced(file, former, new Uint8Array()) : file;
  return spliced(without, { start: end, end }, xmpChunk(edit(former && packetOf(former))));
}
