import { once } from "node:events";
import { constants } from "node:os";
import { SingleBar } from "cli-progress";
import type { Reporter } from "../training/reporter.ts";

export const STOPPING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** What a shell reports of a process that a signal ended. */
export const statusAfter = (signal: NodeJS.Signals) => 128 + constants.signals[signal];

/** Makes room for a line of text. The bar is drawn again below it. */
function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

/** Results go to standard output, no faster than they are read. */
export async function print(output: string | Uint8Array): Promise<void> {
  if (process.stdout.isTTY) clearProgress();
  if (!process.stdout.write(output)) await once(process.stdout, "drain");
}

/** Notes go to standard error, and so do progress bars where that is a terminal. */
export const terminal: Reporter = {
  note(line) {
    clearProgress();
    // Notes quote names from other people's folders and data sets, and a terminal obeys control characters.
    process.stderr.write(`${line.replace(/(?!\n)\p{Cc}/gu, " ")}\n`);
  },
  task(label, total) {
    const bar = new SingleBar({
      format: "{label} [{bar}] {value}/{total}, {eta_formatted} left {remark}",
      barsize: 24,
      etaBuffer: 50,
      clearOnComplete: true,
      linewrap: true,
    });
    if (!process.stderr.isTTY) terminal.note(`${label}…`);
    bar.start(total, 0, { label, remark: "" });
    return { update: (done, remark = "") => bar.update(done, { remark }), end: () => bar.stop() };
  },
};

/** Names what failed, and lets the rest of the run carry on to exit status 1. */
export function fail(subject: string, reason: string): void {
  terminal.note(`trigate: ${subject}: ${reason}`);
  process.exitCode = 1;
}
