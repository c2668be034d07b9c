import { mkdir, rm, stat } from "node:fs/promises";
import path from "node:path";
import type { Checkpoint, Encoder } from "../../model/encoders/encoder.ts";
import { BadFileError, checkLength, ModelError, sha256 } from "../../weights/files.ts";
import { readWhole, replaceFile } from "../../weights/folder-node.ts";
import { PARTIAL_CONTENT, receive } from "../../weights/receive.ts";
import { cacheFolder } from "../places.ts";
import { during, type Reporter, type Task } from "../reporter.ts";
import { readSafetensors } from "./safetensors.ts";
import { explainStorage } from "./storing.ts";

const FILE = "model.safetensors";
const MEGABYTE = 1e6;
/** VGG-19, the largest encoder, takes 575 MB. */
const MAX_FILE_BYTES = 2 ** 30;
const RETRY =
  `Try again, or put the publisher's ${FILE} in a folder and add ` +
  "--encoder-weights FOLDER to `npx trigate train` or to `npx trigate models --model NAME`.";

async function request(address: string, from: number, signal?: AbortSignal): Promise<Response> {
  // Lengths would otherwise be those of a compressed body. `fetch` asks for that by itself with a range.
  const headers = new Headers(from > 0 ? { Range: `bytes=${from}-` } : { "Accept-Encoding": "identity" });
  const response = await fetch(address, { signal, headers });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response;
}

/** After a connection drops or falls silent it asks for the rest, for as long as that gains something. */
async function bodyOf(first: Response, rest: (from: number) => Promise<Response>, task: Task): Promise<Uint8Array[]> {
  let chunks: Uint8Array[] = [];
  let length = 0;
  for (let response = first; ; response = await rest(length)) {
    const reached = length;
    // A host may ignore the range and send the whole file.
    if (response.status !== PARTIAL_CONTENT) [chunks, length] = [[], 0];
    try {
      await receive(response, async (chunk) => {
        length += chunk.length;
        checkLength(FILE, length, MAX_FILE_BYTES);
        chunks.push(chunk);
        task.update(Math.ceil(length / MEGABYTE));
      });
      return chunks;
    } catch (error) {
      if (error instanceof BadFileError || length <= reached) throw error;
    }
  }
}

/** Nothing is written until all has come, so Ctrl-C leaves no part of a file behind. */
async function download(
  { title, source }: Encoder,
  file: string,
  reporter: Reporter,
  signal?: AbortSignal,
): Promise<void> {
  const host = process.env.HF_ENDPOINT?.replace(/\/+$/, "") || "https://huggingface.co";
  const address = `${host}/${source.repository}/resolve/${source.revision}/${FILE}`;
  const ask = (from: number) => request(address, from, signal);
  try {
    await mkdir(path.dirname(file), { recursive: true });
    const response = await ask(0);
    const announced = Number(response.headers.get("content-length"));
    checkLength(FILE, announced, MAX_FILE_BYTES);
    const progress = reporter.task(`Downloading ${title} (MB)`, Math.ceil(announced / MEGABYTE));
    await replaceFile(file, await during(progress, (task) => bodyOf(response, ask, task)));
  } catch (cause) {
    explainStorage(cause, cacheFolder(), "TRIGATE_CACHE");
    // `fetch` says only "fetch failed", and keeps the reason in a cause of its own.
    const { message } = ((cause as Error).cause ?? cause) as Error;
    throw new ModelError(`Could not download ${address} (${message}). ${RETRY}`, { cause });
  }
}

async function fileIn(location: string): Promise<string> {
  const found = await stat(location).catch(() => undefined);
  return found?.isFile() ? location : path.join(location, FILE);
}

export interface PublishedWeights {
  checkpoint: Checkpoint;
  sha256: string;
}

async function weightsIn(file: string, { source }: Encoder): Promise<PublishedWeights> {
  const bytes = await readWhole(file, MAX_FILE_BYTES);
  const hash = await sha256(bytes);
  if (source.sha256 && hash !== source.sha256) {
    throw new ModelError(
      `${file} is not the published ${source.repository}: its SHA-256 is ${hash}, not ${source.sha256}.`,
    );
  }
  return { checkpoint: readSafetensors(bytes, file), sha256: hash };
}

/** The publisher's weights, from the user's `folder`, or else from Hugging Face by way of the cache. */
export async function publishedWeights(
  encoder: Encoder,
  folder: string | undefined,
  reporter: Reporter,
  signal?: AbortSignal,
): Promise<PublishedWeights> {
  if (folder) return weightsIn(await fileIn(folder), encoder);
  const file = cacheFolder("downloads", encoder.source.repository, encoder.source.revision, FILE);
  // One that is damaged is downloaded again, like one that is missing.
  const cached = await weightsIn(file, encoder).catch(() => undefined);
  if (cached) return cached;
  await download(encoder, file, reporter, signal);
  return weightsIn(file, encoder).catch(async (cause: Error) => {
    await rm(file, { force: true });
    throw new ModelError(`The download went wrong: ${cause.message} ${RETRY}`, { cause });
  });
}
