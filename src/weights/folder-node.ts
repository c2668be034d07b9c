import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Matrix } from "../ops/matrix.ts";
import { checkLength, MANIFEST_FILE, MissingFileError, ModelError, type ModelFiles } from "./files.ts";
import { isShardFile, toShards } from "./shards.ts";

export const hasManifest = (folder: string): boolean => existsSync(path.join(folder, MANIFEST_FILE));

/** All of a file that holds weights or describes them. */
export async function readWhole(file: string, maxBytes?: number): Promise<Buffer<ArrayBuffer>> {
  function unreadable(cause: NodeJS.ErrnoException): never {
    if (cause.code === "ENOENT") throw new MissingFileError(file, { cause });
    throw new ModelError(`${file} cannot be read (${cause.code}).`, { cause });
  }
  const found = await stat(file).catch(unreadable);
  // A pipe or a device has no size, and may never end.
  if (!found.isFile()) throw new ModelError(`${file} is not a file.`);
  checkLength(file, found.size, maxBytes);
  return readFile(file).catch(unreadable);
}

export const folderFiles = (folder: string): ModelFiles => ({
  describe: (file) => path.join(folder, file),
  remedy: "Copy the model's folder again, or install Trigate again if the model came with it.",
  async read(file, { maxBytes, verify, onBytes } = {}) {
    const bytes = await readWhole(path.join(folder, file), maxBytes);
    await verify?.(bytes);
    onBytes?.(bytes.length);
    return bytes;
  },
});

/** A reader finds the old contents or the new, never a part. */
export async function replaceFile(file: string, contents: Uint8Array | Uint8Array[] | string): Promise<void> {
  const draft = `${file}.${crypto.randomUUID()}.draft`;
  try {
    await writeFile(draft, contents);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/**
 * The manifest is replaced last, so a run killed at any point leaves the old weights or the new.
 * `otherShards` are those of a second index in the manifest.
 */
export async function saveWeights(
  folder: string,
  manifest: object,
  weights: ReadonlyMap<string, Matrix>,
  otherShards: ReadonlyMap<string, Uint8Array> = new Map(),
) {
  const { index, files: shards } = await toShards(weights);
  const files = new Map([...shards, ...otherShards]);
  await mkdir(folder, { recursive: true });
  for (const [file, bytes] of files) await replaceFile(path.join(folder, file), bytes);
  await replaceFile(path.join(folder, MANIFEST_FILE), `${JSON.stringify({ ...manifest, weights: index })}\n`);

  const outdated = (await readdir(folder)).filter((file) => isShardFile(file) && !files.has(file));
  await Promise.all(outdated.map((file) => rm(path.join(folder, file))));
  return index;
}
