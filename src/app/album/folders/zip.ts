import { downloadZip } from "client-zip";
import { type Order, type Receipt, saveSome } from "../../../album/clerk.ts";
import type { Folder } from "../../../album/folder.ts";

const NO_ROOM = "The browser has no room for the zip. Free some disk space, or use “trigate review”.";

type Entry = { name: string; input: Uint8Array };

/** Takes the writes that would have gone to `folder`. The zip goes to the browser's store of blobs as it grows. */
export function startZip({ read, sizeOf }: Pick<Folder, "read" | "sizeOf">) {
  const { readable, writable } = new TransformStream<Entry[], Entry[]>();
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  // Safari cannot iterate over a stream.
  async function* entries() {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield* next.value;
  }
  const whole = downloadZip(entries())
    .blob()
    .catch((cause) => Promise.reject(new Error(NO_ROOM, { cause })));
  // Or the next entries would wait for ever.
  whole.catch((error) => reader.cancel(error));

  return {
    async save(orders: Order[]): Promise<Receipt[]> {
      const written = new Map<string, Uint8Array>();
      const write = async (name: string, bytes: Uint8Array) => {
        written.set(name, bytes);
        return "";
      };
      // A zip can only put an empty file in the place of one to be removed.
      const remove = async (name: string) => void written.set(name, new Uint8Array());
      const receipts = await saveSome({ read, sizeOf, write, remove }, orders);
      await writer.write(
        orders.flatMap(({ photo, as }) => {
          const name = photo.targets[as].file;
          const input = written.get(name);
          return input ? { name, input } : [];
        }),
      );
      return receipts;
    },
    async end(): Promise<Blob> {
      await Promise.allSettled([writer.close()]);
      return whole;
    },
  };
}
