import { deflateSync } from "node:zlib";
import pLimit from "p-limit";
import { pMapIterable } from "p-map";
import sharp, { type Sharp } from "sharp";
import { concat } from "../weights/concat.ts";
import { spliced, utf8 } from "./bytes.ts";
import { inksToSrgb } from "./colour/inks.ts";
import { signalToSrgb } from "./colour/signal.ts";
import { asStill } from "./containers/boxes.ts";
import { PNG_HEADER_END, pngChunk } from "./containers/png.ts";
import { decodeInThread, NoDecoderError } from "./decoders/thread/client.ts";
import { type PhotoFile, readPhotoFile } from "./file-node.ts";
import type { Format } from "./formats.ts";
import { grounded } from "./ground.ts";
import { MAX_PIXELS, readHeader, unreadable } from "./header.ts";
import { DECODED_SIDE, PhotoError, type Picture } from "./picture.ts";
import type { Raster } from "./raster.ts";

const NOT_FOR_SHARP: Format[] = ["heic", "jxl", "svg", "bmp"];
/** A tiny file can unpack to gigabytes within the limits, so photos larger than most cameras' take turns. */
const LARGE_PIXELS = 52e6;
const inTurn = pLimit(1);

/** sharp takes a profile only from inside a file. */
async function withProfile({ width, height, data }: Raster, profile?: Uint8Array): Promise<Sharp> {
  const image = sharp(data, { raw: { width, height, channels: 4 } });
  if (!profile) return image;
  const chunk = pngChunk("iCCP", concat([utf8("icc\0\0"), deflateSync(profile)]));
  const png = await image.png({ compressionLevel: 0 }).toBuffer();
  return sharp(spliced(png, { start: PNG_HEADER_END, end: PNG_HEADER_END }, chunk), { failOn: "error" });
}

async function open({ file, header, path }: PhotoFile): Promise<Sharp> {
  if (NOT_FOR_SHARP.includes(header.format)) return withProfile(await decodeInThread(file, header), header.profile);
  const ignoreIcc = header.signal !== undefined;
  const image = sharp(path ?? asStill(file), {
    autoOrient: true,
    failOn: "error",
    limitInputPixels: MAX_PIXELS,
    ignoreIcc,
  });
  // sharp would convert a deep picture to Display P3, and leave it there.
  return header.hasDeepProfile && !header.isCmyk && !ignoreIcc ? image.withIccProfile("srgb") : image;
}

async function shrunk(image: Sharp): Promise<Picture> {
  const { data, info } = await image
    .resize(DECODED_SIDE, DECODED_SIDE, { fit: "fill", withoutEnlargement: true })
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

async function decode(photo: PhotoFile): Promise<Picture> {
  const { header } = photo;
  const image = await open(photo);
  // Without a profile, sharp would assume a printing press.
  const areInks = header.isCmyk && !header.profile;
  const picture = await shrunk(
    areInks ? image.pipelineColourspace("cmyk").removeAlpha().toColourspace("cmyk") : image.toColourspace("srgb"),
  );
  if (areInks) inksToSrgb(picture);
  if (header.signal) signalToSrgb(picture, header.signal);
  return picture.data.length === 4 * picture.width * picture.height ? grounded(picture) : picture;
}

/** Decodes a photo from its bytes or its path. Every failure is a `PhotoError`. */
export async function decodePhoto(source: Uint8Array | string): Promise<Picture> {
  const photo = typeof source === "string" ? await readPhotoFile(source) : { file: source, header: readHeader(source) };
  const { format, width, height } = photo.header;
  return (width * height > LARGE_PIXELS ? inTurn(decode, photo) : decode(photo)).catch((cause) => {
    if (cause instanceof NoDecoderError) throw new PhotoError(`without its decoder (${cause.message})`, { cause });
    throw cause instanceof PhotoError ? cause : unreadable(format, cause);
  });
}

/** Decodes a few photos ahead of their reader, in order. A file that cannot be read gives its error. */
export function decodePhotos<Photo>(photos: Photo[], pathOf: (photo: Photo) => string) {
  const decode = async (photo: Photo) => ({
    photo,
    picture: await decodePhoto(pathOf(photo)).catch((error: PhotoError) => error),
  });
  return pMapIterable(photos, decode, { concurrency: 4 });
}
