import { fileURLToPath } from "node:url";
import { createCaptioner } from "../captioner/captioner.ts";
import { DEFAULT_MODEL, languageOf } from "../captioner/manifest.ts";
import { wasmBackend } from "../ops/wasm/backend.ts";
import { decodePhoto } from "../photo/decode-node.ts";
import { checkSize } from "../photo/header.ts";
import { PhotoError, type Picture } from "../photo/picture.ts";
import { loadInstalled } from "../training/models.ts";
import type { Reporter } from "../training/reporter.ts";
import type { CaptionerOf, LoadOptions } from "./api.ts";
import { captionerOver, LOADING_TASK, unlessAborted } from "./captioner.ts";

export type * from "./api.ts";

/** A file's path, its `file:` URL, or its bytes. */
export type Photo = string | URL | Uint8Array | ArrayBuffer | Blob;
export type Captioner = CaptionerOf<Photo>;

async function decodeFile(file: string): Promise<Picture> {
  if (/^https?:\/\//i.test(file)) throw new PhotoError(`${file}: Node takes a path or bytes. Fetch the photo first.`);
  return decodePhoto(file).catch((cause: Error) => {
    throw new PhotoError(`${file}: ${cause.message}`, { cause });
  });
}

async function decode(photo: Photo): Promise<Picture> {
  if (typeof photo === "string") return decodeFile(photo);
  if (photo instanceof URL) return decodeFile(photo.protocol === "file:" ? fileURLToPath(photo) : photo.href);
  if (photo instanceof Uint8Array) return decodePhoto(photo);
  if (photo instanceof ArrayBuffer) return decodePhoto(new Uint8Array(photo));
  if (!(photo instanceof Blob))
    throw new TypeError("A photo must be a path, a file URL, a Uint8Array, an ArrayBuffer or a Blob.");
  checkSize(photo.size);
  return decode(await photo.arrayBuffer());
}

async function load({ model: name = DEFAULT_MODEL, threads, onProgress, signal }: LoadOptions): Promise<Captioner> {
  const reporter: Reporter = {
    note() {},
    task: (task, total) => ({ update: (done) => onProgress?.({ task, done, total }), end() {} }),
  };
  const model = await loadInstalled(name, reporter, {
    signal,
    onProgress: ({ loadedBytes, totalBytes }) =>
      onProgress?.({ task: LOADING_TASK, done: loadedBytes, total: totalBytes }),
  });
  const backend = await wasmBackend({ threads });
  try {
    const captioner = await createCaptioner(model, backend);
    signal?.throwIfAborted();
    return captionerOver({
      language: languageOf(model.manifest),
      decode,
      caption: captioner.caption,
      embed: captioner.embed,
      dispose: backend.dispose,
    });
  } catch (error) {
    backend.dispose();
    throw error;
  }
}

/** The first call on a machine downloads the model's encoder and converts it, into the user's cache. */
export const loadCaptioner = (options: LoadOptions = {}): Promise<Captioner> =>
  unlessAborted([options.signal], () => load(options));
