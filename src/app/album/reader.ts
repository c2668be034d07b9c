import { connect } from "../../waiting/connection.ts";
import type { LiveSource } from "./source.ts";
import type { About } from "./store.ts";
import type { AlbumRoutes } from "./worker.ts";

/** The worker answers between files, and the largest takes a slow phone far less. */
const PATIENCE_SECONDS = 120;

/** The worker that reads and writes an album's files. If a photo kills it, the next call starts another. */
export function startReader(source: LiveSource, signal: AbortSignal) {
  function start() {
    const worker = connect<AlbumRoutes>(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
    signal.addEventListener("abort", worker.close);
    return { worker, listing: worker.call((remote) => remote.open(source)) };
  }
  let reader = start();

  const call: About["call"] = async (request) => {
    signal.throwIfAborted();
    if (!reader.worker.isOpen()) reader = start();
    const { worker, listing } = reader;
    await listing;
    return worker.call(request, PATIENCE_SECONDS);
  };
  return { call, listing: reader.listing };
}
