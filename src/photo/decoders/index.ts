import type { Decoders } from "./decoder.ts";

/** For the formats that neither sharp nor every browser reads safely. */
export const SHARED_DECODERS: Decoders = {
  heic: async () => (await import("./heic.ts")).loadDecoder(),
  jxl: async () => (await import("./jxl.ts")).loadDecoder(),
  svg: async () => (await import("./svg.ts")).loadDecoder(),
};
