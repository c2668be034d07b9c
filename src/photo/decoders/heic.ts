import libheif from "libheif-js/libheif-wasm/libheif.js";
import { codecFile } from "#codec-files";
import { reduced, unpremultiply } from "../raster.ts";
import type { Decoder } from "./decoder.ts";

/** libheif turns the picture as its container says. The EXIF orientation only repeats that. */
export async function loadDecoder(): Promise<Decoder> {
  const wasmBinary = await codecFile("libheif");
  return (file) => {
    // An instance for each photo: its memory never shrinks, and a bad file may leave it broken.
    const heif = libheif({ wasmBinary });
    const context = heif.heif_context_alloc();
    heif.heif_context_read_from_memory(context, file);
    const handle = heif.heif_js_context_get_primary_image_handle(context);
    const image = heif.heif_js_decode_image2(handle, heif.heif_colorspace_RGB, heif.heif_chroma_interleaved_RGBA);
    if (!image.channels) throw new Error(image.message);
    const [plane] = image.channels;
    if (heif.heif_image_handle_is_premultiplied_alpha(handle)) unpremultiply(plane);
    return reduced(plane, { rowBytes: plane.stride });
  };
}
