import { inksToSrgb } from "./colour/inks.ts";
import { isSrgb, signalToSrgb } from "./colour/signal.ts";
import { asStill } from "./containers/boxes.ts";
import { FLAGS_AT, HAS_EXIF } from "./containers/webp.ts";
import { reducedJpeg } from "./decoders/jpeg-browser.ts";
import { decodeInThread, NoDecoderError } from "./decoders/thread/client.ts";
import { FORMAT_NAMES, type Format } from "./formats.ts";
import { groundFor, WHITE } from "./ground.ts";
import { checkSize, type Header, readHeader, unreadable } from "./header.ts";
import { DECODED_SIDE, type Picture } from "./picture.ts";
import { DISPLAY_SIDE, type Raster, reducedSize, upright } from "./raster.ts";
import { resized } from "./resample.ts";

const NOT_FOR_BROWSER: Format[] = ["heic", "jxl", "svg", "tiff"];
/** iOS refuses a canvas larger than this squared. */
const MAX_CANVAS_SIDE = 4096;
/** A canvas only halves a photo for the model, down to this. Its uneven steps alias fine print, which sharp's do not. */
const HALVED_SIDE = 2.5 * DECODED_SIDE;

type Source = ImageBitmap | OffscreenCanvas;
type Context = OffscreenCanvasRenderingContext2D;

/** An sRGB copy, on a ground of some grey if one is given. It halves repeatedly, since one large step skips pixels. */
function scaled(source: Source, width: number, height: number, ground?: number): Context {
  const isLast = source.width <= 2 * width && source.height <= 2 * height;
  // A side that is near its target waits, so that it is interpolated unevenly only once.
  const next = (side: number, target: number) =>
    isLast ? target : Math.min(side > 2 * target ? Math.ceil(side / 2) : side, MAX_CANVAS_SIDE);
  const canvas = new OffscreenCanvas(next(source.width, width), next(source.height, height));
  const context = canvas.getContext("2d", { willReadFrequently: true }) as Context;
  if (ground !== undefined) {
    context.fillStyle = `rgb(${ground} ${ground} ${ground})`;
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  // Plain interpolation is exact for a halving; an uneven step needs the better filter.
  const isEven = (from: number, to: number) => from === to || Math.ceil(from / 2) === to;
  const isPlain = isEven(source.width, canvas.width) && isEven(source.height, canvas.height);
  context.imageSmoothingQuality = isPlain ? "low" : "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return isLast ? context : scaled(canvas, width, height);
}

/** An opaque sRGB copy. */
export const shrink = (source: Source, width: number, height: number): Context => scaled(source, width, height, WHITE);

function rasterOf(source: Source, [width, height]: [number, number], ground?: number): Raster {
  return { width, height, data: scaled(source, width, height, ground).getImageData(0, 0, width, height).data };
}

const decodedSize = ({ width, height }: Source): [number, number] => [
  Math.min(width, DECODED_SIDE),
  Math.min(height, DECODED_SIDE),
];

function canvasSize(source: Source): [number, number] {
  const [width, height] = reducedSize(source);
  const scale = Math.min(MAX_CANVAS_SIDE / Math.max(width, height), 1);
  return [Math.ceil(width * scale), Math.ceil(height * scale)];
}

/** The power of two by which `pictureOf` would reduce both sides anyway, while the longer keeps `side` pixels. */
function reductionOf({ width, height }: { width: number; height: number }, side: number): number {
  let factor = 1;
  while (Math.min(width, height) / factor > HALVED_SIDE && Math.max(width, height) / factor >= 2 * side) factor *= 2;
  return factor;
}

function closing<Result>(bitmap: ImageBitmap, use: (bitmap: ImageBitmap) => Result): Result {
  try {
    return use(bitmap);
  } finally {
    bitmap.close();
  }
}

function bitmapOf(raster: Raster, { signal, orientation }: Header): Promise<ImageBitmap> {
  if (signal) signalToSrgb(raster, signal);
  const { width, height, data } = upright(raster, orientation);
  return createImageBitmap(new ImageData(new Uint8ClampedArray(data), width, height));
}

/** Not a `PhotoError`, since the same file will open once the network is back. */
function notDownloaded(format: Format, cause: unknown): never {
  const advice = "could not be downloaded. Check the connection and try again.";
  throw new Error(`The decoder for ${FORMAT_NAMES[format]} ${advice}`, { cause });
}

const needsOwnDecoder = ({ format, isCmyk, profile }: Header) =>
  NOT_FOR_BROWSER.includes(format) || (isCmyk && profile);

async function byOwnDecoder(file: Uint8Array, header: Header): Promise<ImageBitmap> {
  const { format, profile, isCmyk } = header;
  const raster = await decodeInThread(file, header).catch((error) =>
    error instanceof NoDecoderError ? notDownloaded(format, error) : Promise.reject(error),
  );
  const converting =
    profile &&
    import("./colour/profile-browser.ts").then(({ profileToSrgb }) => profileToSrgb(raster, profile, isCmyk));
  const isConverted = await converting?.catch((cause) => notDownloaded(format, cause));
  if (isCmyk && !isConverted) inksToSrgb(raster);
  return bitmapOf(raster, header);
}

async function byBrowser(file: Uint8Array<ArrayBuffer>, header: Header, side: number): Promise<ImageBitmap> {
  const { format, signal, orientation = 1 } = header;
  const refuse = (cause: unknown) => Promise.reject(unreadable(format, cause));
  const factor = reductionOf(header, side);
  // Safari has no ImageDecoder.
  if (format === "jpeg" && factor > 1 && "ImageDecoder" in self) return reducedJpeg(file, header, factor).catch(refuse);

  // Chromium ignores a WebP's orientation. With the flag cleared every browser does, and it is applied here, once.
  const mustTurn = format === "webp" && orientation > 1;
  const shown = mustTurn ? file.with(FLAGS_AT, file[FLAGS_AT] & ~HAS_EXIF) : asStill(file);
  const bitmap = await createImageBitmap(new Blob([shown]), {
    colorSpaceConversion: signal ? "none" : "default",
  }).catch(refuse);
  if (!mustTurn && (!signal || isSrgb(signal))) return bitmap;
  return closing(bitmap, () => bitmapOf(rasterOf(bitmap, canvasSize(bitmap)), header));
}

/** Takes the bitmap's place. */
const copyOf = (bitmap: ImageBitmap, size: [number, number], ground?: number): ImageBitmap =>
  closing(bitmap, () => scaled(bitmap, ...size, ground).canvas.transferToImageBitmap());

/**
 * The photo upright, in a page or a worker. Whatever is still transparent belongs on white. A large photo comes
 * reduced, though its longer side not below `side`, which is at most `DISPLAY_SIDE`. The caller closes it.
 */
export async function decodeBitmap(file: Uint8Array<ArrayBuffer>, side = DISPLAY_SIDE): Promise<ImageBitmap> {
  const header = readHeader(file);
  const whole = await (needsOwnDecoder(header) ? byOwnDecoder(file, header) : byBrowser(file, header, side));
  // Once, here: the ground, the model's pixels and each copy to show would otherwise all start from every pixel.
  const factor = reductionOf(whole, side);
  const size: [number, number] = [Math.ceil(whole.width / factor), Math.ceil(whole.height / factor)];
  const bitmap = factor > 1 && Math.max(...size) <= MAX_CANVAS_SIDE ? copyOf(whole, size) : whole;
  const ground = header.isOpaque ? WHITE : groundFor(rasterOf(bitmap, decodedSize(bitmap)));
  return ground === WHITE ? bitmap : copyOf(bitmap, canvasSize(bitmap), ground);
}

export async function readBitmap(blob: Blob): Promise<ImageBitmap> {
  checkSize(blob.size);
  return decodeBitmap(new Uint8Array(await blob.arrayBuffer()));
}

/** What `decodePhoto` gives under Node. */
export function pictureOf(bitmap: ImageBitmap): Picture {
  const [width, height] = decodedSize(bitmap);
  const halved = (side: number): number => (side > HALVED_SIDE ? halved(Math.ceil(side / 2)) : side);
  const raster = rasterOf(bitmap, [halved(bitmap.width), halved(bitmap.height)], WHITE);
  return raster.width === width && raster.height === height ? raster : resized(raster, width, height);
}

/** Without the last filter, so a little further from what Node would give: for frames of video. */
export const quickPictureOf = (bitmap: ImageBitmap): Picture => rasterOf(bitmap, decodedSize(bitmap), WHITE);

export const decodePicture = async (blob: Blob): Promise<Picture> => closing(await readBitmap(blob), pictureOf);
