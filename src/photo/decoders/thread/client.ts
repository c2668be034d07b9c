import pLimit from "p-limit";
import { startThread } from "#decoder-thread";
import type { Header } from "../../header.ts";
import { PhotoError } from "../../picture.ts";
import type { Raster } from "../../raster.ts";
import type { Job, Reply, Thread } from "./messages.ts";

/** The decoder's code could not be loaded, which says nothing about the file. */
export class NoDecoderError extends Error {}

/** Many times what a real photo takes, even on a phone. */
const secondsFor = ({ file, header }: Job) => 20 + Math.round((2 * (header.width * header.height + file.length)) / 1e6);

const inTurn = pLimit(1);
let thread: Thread | undefined;
let listener: ((reply: Reply) => void) | undefined;

function run(job: Job): Promise<Raster> {
  const limit = secondsFor(job);
  let clock: ReturnType<typeof setInterval>;
  return new Promise<Raster>((resolve, reject) => {
    let [hasBegun, seconds] = [false, 0];
    // Ticks and not a deadline, so that a sleeping laptop or a busy caller is not held against the file.
    clock = setInterval(() => {
      if (hasBegun && ++seconds > limit) reject(new PhotoError(`too intricate to read in ${limit} seconds`));
    }, 1000);
    listener = (reply) => {
      if (reply.kind === "begun") hasBegun = true;
      else if (reply.kind === "decoded") resolve(reply.raster);
      else if (reply.kind === "refused") reject(new PhotoError(reply.reason, { cause: reply.detail }));
      else reject(hasBegun ? new PhotoError("too intricate to read") : new NoDecoderError(reply.reason));
    };
    // An ended thread may still have a reply on its way, which is not about the next file.
    const own: Thread = thread ?? startThread((reply) => own === thread && listener?.(reply));
    thread = own;
    thread.postMessage(job);
  }).finally(() => {
    clearInterval(clock);
    listener = undefined;
  });
}

/** A decoder that runs as JavaScript or WebAssembly can be stopped, and its memory freed, only with its thread. */
export const decodeInThread = (file: Uint8Array, header: Header): Promise<Raster> =>
  inTurn(() =>
    run({ file, header }).catch((error) => {
      thread?.terminate();
      thread = undefined;
      throw error;
    }),
  );
