import path from "node:path";
import type { Catalogue, ListedModel } from "../captioner/browser/catalogue.ts";
import {
  DEFAULT_MODEL,
  EncoderManifest,
  encoderFolder,
  ModelManifest,
  revisionOf,
  searchIdOf,
} from "../captioner/manifest.ts";
import { readManifest } from "../weights/files.ts";
import { folderFiles, hasManifest } from "../weights/folder-node.ts";
import { bytesOf, shardFile, type WeightIndex } from "../weights/shards.ts";

const shardsOf = (folder: string, { shards }: WeightIndex) =>
  Object.fromEntries(shards.map(({ sha256, bytes }) => [`${folder}/${shardFile(sha256)}`, bytes]));

export async function listModel(name: string, folder: string, encodersRoot: string): Promise<ListedModel> {
  const manifest = await readManifest(folderFiles(folder), ModelManifest);
  const { title, description, encoder, weights, search } = manifest;
  const listed = {
    name,
    title,
    description,
    revision: revisionOf(manifest),
    encoder: encoderFolder(encoder),
    search: searchIdOf(manifest),
  };
  const convertedFolder = path.join(encodersRoot, listed.encoder);
  if (!hasManifest(convertedFolder)) return listed;
  const converted = await readManifest(folderFiles(convertedFolder), EncoderManifest);
  return {
    ...listed,
    bytes: bytesOf(weights) + bytesOf(converted.weights),
    shards: { ...shardsOf(encodeURIComponent(name), weights), ...shardsOf(listed.encoder, converted.weights) },
    optionalShards: search && shardsOf(encodeURIComponent(name), search.weights),
  };
}

/** The page's menu, from each model's folder by name. The default model comes first. */
export async function catalogueOf(
  models: ReadonlyMap<string, string>,
  encodersRoot: string,
  warn: (line: string) => void,
): Promise<Catalogue> {
  const ordered = [...models].sort(([a], [b]) => Number(b === DEFAULT_MODEL) - Number(a === DEFAULT_MODEL));
  const listings = ordered.map(([name, folder]) =>
    listModel(name, folder, encodersRoot).catch((error: Error) => {
      warn(`The model ${name} is left out of the menu: ${error.message}`);
      return [];
    }),
  );
  return { models: (await Promise.all(listings)).flat() };
}
