// A connection that has dropped without a word keeps a browser waiting for many minutes.
const BODY_SILENCE_MILLISECONDS = 30_000;
/** Longer, since a request may be queued behind another model's downloads, which are not heard here. */
const ANSWER_SILENCE_MILLISECONDS = 120_000;

export const PARTIAL_CONTENT = 206;

/** Each restarts a clock. Any chunk restarts them all, since a host may hold one download back while it sends another. */
const listening = new Set<() => void>();

async function unlessSilent<Result>(milliseconds: number, wait: (signal: AbortSignal) => Promise<Result>) {
  const waiting = new AbortController();
  let clock: ReturnType<typeof setTimeout> | undefined;
  function restart() {
    clearTimeout(clock);
    clock = setTimeout(() => waiting.abort(), milliseconds);
  }
  listening.add(restart);
  restart();
  try {
    return await wait(waiting.signal);
  } finally {
    listening.delete(restart);
    clearTimeout(clock);
  }
}

/** As `fetch`, but it rejects if the host never answers. */
export const answerTo = (url: URL, options: RequestInit): Promise<Response> =>
  unlessSilent(ANSWER_SILENCE_MILLISECONDS, (signal) => fetch(url, { ...options, signal }));

/** Hands each chunk of the body to `take`. Rejects if the connection drops, or falls silent. */
export async function receive({ body }: Response, take: (chunk: Uint8Array<ArrayBuffer>) => Promise<void>) {
  const sink = new WritableStream<Uint8Array<ArrayBuffer>>({
    write(chunk) {
      for (const restart of listening) restart();
      return take(chunk);
    },
  });
  await unlessSilent(BODY_SILENCE_MILLISECONDS, async (signal) => body?.pipeTo(sink, { signal }));
}
