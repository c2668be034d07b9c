import { concat } from "../weights/concat.ts";
import { type Chunk, hasTag, viewOf } from "./bytes.ts";
import type { Signal } from "./colour/signal.ts";
import { firstBox, heifProperties } from "./containers/boxes.ts";
import { APP1, APP2, EXIF, isSegment, jpegSegments, scanCount } from "./containers/jpeg.ts";
import { pngChunks } from "./containers/png.ts";
import { numberIn, tiffDirectory } from "./containers/tiff.ts";
import { webpCanvas, webpChunks } from "./containers/webp.ts";
import type { Format } from "./formats.ts";

/** What a file says of its pixels. Beyond the size, it holds only what some decoder has to be told. */
export interface Layout {
  /** As stored, before any turn. An SVG has no size of its own, and 0 here. */
  width: number;
  height: number;
  /** Known to have no transparency. */
  isOpaque?: boolean;
  /** EXIF's, from 1 to 8. */
  orientation?: number;
  /** Of a progressive JPEG. Counting them takes the whole file. */
  scans?: number;
  isCmyk?: boolean;
  /** More than 8 bits a channel, and an ICC profile. */
  hasDeepProfile?: boolean;
  /** An ICC profile. */
  profile?: Uint8Array;
  /** Colours stated by numbers, which take the place of any profile. */
  signal?: Signal;
}

const ICC = "ICC_PROFILE\0";
const TAG = { width: 256, height: 257, bits: 258, photometric: 262, orientation: 274, profile: 34675 };
const SEPARATED_INKS = 5;
const PROGRESSIVE_FRAMES = [0xc2, 0xca];

function exifOrientation(exif?: Uint8Array): number | undefined {
  try {
    return exif && numberIn(tiffDirectory(exif.subarray(hasTag(exif, EXIF) ? EXIF.length : 0)), TAG.orientation);
  } catch {
    // Broken metadata says nothing about the pixels.
    return undefined;
  }
}

function jpeg(file: Uint8Array): Layout {
  const segments = jpegSegments(file);
  const frame = segments.find(({ type }) => type >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(type));
  if (!frame) throw new RangeError("the file has no frame");
  const scans = PROGRESSIVE_FRAMES.includes(frame.type) ? scanCount(file, frame.end) : undefined;
  const size = {
    width: viewOf(frame.body).getUint16(3),
    height: viewOf(frame.body).getUint16(1),
    isOpaque: true,
    orientation: exifOrientation(segments.find(isSegment(APP1, EXIF))?.body),
    scans,
  };
  if (frame.body[5] !== 4) return size;
  const parts = segments.filter(isSegment(APP2, ICC)).map(({ body }) => body.subarray(ICC.length + 2));
  return { ...size, isCmyk: true, profile: parts.length > 0 ? concat(parts) : undefined };
}

/** In the order of precedence that the PNG specification gives. */
function pngSignal(chunks: Map<string, Uint8Array>): Signal | undefined {
  const [cicp, gamma] = [chunks.get("cICP"), chunks.get("gAMA")];
  if (cicp) return { primaries: cicp[0], transfer: cicp[1] };
  if (chunks.has("iCCP") || chunks.has("sRGB") || !gamma) return undefined;
  return { gamma: viewOf(gamma).getUint32(0) / 1e5 };
}

function png(file: Uint8Array): Layout {
  const chunks = new Map<string, Uint8Array>();
  for (const { type, body } of pngChunks(file)) {
    if (type === "IDAT") break;
    if (!chunks.has(type)) chunks.set(type, body);
  }
  const header = viewOf(chunks.get("IHDR") ?? new Uint8Array());
  return {
    width: header.getUint32(0),
    height: header.getUint32(4),
    isOpaque: header.getUint8(9) < 4 && !chunks.has("tRNS"),
    hasDeepProfile: header.getUint8(8) > 8 && chunks.has("iCCP"),
    signal: pngSignal(chunks),
  };
}

function webp(file: Uint8Array): Layout {
  const chunks = webpChunks(file);
  const { width, height, hasAlpha } = webpCanvas(chunks[0]);
  const orientation = exifOrientation(chunks.find(({ type }) => type === "EXIF")?.body);
  return { width, height, isOpaque: !hasAlpha && !chunks.some(({ type }) => type === "ANIM"), orientation };
}

function heif(file: Uint8Array): Layout {
  const { all, primary } = heifProperties(file);
  const [width, height] = all
    .filter(({ type }) => type === "ispe")
    .map(({ body }) => [4, 8].map((at) => viewOf(body).getUint32(at)))
    .reduce((largest, size) => (size[0] * size[1] > largest[0] * largest[1] ? size : largest));

  // A grid may leave its colours to its tiles.
  const isColour = ({ type }: Chunk) => type === "colr";
  const colours = (primary.some(isColour) ? primary.filter(isColour) : all.filter(isColour).slice(0, 1)).map(
    ({ body }) => body,
  );
  const profile = colours.find((body) => hasTag(body, "prof") || hasTag(body, "rICC"))?.subarray(4);
  const codes = colours.find((body) => hasTag(body, "nclx"));
  if (profile)
    return { width, height, profile, hasDeepProfile: all.some(({ type, body }) => type === "pixi" && body[5] > 8) };
  return { width, height, signal: codes && { primaries: codes[5], transfer: codes[7] } };
}

function gif(file: Uint8Array): Layout {
  const view = viewOf(file);
  let at = 13 + (file[10] & 0x80 ? 6 << (file[10] & 7) : 0);
  // Extensions, each a chain of blocks, come before the first frame. Decoders grow the screen to hold that frame.
  while (file[at] === 0x21) {
    for (at += 2; view.getUint8(at) > 0;) at += file[at] + 1;
    at++;
  }
  const reach = (axis: number) =>
    file[at] === 0x2c ? view.getUint16(at + 1 + axis, true) + view.getUint16(at + 5 + axis, true) : 0;
  const [width, height] = [0, 2].map((axis) => Math.max(view.getUint16(6 + axis, true), reach(axis)));
  return { width, height };
}

function bmp(file: Uint8Array): Layout {
  const view = viewOf(file);
  if (file[14] === 12) return { width: view.getUint16(18, true), height: view.getUint16(20, true) };
  return { width: view.getUint32(18, true), height: Math.abs(view.getInt32(22, true)) };
}

function tiff(file: Uint8Array): Layout {
  const fields = tiffDirectory(file);
  const [width, height] = [numberIn(fields, TAG.width), numberIn(fields, TAG.height)];
  if (!width || !height) throw new RangeError("the file gives no size");
  const profile = fields.get(TAG.profile)?.bytes;
  return {
    width,
    height,
    orientation: numberIn(fields, TAG.orientation),
    isCmyk: numberIn(fields, TAG.photometric) === SEPARATED_INKS,
    hasDeepProfile: profile && (numberIn(fields, TAG.bits) ?? 1) > 8,
    profile,
  };
}

const JXL_RATIOS = [0, 1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2];

function jxl(file: Uint8Array): Layout {
  const box = file[0] === 0 ? firstBox(file, "jxlc", "jxlp") : undefined;
  const stream = viewOf(box?.body.subarray(box.type === "jxlp" ? 4 : 0) ?? file);
  let at = 16;
  const bits = (count: number) => {
    let value = 0;
    for (let bit = 0; bit < count; bit++, at++) value += ((stream.getUint8(at >> 3) >> (at & 7)) & 1) << bit;
    return value;
  };
  const isSmall = bits(1);
  const side = () => (isSmall ? 8 * (1 + bits(5)) : 1 + bits([9, 13, 18, 30][bits(2)]));
  const height = side();
  const ratio = JXL_RATIOS[bits(3)];
  return { width: ratio ? Math.floor(height * ratio) : side(), height };
}

const svg = () => ({ width: 0, height: 0 });

/** Each throws on a file that is damaged or cut short. */
export const LAYOUT_READERS: Record<Format, (file: Uint8Array) => Layout> = {
  jpeg,
  png,
  webp,
  avif: heif,
  heic: heif,
  gif,
  bmp,
  tiff,
  svg,
  jxl,
};
