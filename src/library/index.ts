import { openModel } from "../captioner/browser/client.ts";
import { DEFAULT_MODEL, languageOf, ModelManifest } from "../captioner/manifest.ts";
import { MissingFileError, ModelError, readManifest } from "../weights/files.ts";
import { httpFiles } from "../weights/http.ts";
import type { CaptionerOf, LoadOptions } from "./api.ts";
import { captionerOver, LOADING_TASK, unlessAborted } from "./captioner.ts";
import { createDecoder } from "./decoder/client.ts";

export type * from "./api.ts";

/** A file or its bytes, an address to fetch, or an image, canvas, video, `ImageBitmap` or `ImageData`. */
export type Photo = string | URL | Uint8Array | ArrayBuffer | ImageBitmapSource;
export type Captioner = CaptionerOf<Photo>;

function folderAt(address: string | URL): string {
  const url = new URL(address, globalThis.document?.baseURI ?? location.href);
  return new URL(url.pathname.replace(/\/?$/, "/"), url).href;
}

const manifestOf = (site: string, model: string) =>
  readManifest(httpFiles(new URL(`${encodeURIComponent(model)}/`, site)), ModelManifest).catch((cause) => {
    if (!(cause instanceof MissingFileError)) throw cause;
    const advice = "Run `npx trigate models --out DIR`, serve that folder, and give its address as modelsUrl.";
    throw new ModelError(`${cause.message} ${advice}`, { cause });
  });

/** Downloads the model from `modelsUrl`, unless the browser has kept it, and starts it in a worker. */
export async function loadCaptioner(options: LoadOptions = {}): Promise<Captioner> {
  const { model: name = DEFAULT_MODEL, modelsUrl = "/models/", backend, onProgress, signal } = options;
  const site = folderAt(modelsUrl);
  const manifest = await unlessAborted([signal], () => manifestOf(site, name));
  const model = openModel(
    { site, model: name },
    {
      backend,
      onProgress: ({ loadedBytes, totalBytes }) =>
        onProgress?.({ task: LOADING_TASK, done: loadedBytes, total: totalBytes }),
    },
  );
  await unlessAborted([signal], () => model.ready).catch((error) => {
    model.close();
    throw error;
  });

  const decoder = createDecoder();
  return captionerOver({
    language: languageOf(manifest),
    decode: decoder.decode,
    caption: model.caption,
    embed: model.embed,
    dispose() {
      model.close();
      decoder.close();
    },
  });
}
