import { expose, transfer } from "comlink";
import { pictureOf, readBitmap } from "../../photo/decode-browser.ts";
import { DISPLAY_SIDE } from "../../photo/raster.ts";
import { smallCopy } from "./small-copy.ts";

const routes = {
  /** The pixels for the model, and a small copy to show. */
  async read(source: Blob | ImageBitmap) {
    const bitmap = source instanceof Blob ? await readBitmap(source) : source;
    try {
      const { image: preview, aspectRatio } = await smallCopy(bitmap, { side: DISPLAY_SIDE, quality: 0.92 });
      const picture = pictureOf(bitmap);
      return transfer({ picture, preview, aspectRatio }, [picture.data.buffer]);
    } finally {
      bitmap.close();
    }
  },
};
export type PhotoRoutes = typeof routes;

expose(routes);
