// The parts that are used of packages which have no types, or wrong ones.

declare module "libheif-js/libheif-wasm/libheif.js" {
  interface Plane {
    width: number;
    height: number;
    stride: number;
    data: Uint8Array;
  }
  export default function libheif(options: { wasmBinary: Uint8Array }): {
    heif_context_alloc(): unknown;
    heif_context_read_from_memory(context: unknown, file: Uint8Array): { message: string };
    heif_js_context_get_primary_image_handle(context: unknown): unknown;
    heif_image_handle_is_premultiplied_alpha(handle: unknown): number;
    heif_js_decode_image2(handle: unknown, space: unknown, chroma: unknown): { channels?: Plane[]; message?: string };
    heif_colorspace_RGB: unknown;
    heif_chroma_interleaved_RGBA: unknown;
  };
}

declare module "lcms-wasm" {
  export const TYPE_CMYK_8: number;
  export const TYPE_RGB_8: number;
  export const TYPE_RGBA_8: number;
  export function instantiate(options: { locateFile(): string }): Promise<{
    HEAPU8: Uint8Array;
    _malloc(bytes: number): number;
    _cmsOpenProfileFromMem(address: number, bytes: number): number;
    cmsCreate_sRGBProfile(): number;
    cmsCreateTransform(
      from: number,
      layout: number,
      to: number,
      toLayout: number,
      intent: number,
      flags: number,
    ): number;
    cmsDoTransform(transform: number, pixels: ArrayLike<number>, count: number): Uint8Array;
  }>;
}

declare module "utif2" {
  /** Each field under `t` and its tag, and after decoding the samples. */
  export type Directory = Record<`t${number}`, ArrayLike<number> | undefined> & { data: Uint8Array };
  const UTIF: {
    decodeImage(file: ArrayBufferLike, directory: Directory): void;
    decode: {
      /** Unpacks one strip or tile into `target`. */
      _decompress(
        directory: Directory,
        all: unknown,
        file: Uint8Array,
        start: number,
        length: number,
        compression: number,
        target: Uint8Array,
        at: number,
        bitOrder: number,
        width: number,
        height: number,
      ): void;
      /** Adds a run of pixels to a line of a fax. */
      _addNtimes(line: number[], count: number, value: number): void;
    };
    toRGBA8(directory: Directory): Uint8Array;
    JpegDecoder: new () => {
      width: number;
      height: number;
      parse(file: Uint8Array): void;
      getData(size: { width: number; height: number }): Uint8ClampedArray;
    };
  };
  export default UTIF;
}
