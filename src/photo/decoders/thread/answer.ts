import { unreadable } from "../../header.ts";
import { PhotoError } from "../../picture.ts";
import type { Decoder, Decoders } from "../decoder.ts";
import type { Job, Reply } from "./messages.ts";

/** The thread's side. It is ended after any failure, so it never uses a decoder that a bad file has left broken. */
export function answering(decoders: Decoders, send: (reply: Reply) => void) {
  const loaded = new Map<string, Decoder | undefined>();
  return async ({ file, header }: Job): Promise<void> => {
    const { format } = header;
    try {
      if (!loaded.has(format)) loaded.set(format, await decoders[format]?.());
    } catch (error) {
      return send({ kind: "unloaded", reason: String(error) });
    }
    send({ kind: "begun" });
    try {
      send({ kind: "decoded", raster: await (loaded.get(format) as Decoder)(file, header) });
    } catch (error) {
      const { message } = error instanceof PhotoError ? error : unreadable(format, error);
      send({ kind: "refused", reason: message, detail: String(error) });
    }
  };
}
