import { type Encoder, PIXEL_DEVIATION, PIXEL_MEAN } from "../model/encoders/encoder.ts";
import type { Picture } from "./picture.ts";
import { resized } from "./resample.ts";

/** For each channel, what each byte becomes. */
const [REDS, GREENS, BLUES] = PIXEL_MEAN.map((mean, channel) =>
  Float32Array.from({ length: 256 }, (_, byte) => (byte - 255 * mean) / (255 * PIXEL_DEVIATION[channel])),
);

/** A picture as an encoder takes it, in `room` if that is given. */
export function pixelsFor({ size }: Encoder, picture: Picture, room?: Float32Array): Float32Array {
  const { data } = resized(picture, size, size);
  const pixels = room ?? new Float32Array(data.length);
  for (let at = 0; at < data.length; at += 3) {
    pixels[at] = REDS[data[at]];
    pixels[at + 1] = GREENS[data[at + 1]];
    pixels[at + 2] = BLUES[data[at + 2]];
  }
  return pixels;
}
