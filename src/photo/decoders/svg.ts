import { initWasm, Resvg, type ResvgRenderOptions } from "@resvg/resvg-wasm";
import { codecFile } from "#codec-files";
import { xmlEncodingOf } from "../formats.ts";
import { PhotoError } from "../picture.ts";
import { DISPLAY_SIDE, unpremultiply } from "../raster.ts";
import type { Decoder } from "./decoder.ts";
import { withMemoryLimit } from "./wasm-memory.ts";

/** A few bytes of SVG can ask for any amount: by a filter, a pattern, or an embedded picture. */
const MAX_MEMORY = 1e9;

/** Markup copied out of a web page often names no namespace. */
const withNamespace = (svg: string) =>
  /\sxmlns\s*=/.test(svg) ? svg : svg.replace(/<svg(?=[\s>])/, '<svg xmlns="http://www.w3.org/2000/svg"');

function freeing<Resource extends { free(): void }, Result>(resource: Resource, use: (resource: Resource) => Result) {
  // After a failure the thread is ended, and freeing would only throw another error in its place.
  const result = use(resource);
  resource.free();
  return result;
}

/** resvg has no script engine, and in WebAssembly no files and no network. So an SVG can only be drawn. */
export async function loadDecoder(): Promise<Decoder> {
  const [wasm, ...fontBuffers] = await Promise.all([codecFile("resvg"), codecFile("font"), codecFile("boldFont")]);
  await initWasm(withMemoryLimit(wasm, MAX_MEMORY));
  const draw = (file: Uint8Array) => {
    const svg = withNamespace(new TextDecoder(xmlEncodingOf(file)).decode(file));
    const open = (fitTo?: ResvgRenderOptions["fitTo"]) => new Resvg(svg, { dpi: 96, font: { fontBuffers }, fitTo });
    // Whatever size it claims, it is drawn at ours.
    const mode = freeing(open(), ({ width, height }) => (width > height ? "width" : "height"));
    const raster = freeing(open({ mode, value: DISPLAY_SIDE }), (drawing) =>
      freeing(drawing.render(), ({ width, height, pixels }) => ({ width, height, data: pixels })),
    );
    unpremultiply(raster);
    return raster;
  };
  return (file) => {
    try {
      return draw(file);
    } catch (cause) {
      // resvg traps when it runs out of memory or stack, and throws an ordinary error at bad markup.
      const isTrap = cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError;
      throw isTrap ? new PhotoError(`too intricate to draw in ${MAX_MEMORY / 1e9} GB of memory`, { cause }) : cause;
    }
  };
}
