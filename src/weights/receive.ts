/** A connection that has dropped without a word keeps a browser waiting for many minutes. */
const SILENCE_MILLISECONDS = 30_000;

/** They share one clock, since a host may hold one download back while it sends another. */
const listening = new Set<AbortController>();
let clock: ReturnType<typeof setTimeout> | undefined;

function heard(): void {
  clearTimeout(clock);
  if (listening.size === 0) return;
  clock = setTimeout(() => {
    for (const download of listening) download.abort();
  }, SILENCE_MILLISECONDS);
}

/** Hands each chunk of the body to `take`. Rejects if the connection drops, or falls silent. */
export async function receive({ body }: Response, take: (chunk: Uint8Array<ArrayBuffer>) => Promise<void>) {
  const download = new AbortController();
  const sink = new WritableStream<Uint8Array<ArrayBuffer>>({
    write(chunk) {
      heard();
      return take(chunk);
    },
  });
  listening.add(download);
  heard();
  try {
    await body?.pipeTo(sink, { signal: download.signal });
  } finally {
    listening.delete(download);
    heard();
  }
}
