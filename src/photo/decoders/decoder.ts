import type { Header } from "../header.ts";
import type { Raster } from "../raster.ts";

/** Gives the pixels, perhaps reduced, before the header's orientation and colours are applied. Throws on a bad file. */
export type Decoder = (file: Uint8Array, header: Header) => Raster | Promise<Raster>;

/** Each decoder is fetched when its first file comes. */
export type Decoders = { [format in Header["format"]]?: () => Promise<Decoder> };

/** What `#codec-files` can load. */
export type CodecFile = "libheif" | "libjxl" | "resvg" | "font" | "boldFont";
