import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Reply, Thread } from "./messages.ts";

/** Always the built file, since Node 20 runs no TypeScript. */
export function startThread(onReply: (reply: Reply) => void): Thread {
  const worker = new Worker(createRequire(import.meta.url).resolve("#built-decoder-worker"), { execArgv: [] });
  worker.on("message", onReply);
  worker.on("error", ({ message }) => onReply({ kind: "unloaded", reason: message }));
  worker.unref();
  return worker;
}
