import { type Chunk, checkChunks, exactly, hasTag, viewOf } from "../bytes.ts";

export const [APP0, APP1, APP2, APP11, APP13] = [0xe0, 0xe1, 0xe2, 0xeb, 0xed];
export const EXIF = "Exif\0\0";
const [END_OF_IMAGE, START_OF_SCAN] = [0xd9, 0xda];
/** A marker and a length. */
export const SEGMENT_HEADER = 4;

export type Segment = Chunk<number>;

const hasLength = (type: number) => type >= 0xc0 && type < 0xff && (type < 0xd0 || type > END_OF_IMAGE);

/** The segments before the first scan, which hold all of the metadata. */
export function jpegSegments(file: Uint8Array): Segment[] {
  const view = viewOf(file);
  const segments: Segment[] = [];
  for (let start = 2; ;) {
    const type = view.getUint8(start + 1);
    // Decoders skip padding and stray bytes between segments, and real files have both.
    if (file[start] !== 0xff || !hasLength(type)) start++;
    else if (type === START_OF_SCAN) return segments;
    else {
      const body = exactly(file, start + SEGMENT_HEADER, view.getUint16(start + 2) - 2);
      const end = start + SEGMENT_HEADER + body.length;
      checkChunks(segments.push({ type, start, end, body }));
      start = end;
    }
  }
}

/** From a marker to the end of the first picture, or of the file. */
export function scanCount(file: Uint8Array, start: number): number {
  let count = 0;
  for (let at = file.indexOf(0xff, start); at >= 0 && file[at + 1] !== END_OF_IMAGE; at = file.indexOf(0xff, at + 1)) {
    if (file[at + 1] === START_OF_SCAN) count++;
    if (hasLength(file[at + 1])) at += 1 + ((file[at + 2] << 8) | file[at + 3]);
  }
  return count;
}

/** Picks the application segments of one kind, which their bodies' first bytes name. */
export const isSegment = (type: number, name: string) => (segment: Segment) =>
  segment.type === type && hasTag(segment.body, name);
