import { beamSearch, PLAIN_SEARCH } from "../model/beam-search.ts";
import type { Encoder, Features } from "../model/encoders/encoder.ts";
import { encoding } from "../model/encoding.ts";
import type { Weights } from "../model/weights.ts";
import type { Backend } from "../ops/backend.ts";
import type { Picture } from "../photo/picture.ts";
import { pixelsFor } from "../photo/pixels.ts";
import type { Caption, CaptionOptions } from "./caption.ts";
import { type Model, planOf } from "./model.ts";
import { checkedOptions } from "./options.ts";
import { cutOut, putBack } from "./region.ts";
import { createJoint, type Joint, type SearchModel } from "./search.ts";
import { createWriter } from "./writer.ts";

export interface PictureOptions extends CaptionOptions {
  /** Names the picture. If the call before had the same key, its features are used again and nothing is encoded. */
  photoKey?: string;
  /** Adds the photo's search entry, from the same pass of the encoder. */
  entry?: boolean;
}

interface Sighting {
  key?: string;
  features: Features<Float32Array>;
}

/** Calls on one backend must not overlap. */
export interface Captioner extends SearchModel {
  caption(picture: Picture, options?: PictureOptions): Promise<Caption>;
  /** The two halves of `caption`, to encode once and write many times. A `region` needs `caption` itself. */
  view(picture: Picture): Promise<Features<Float32Array>>;
  write(features: Features<Float32Array>, options?: CaptionOptions): Promise<Caption>;
  /** Leaves the backend, which other captioners may share. */
  dispose(): void;
}

/** The first half of a captioner: pictures to features. */
export async function createViewer(backend: Backend, encoder: Encoder, weights: Weights) {
  const program = await backend.compile(encoding(encoder, weights));
  const pixels = new Float32Array(3 * encoder.size ** 2);
  return {
    async view(picture: Picture): Promise<Features<Float32Array>> {
      const [{ global, local }] = await program.run({ pixels: pixelsFor(encoder, picture, pixels) });
      return { global: global.values, local: local.values };
    },
    dispose: () => program.dispose(),
  };
}

/** Lets a backend compile its kernels while the model's weights are still on their way. */
export function anticipate(outline: Model, backend: Backend): void {
  backend.anticipate?.(encoding(outline.encoder, outline.encoderWeights));
  backend.anticipate?.(beamSearch(planOf(outline.manifest), outline.decoderWeights, PLAIN_SEARCH));
}

export async function createCaptioner(model: Model, backend: Backend): Promise<Captioner> {
  // No function below refers to `model`, so that the encoder's weights are freed once the backend has its own copy.
  const { manifest, loadSearchWeights } = model;
  const viewer = await createViewer(backend, model.encoder, model.encoderWeights);
  const writer = await createWriter(
    backend,
    planOf(manifest),
    model.decoderWeights,
    manifest.vocabulary,
    manifest.doubt,
  );
  let whole: Sighting | undefined;
  let part: Sighting | undefined;
  let joint: Joint | undefined;

  const openJoint = async () =>
    (joint ??= await createJoint(
      backend,
      planOf(manifest),
      await loadSearchWeights(),
      manifest.vocabulary,
      writer.read,
    ));

  /** `last`, if it is of the same thing. */
  const sighting = async (last: Sighting | undefined, key: string | undefined, picture: () => Picture) =>
    key !== undefined && last?.key === key ? last : { key, features: await viewer.view(picture()) };

  return {
    view: viewer.view,
    write: writer.write,
    async caption(picture, { photoKey, entry, ...options } = {}) {
      const { region } = checkedOptions(options);
      const seeWhole = async () => {
        whole = await sighting(whole, photoKey, () => picture);
        return whole.features;
      };
      const withEntry = async (caption: Caption, features?: Features<Float32Array>): Promise<Caption> =>
        entry ? { ...caption, entry: await (await openJoint()).entryOf(features ?? (await seeWhole())) } : caption;
      if (!region?.length) {
        const features = await seeWhole();
        return withEntry(await writer.write(features, options), features);
      }
      part = await sighting(part, photoKey && `${photoKey} ${region}`, () => cutOut(picture, region));
      return withEntry(putBack(await writer.write(part.features, options), region));
    },
    embed: async (input) => (await openJoint()).embed(typeof input === "string" ? input : await viewer.view(input)),
    entryOf: async (picture) => (await openJoint()).entryOf(await viewer.view(picture)),
    readPairs: async (pairs) => (await openJoint()).readPairs(pairs),
    dispose() {
      viewer.dispose();
      writer.dispose();
      joint?.dispose();
    },
  };
}
