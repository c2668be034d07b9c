import type { Reply, Thread } from "./messages.ts";

export function startThread(onReply: (reply: Reply) => void): Thread {
  const worker = new Worker(new URL("./decoder-worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<Reply>) => onReply(data);
  worker.onerror = (event) => {
    // Otherwise it would count as an error of the worker that started this one.
    event.preventDefault();
    onReply({ kind: "unloaded", reason: event.message });
  };
  return worker;
}
