import libjxl from "@jsquash/jxl/codec/dec/jxl_dec.js";
import { codecFile } from "#codec-files";
import { reduced } from "../raster.ts";
import type { Decoder } from "./decoder.ts";

/** libjxl gives the picture upright and in sRGB. */
export async function loadDecoder(): Promise<Decoder> {
  const wasmBinary = new Uint8Array(await codecFile("libjxl")).buffer;
  return async (file) => {
    // An instance for each photo, as for HEIC. It would print its complaints among the command's results.
    const jxl = await libjxl({ wasmBinary, print() {}, printErr() {} });
    const image = jxl.decode(file as Uint8Array<ArrayBuffer>);
    if (!image) throw new Error("libjxl refused the file");
    return reduced(image);
  };
}
