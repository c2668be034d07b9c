import type { Header } from "../../header.ts";
import type { Raster } from "../../raster.ts";

export interface Job {
  file: Uint8Array;
  header: Header;
}

/** A job is answered with `unloaded`, or else with `begun` and then one of the other two. */
export type Reply =
  | { kind: "unloaded"; reason: string }
  | { kind: "begun" }
  | { kind: "refused"; reason: string; detail: string }
  | { kind: "decoded"; raster: Raster };

/** What `#decoder-thread` starts. */
export interface Thread {
  postMessage(job: Job): void;
  terminate(): void;
}
