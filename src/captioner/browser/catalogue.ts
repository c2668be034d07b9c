/** In the site's folder of models. The dev server and the build write it from the folders beside it. */
export const CATALOGUE_FILE = "index.json";

export interface ListedModel {
  name: string;
  title: string;
  description: string;
  /** The encoder's folder. */
  encoder: string;
  /** Of the decoder's weights. Absent for a folder of the user's. */
  revision?: string;
  /** Of the decoder and the encoder together. Absent while the encoder has not been converted. */
  bytes?: number;
  /** The size of each of those shards, by its address within the folder of models. */
  shards?: Record<string, number>;
  /** The same for shards that download only when some feature needs them. */
  optionalShards?: Record<string, number>;
  /** Present if the model can search. Search entries made under another id do not fit it. */
  search?: string;
}

export interface Catalogue {
  models: ListedModel[];
}
