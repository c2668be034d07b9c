import type { Layout } from "../layouts.ts";

/** A JPEG has eight pixels to a block, so it cannot be decoded smaller. */
const MOST_REDUCTION = 8;
/** The EXIF orientations that exchange width and height. */
const SIDEWAYS = [5, 6, 7, 8];

/**
 * Decodes straight to a half, a quarter or an eighth of the size, which `createImageBitmap` never does.
 * `wanted` is a power of two.
 */
export async function reducedJpeg(data: Uint8Array, layout: Layout, wanted: number): Promise<ImageBitmap> {
  const factor = Math.min(wanted, MOST_REDUCTION);
  const [width, height] = [Math.floor(layout.width / factor), Math.floor(layout.height / factor)];
  const sides = (isSideways: boolean) => (isSideways ? [height, width] : [width, height]);
  // Firefox scales to the very size that is asked for, and Chromium by whole blocks. The surplus tells them apart.
  const [desiredWidth, desiredHeight] = sides(SIDEWAYS.includes(layout.orientation ?? 1)).map((side) => side + 2);
  const decoder = new ImageDecoder({ type: "image/jpeg", data, desiredWidth, desiredHeight });
  try {
    const { image } = await decoder.decode();
    const isByBlocks =
      image.codedWidth === Math.ceil(layout.width / factor) && image.codedHeight === Math.ceil(layout.height / factor);
    // By the frame and not the file, since Chromium ignores an orientation that is not stored as a 16-bit number.
    const [displayWidth, displayHeight] = sides(image.displayWidth !== image.codedWidth);
    // A last row or column that is partly padding would shift the picture. sharp drops it too.
    const frame = new VideoFrame(
      image,
      isByBlocks ? { visibleRect: { width, height }, displayWidth, displayHeight } : {},
    );
    image.close();
    return await createImageBitmap(frame).finally(() => frame.close());
  } finally {
    decoder.close();
  }
}
