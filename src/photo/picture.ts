/** Upright, opaque sRGB pixels, of three bytes each, or of four as in `ImageData`. A fourth is ignored. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/**
 * A decoder may shrink each side to this with its own scaler, which is much faster on a large photo.
 * It is twice the largest encoder's input, so `resized` still decides what the encoder sees.
 */
export const DECODED_SIDE = 448;

/** The file is no photo, or one that cannot be read. The message leaves naming the file to the caller. */
export class PhotoError extends Error {
  override name = "PhotoError";
}
