import { sumBy } from "es-toolkit";
import { concat } from "./concat.ts";
import { BadFileError, checkLength, MissingFileError, ModelError, type ModelFiles, type ReadOptions } from "./files.ts";
import { answerTo, PARTIAL_CONTENT, receive } from "./receive.ts";
import { forget, recall, recallPieces, store, storePiece } from "./stored.ts";

type Bytes = Uint8Array<ArrayBuffer>;

/** The most that closing the page costs a download. A fast one ends before it has stored any piece. */
const PIECE_MILLISECONDS = 1000;
const RANGE_PAST_THE_END = 416;

const interruption = (url: URL, cause: unknown) =>
  new ModelError(`${url} could not be downloaded. Check the connection and try again.`, { cause });

async function request(url: URL, from = 0): Promise<Response> {
  const headers = from > 0 ? { Range: `bytes=${from}-` } : undefined;
  // Revalidated, so that neither an old manifest nor an old wrong answer comes from the HTTP cache.
  const response = await answerTo(url, { cache: "no-cache", headers }).catch((cause) => {
    throw interruption(url, cause);
  });
  if (response.status === RANGE_PAST_THE_END) return new Response("", { status: PARTIAL_CONTENT });
  // Many hosts answer a missing file with their front page and status 200.
  const isPage = response.ok && response.headers.get("Content-Type")?.startsWith("text/html");
  if (isPage || response.status === 404) throw new MissingFileError(url);
  if (!response.ok)
    throw new ModelError(`${url} could not be downloaded (status ${response.status}). Try again later.`);
  return response;
}

const lengthOf = (chunks: Bytes[]) => sumBy(chunks, ({ length }) => length);

/** Goes on from `begun`, which has been counted. A file that can be verified stores pieces for a later try. */
async function download(url: URL, begun: Bytes[], options: ReadOptions): Promise<Bytes> {
  const { maxBytes, verify, onBytes } = options;
  const from = lengthOf(begun);
  const response = await request(url, from);
  // A host may ignore the range and send the whole file.
  const chunks = response.status === PARTIAL_CONTENT ? [...begun] : [];
  if (chunks.length < begun.length) onBytes?.(-from);

  let length = lengthOf(chunks);
  let saved = { chunks: chunks.length, at: performance.now() };
  async function savePiece() {
    const piece = new Blob(chunks.slice(saved.chunks));
    if (verify && piece.size > 0) await storePiece(url, length - piece.size, piece);
    saved = { chunks: chunks.length, at: performance.now() };
  }
  try {
    await receive(response, async (chunk) => {
      length += chunk.length;
      checkLength(url, length, maxBytes);
      chunks.push(chunk);
      onBytes?.(chunk.length);
      if (performance.now() - saved.at > PIECE_MILLISECONDS) await savePiece();
    });
  } catch (cause) {
    if (cause instanceof BadFileError) throw cause;
    await savePiece();
    if (verify && length > from) return download(url, chunks, options);
    throw interruption(url, cause);
  }

  return concat(chunks);
}

/** From storage, or else what storage has of it and the rest from the host, or else all of it from the host. */
async function readVerified(url: URL, options: ReadOptions): Promise<Bytes> {
  const { verify, onBytes } = options;
  const stored = await recall(url);
  const begun = stored ? [stored] : await recallPieces(url);
  let counted = 0;
  const count = (bytes: number) => {
    counted += bytes;
    onBytes?.(bytes);
  };

  async function verified(obtain: () => Bytes | Promise<Bytes>): Promise<Bytes> {
    try {
      const bytes = await obtain();
      await verify?.(bytes);
      if (bytes !== stored) void store(url, bytes);
      return bytes;
    } catch (error) {
      if (error instanceof BadFileError) await forget(url);
      throw error;
    }
  }
  const afresh = () => verified(() => download(url, [], options));
  if (begun.length === 0) return afresh();

  count(lengthOf(begun));
  return verified(() => stored ?? download(url, begun, { ...options, onBytes: count })).catch((error) => {
    if (!(error instanceof BadFileError)) throw error;
    count(-counted);
    return afresh();
  });
}

/** A folder on a web host, whose address ends in a slash. Verified files are kept, and their downloads resume. */
export const httpFiles = (folder: URL): ModelFiles => ({
  describe: (file) => new URL(file, folder).href,
  remedy: "Reload the page. If that does not help, the site's owner must upload the model again.",
  read(file, options = {}) {
    const url = new URL(file, folder);
    return options.verify ? readVerified(url, options) : download(url, [], options);
  },
});
