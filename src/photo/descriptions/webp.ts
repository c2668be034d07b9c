import { concat } from "../../weights/concat.ts";
import { type Chunk, utf8, viewOf } from "../bytes.ts";
import { FLAGS_AT, HAS_ALPHA, HAS_XMP, webpCanvas, webpChunks } from "../containers/webp.ts";
import { onlyPacket, signedError } from "./error.ts";
import type { Edit } from "./xmp.ts";

function riffChunk(type: string, body: Uint8Array): Uint8Array {
  const chunk = concat([utf8(type), new Uint8Array(4), body, new Uint8Array(body.length % 2)]);
  viewOf(chunk).setUint32(4, body.length, true);
  return chunk;
}

/** A simple file has no such header, and metadata needs one. */
function extendedHeader({ width, height, hasAlpha }: ReturnType<typeof webpCanvas>): Uint8Array {
  const sides = [width - 1, height - 1].flatMap((side) => [side, side >> 8, side >> 16]);
  return riffChunk("VP8X", Uint8Array.of(hasAlpha ? HAS_ALPHA : 0, 0, 0, 0, ...sides));
}

/** Some programs end the name with a zero in place of the space. */
const holdsXmp = ({ type }: Chunk) => type.startsWith("XMP");

export const webpXmp = (file: Uint8Array): Uint8Array | undefined => webpChunks(file).find(holdsXmp)?.body;

export function editWebpXmp(file: Uint8Array, edit: Edit): Uint8Array<ArrayBuffer> {
  const chunks = webpChunks(file);
  if (chunks.some(({ type }) => type === "C2PA")) throw signedError();
  const canvas = webpCanvas(chunks[0]);
  const former = onlyPacket(chunks.filter(holdsXmp));
  const xmp = riffChunk("XMP ", edit(former?.body));

  const riffEnd = chunks[chunks.length - 1].end;
  const { start, end } = former ?? { start: riffEnd, end: riffEnd };
  const edited = concat([
    file.subarray(0, 12),
    chunks[0].type === "VP8X" ? new Uint8Array() : extendedHeader(canvas),
    file.subarray(12, start),
    // The last chunk sometimes lacks its padding.
    new Uint8Array(start % 2),
    xmp,
    file.subarray(end),
  ]);
  viewOf(edited).setUint32(4, riffEnd - 8 + edited.length - file.length, true);
  edited[FLAGS_AT] |= HAS_XMP;
  return edited;
}
