import type { DecoderPlan } from "../model/decoder-weights.ts";
import type { Encoder } from "../model/encoders/encoder.ts";
import { encoderNamed } from "../model/encoders/index.ts";
import type { Weights } from "../model/weights.ts";
import { MANIFEST_FILE, ModelError, type ModelFiles, readManifest } from "../weights/files.ts";
import { bytesOf, loadWeights, outlineOf, type WeightIndex } from "../weights/shards.ts";
import { checkDecoder, checkEncoder, encoderOf } from "./fit.ts";
import { type EncoderIdentity, EncoderManifest, ModelManifest } from "./manifest.ts";

export interface LoadProgress {
  loadedBytes: number;
  totalBytes: number;
}

/** A model in memory, on no device yet. */
export interface Model {
  manifest: ModelManifest;
  encoder: Encoder;
  encoderWeights: Weights;
  decoderWeights: Weights;
  loadSearchWeights(): Promise<Weights>;
}

export interface LoadListeners {
  onProgress?(progress: LoadProgress): void;
  /** Called before the weights download, with a model whose matrices have shapes and no values. */
  onOutline?(outline: Model): void;
}

export const planOf = ({ decoder, encoder, vocabulary }: Omit<ModelManifest, "weights">): DecoderPlan => ({
  settings: decoder,
  encoder: encoderNamed(encoder.name),
  tokens: vocabulary.length,
});

export function requireSearch({ search, title }: ModelManifest): WeightIndex {
  if (search) return search.weights;
  throw new ModelError(
    `This model (${title}) has no weights for search. Choose another, or add them with: trigate train --from MODEL --search-only --data DIR`,
  );
}

export const searchLoader = (manifest: ModelManifest, files: ModelFiles) => async (): Promise<Weights> =>
  loadWeights(requireSearch(manifest), files);

export async function loadModel(
  files: ModelFiles,
  encoderFilesOf: (identity: EncoderIdentity) => ModelFiles | Promise<ModelFiles>,
  { onProgress, onOutline }: LoadListeners = {},
): Promise<Model> {
  const manifest = await readManifest(files, ModelManifest);
  const encoder = encoderOf(manifest, files.describe(MANIFEST_FILE));
  const encoderFiles = await encoderFilesOf(manifest.encoder);
  const converted = await readManifest(encoderFiles, EncoderManifest);
  if (converted.encoder.sourceSha256 !== manifest.encoder.sourceSha256) {
    throw new ModelError(`This model was trained on other ${encoder.title} weights than ${encoderFiles.describe("")}.`);
  }

  const loadSearchWeights = searchLoader(manifest, files);
  const outline = { encoderWeights: outlineOf(converted.weights), decoderWeights: outlineOf(manifest.weights) };
  checkEncoder(encoder, outline.encoderWeights, encoderFiles.describe(MANIFEST_FILE));
  checkDecoder(planOf(manifest), outline.decoderWeights, files.describe(MANIFEST_FILE));
  onOutline?.({ manifest, encoder, ...outline, loadSearchWeights });
  const totalBytes = bytesOf(manifest.weights) + bytesOf(converted.weights);
  let loadedBytes = 0;
  const onBytes = (count: number) => {
    loadedBytes += count;
    onProgress?.({ loadedBytes, totalBytes });
  };
  const [encoderWeights, decoderWeights] = await Promise.all([
    loadWeights(converted.weights, encoderFiles, onBytes),
    loadWeights(manifest.weights, files, onBytes),
  ]);
  return { manifest, encoder, encoderWeights, decoderWeights, loadSearchWeights };
}
