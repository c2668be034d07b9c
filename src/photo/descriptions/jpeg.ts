import { concat } from "../../weights/concat.ts";
import { hasTag, spliced, tagAt, utf8, viewOf } from "../bytes.ts";
import {
  APP0,
  APP1,
  APP2,
  APP11,
  EXIF,
  isSegment,
  jpegSegments,
  SEGMENT_HEADER,
  type Segment,
} from "../containers/jpeg.ts";
import { isLittleEndian, numberIn, tiffDirectory } from "../containers/tiff.ts";
import { DescriptionError, onlyPacket, signedError } from "./error.ts";
import { ALT_TEXT, DESCRIPTION, type Edit } from "./xmp.ts";

const MPF = "MPF\0";
const XMP = "http://ns.adobe.com/xap/1.0/\0";
/** As many of Flickr's photos have it. ExifTool reads such a packet too, and leaves it alone when it writes. */
const MISNAMED_XMP = XMP.replace("http", "XMP\0");
const EXTENDED_XMP = "http://ns.adobe.com/xmp/extension/\0";
/** Each part of extended XMP starts with a digest, the whole length and its own offset. */
const EXTENDED_HEADER = EXTENDED_XMP.length + 40;
/** The XMP specification's limit for the packet in a segment. */
const MAX_PACKET = 65_502;
const [EXIF_DIRECTORY, MAKER_NOTE, MP_VERSION, MP_COUNT, MP_ENTRIES] = [0x8769, 0x927c, 0xb000, 0xb001, 0xb002];
/** After a TIFF header and a directory of one field. */
const MIN_MP_ENTRIES_START = 26;
const [LONG, UNDEFINED] = [4, 7];

/** A 32-bit number, at `at` in the file, that is the distance between two places in it. */
interface Distance {
  at: number;
  little: boolean;
  from: number;
  to: number;
}

const tiffIn = ({ start, body }: Segment, name: string) => ({
  origin: start + SEGMENT_HEADER + name.length,
  tiff: body.subarray(name.length),
});

/** The Multi-Picture index gives the main picture's length, and where each gain map, depth map or preview starts. */
function multiPictureDistances(segment: Segment): Distance[] {
  const { origin, tiff } = tiffIn(segment, MPF);
  const fields = tiffDirectory(tiff);
  const [entries, little] = [fields.get(MP_ENTRIES), isLittleEndian(tiff)];
  // Only the first picture has the index. One that was taken out of such a file has its own attributes alone.
  if (!entries && fields.has(MP_VERSION) && !fields.has(MP_COUNT)) return [];
  if (!entries || entries.start < MIN_MP_ENTRIES_START)
    throw new DescriptionError("its index of further pictures (MPF) is damaged");
  return Array.from({ length: entries.bytes.length >> 4 }, (_, picture) => {
    const entry = entries.start + 16 * picture;
    const [length, offset] = [4, 8].map((field) => viewOf(tiff).getUint32(entry + field, little));
    return offset === 0
      ? { at: origin + entry + 4, little, from: 0, to: length }
      : { at: origin + entry + 8, little, from: origin, to: origin + offset };
  });
}

function makerNoteStart(tiff: Uint8Array): number | undefined {
  try {
    return tiffDirectory(tiff, numberIn(tiffDirectory(tiff), EXIF_DIRECTORY)).get(MAKER_NOTE)?.start;
  } catch {
    return undefined;
  }
}

/**
 * Some cameras keep a preview outside the EXIF segment, and point at it from their maker note. Each maker has its own
 * layout, so this looks for what they share: a TIFF entry whose value leads exactly to the start of a JPEG.
 */
function previewDistances(file: Uint8Array, segment: Segment): Distance[] {
  const { origin, tiff } = tiffIn(segment, EXIF);
  const makerNote = makerNoteStart(tiff);
  if (makerNote === undefined) return [];
  // Sony's preview has a header of 32 bytes, and no first byte.
  const isPreview = (at: number) => hasTag(file, "\xff\xd8\xff", at) || hasTag(file, "\xd8\xff", at + 33);
  const view = viewOf(file);
  const distances: Distance[] = [];
  for (let at = origin + 8; at + 4 <= segment.end; at++) {
    for (const little of [true, false]) {
      const [type, count] = [view.getUint16(at - 6, little), view.getUint32(at - 4, little)];
      if (!(type === LONG && count === 1) && !(type === UNDEFINED && count > 4 && count < file.length)) continue;
      const value = view.getUint32(at, little);
      const from = [origin, origin + makerNote, 0].find(
        (base) => base + value >= segment.end && isPreview(base + value),
      );
      if (from !== undefined) distances.push({ at, little, from, to: from + value });
    }
  }
  return distances;
}

function refuseUnsafe(file: Uint8Array, segments: Segment[]): void {
  if (segments.filter(isSegment(APP11, "JP")).some(({ body }) => tagAt(body, 0, 64).includes("c2pa"))) {
    throw signedError();
  }
  if (/^AXS[!*]/.test(tagAt(file, file.length - 12, 4))) {
    throw new DescriptionError("it ends with AFCP metadata, which cannot be moved");
  }
  if (tagAt(file, file.length - 6, 6) === "QDIOBS") {
    throw new DescriptionError("it ends with a Samsung sound recording, which cannot be moved");
  }
  // The parts may come in any order. Their headers sort by packet, and then by offset.
  const headerOf = ({ body }: Segment) => tagAt(body, 0, EXTENDED_HEADER);
  const extended = segments
    .filter(isSegment(APP1, EXTENDED_XMP))
    .sort((a, b) => (headerOf(a) < headerOf(b) ? -1 : 1))
    .map(({ body }) => body.subarray(EXTENDED_HEADER));
  const ours = new RegExp(String.raw`(${DESCRIPTION.prefix}:${DESCRIPTION.name}|:${ALT_TEXT.name})[\s=>]`);
  if (ours.test(new TextDecoder().decode(concat(extended)))) {
    throw new DescriptionError("it has a description in its extended XMP, which would override a new one");
  }
}

const packetNamed = (name: string) => (file: Uint8Array) =>
  jpegSegments(file).find(isSegment(APP1, name))?.body.subarray(name.length);
export const jpegXmp = packetNamed(XMP);
export const misnamedXmp = packetNamed(MISNAMED_XMP);

function xmpSegment(packet: Uint8Array): Uint8Array {
  if (packet.length > MAX_PACKET) throw new DescriptionError("its XMP would not fit in a JPEG's 64 KB");
  const length = 2 + XMP.length + packet.length;
  return concat([Uint8Array.of(0xff, APP1, length >> 8, length), utf8(XMP), packet]);
}

/** After EXIF, which may run on through several segments, or else after JFIF, since those must come first. */
function placeForXmp(segments: Segment[]) {
  const start = segments.findLast(isSegment(APP1, EXIF))?.end ?? segments.find(({ type }) => type !== APP0)?.start;
  if (start === undefined) throw new RangeError("the file has no frame");
  return { start, end: start };
}

/** Replaces or adds the XMP segment, and corrects each stored distance that reaches across it. */
export function editJpegXmp(file: Uint8Array, edit: Edit): Uint8Array<ArrayBuffer> {
  const segments = jpegSegments(file);
  refuseUnsafe(file, segments);
  const former = onlyPacket(segments.filter(isSegment(APP1, XMP)));
  const place = former ?? placeForXmp(segments);
  const edited = spliced(file, place, xmpSegment(edit(former?.body.subarray(XMP.length))));

  const moved = (position: number) => (position < place.end ? position : position + edited.length - file.length);
  const distances = [
    ...segments.filter(isSegment(APP2, MPF)).flatMap(multiPictureDistances),
    ...segments.filter(isSegment(APP1, EXIF)).flatMap((segment) => previewDistances(file, segment)),
  ];
  for (const { at, little, from, to } of distances)
    viewOf(edited).setUint32(moved(at), moved(to) - moved(from), little);
  return edited;
}
