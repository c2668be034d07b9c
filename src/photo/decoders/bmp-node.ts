import { decode } from "bmp-ts";
import { MAX_PIXELS } from "../header.ts";
import { reduced } from "../raster.ts";
import type { Decoder } from "./decoder.ts";

const [COLOURS_AT, MAX_COLOURS] = [46, 1 << 16];

export const decodeBmp: Decoder = (file) => {
  const buffer = Buffer.from(file.buffer, file.byteOffset, file.length);
  // The library makes an object for each colour that the palette claims.
  if (buffer.readUInt32LE(COLOURS_AT) > MAX_COLOURS) throw new RangeError("its palette is too long");
  const bitmap = decode(buffer, { toRGBA: true, maxResolutionInMP: MAX_PIXELS / 1e6 });
  const { data } = bitmap;
  // An alpha of zero throughout means that the file has none.
  let hasAlpha = false;
  for (let at = 3; at < data.length && !hasAlpha; at += 4) hasAlpha = data[at] > 0;
  for (let at = 3; at < data.length && !hasAlpha; at += 4) data[at] = 255;
  return reduced(bitmap);
};
