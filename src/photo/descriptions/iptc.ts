// The caption in IPTC's older form, IIM. ExifReader misses one that is not in a JPEG's last Photoshop segment, or is bare in a PNG.

import { concat } from "../../weights/concat.ts";
import { exactly, hasTag, tagAt, viewOf } from "../bytes.ts";
import { APP13, isSegment, jpegSegments } from "../containers/jpeg.ts";
import { formatOf } from "../formats.ts";
import { pngProfile } from "./png.ts";

const PHOTOSHOP = "Photoshop 3.0\0";
const IIM_RESOURCE = 0x404;
const [DATASET_MARK, DATASET_HEADER] = [0x1c, 5];
/** A record's number and a dataset's. */
const [CHARACTER_SET, CAPTION] = [0x015a, 0x0278];

/** By the escape sequence that names each, less its first byte. */
const ENCODINGS = new Map([
  ["%5", "windows-1252"],
  ...Array.from("ABCD@GFH", (letter, at) => [`/${letter}`, `iso-8859-${at + 1}`] as const),
]);

const even = (length: number) => length + (length % 2);

/** Each of Photoshop's resources has a signature, a number, a name and a length. */
function iimAmong(resources: Uint8Array): Uint8Array | undefined {
  const view = viewOf(resources);
  for (let at = 0; hasTag(resources, "8BIM", at);) {
    const start = at + 10 + even(1 + view.getUint8(at + 6));
    const length = view.getUint32(start - 4);
    if (view.getUint16(at + 4) === IIM_RESOURCE) return resources.subarray(start, start + length);
    at = start + even(length);
  }
}

function iimIn(file: Uint8Array): Uint8Array | undefined {
  const format = formatOf(file);
  if (format === "jpeg") {
    // The resources run on from one segment into the next.
    const segments = jpegSegments(file).filter(isSegment(APP13, PHOTOSHOP));
    return iimAmong(concat(segments.map(({ body }) => body.subarray(PHOTOSHOP.length))));
  }
  const profile = format === "png" ? pngProfile(file, "iptc") : undefined;
  return profile && (profile[0] === DATASET_MARK ? profile : iimAmong(profile));
}

/** `inExif` is the IIM that a TIFF, or another file's EXIF, has as a field. Without a named encoding it is read as UTF-8. */
export function iptcCaption(file: Uint8Array, inExif: (number | string)[] = []): string | undefined {
  const iim = iimIn(file) ?? Uint8Array.from(inExif, Number);
  const view = viewOf(iim);
  let encoding: string | undefined;
  for (let at = 0; iim[at] === DATASET_MARK;) {
    const [kind, value] = [view.getUint16(at + 1), exactly(iim, at + DATASET_HEADER, view.getUint16(at + 3))];
    if (kind === CAPTION) return new TextDecoder(encoding).decode(value);
    if (kind === CHARACTER_SET) encoding = ENCODINGS.get(tagAt(value, 1, 3));
    at += DATASET_HEADER + value.length;
  }
}
