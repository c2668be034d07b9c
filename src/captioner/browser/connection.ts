import { type Remote, wrap } from "comlink";

/** The worker did not start, crashed or hung. A new one may work. */
export class WorkerError extends Error {
  override name = "WorkerError";
}

const stopped = (why: string) =>
  new WorkerError(`The page's background work stopped (${why}). Close other tabs to free memory, and try again.`);

const PULSE_MILLISECONDS = 1000;

interface Options {
  /** For how many seconds of a call the worker may be deaf. Without it, for ever. */
  patience?: number;
}

/** Calls into a worker. Comlink alone waits for ever on one that failed to load, crashed or was closed. */
export function connect<Routes>(worker: Worker, { patience = Number.POSITIVE_INFINITY }: Options = {}) {
  const remote = wrap<Routes>(worker);
  const ended = new AbortController();
  const end = (reason?: Error) => {
    worker.terminate();
    ended.abort(reason);
  };
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    const unloaded = "A part of the page could not be downloaded. Check the connection and try again.";
    end(event.message ? stopped(event.message) : new WorkerError(unloaded));
  });
  worker.addEventListener("messageerror", () => end(stopped("its answer was lost")));

  /** No event tells of a worker that is killed or hangs. Pulses are counted, since the clock runs on while a device sleeps. */
  function watch() {
    // Comlink answers for any property, so the worker needs no route for this.
    const probe = remote as unknown as { pulse: Promise<undefined> };
    let unanswered = 0;
    return setInterval(() => {
      if (unanswered++ === 0) void probe.pulse.then(() => (unanswered = 0));
      else if (unanswered > patience) end(stopped("it no longer answers"));
    }, PULSE_MILLISECONDS);
  }

  return {
    async call<Result>(request: (remote: Remote<Routes>) => Promise<Result>): Promise<Result> {
      const { signal } = ended;
      signal.throwIfAborted();
      const [watching, settled] = [watch(), new AbortController()];
      try {
        return await new Promise<Result>((resolve, reject) => {
          signal.addEventListener("abort", () => reject(signal.reason), { signal: settled.signal });
          request(remote).then(resolve, (error: Error) =>
            // A trap leaves WebAssembly's memory and threads in no known state.
            error.name === "RuntimeError" ? end(stopped(error.message)) : reject(error),
          );
        });
      } finally {
        clearInterval(watching);
        settled.abort();
      }
    },
    /** Calls under way reject with an `AbortError`. */
    close: () => end(),
    isOpen: () => !ended.signal.aborted,
  };
}
