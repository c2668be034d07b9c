import * as z from "zod/mini";
import { Doubt } from "../model/doubt.ts";
import { DecoderSettings } from "../model/settings.ts";
import { RESERVED_WORDS } from "../model/vocabulary.ts";
import { Sha256, WeightIndex } from "../weights/shards.ts";

/** Which encoder, and from which published file. A decoder only understands the features it was trained on. */
const EncoderIdentity = z.object({ name: z.string().check(z.regex(/^[a-z0-9-]+$/)), sourceSha256: Sha256 });
export type EncoderIdentity = z.infer<typeof EncoderIdentity>;

export const EncoderManifest = z.object({
  format: z.literal("trigate-encoder"),
  version: z.literal(1),
  encoder: EncoderIdentity,
  title: z.string(),
  weights: WeightIndex,
});
export type EncoderManifest = z.infer<typeof EncoderManifest>;

export const ModelManifest = z.object({
  format: z.literal("trigate-model"),
  version: z.literal(1),
  /** The encoder and the decoder, such as "DINOv2-small + 3G". */
  title: z.string(),
  /** What it was trained on. */
  description: z.string(),
  /** The language of its captions, as a BCP 47 tag. See `languageOf`. */
  language: z.optional(z.string()),
  encoder: EncoderIdentity,
  decoder: DecoderSettings,
  vocabulary: z.array(z.string()).check(
    z.refine((words) => words.length > RESERVED_WORDS.length, "no words"),
    z.refine(
      (words) => RESERVED_WORDS.every((word, token) => words[token] === word),
      `it must begin ${RESERVED_WORDS.join(", ")}`,
    ),
  ),
  doubt: z.optional(Doubt),
  /** The joint embedding of photos and sentences. It is loaded only for search. */
  search: z.optional(z.object({ weights: WeightIndex })),
  weights: WeightIndex,
});
export type ModelManifest = z.infer<typeof ModelManifest>;

export const languageOf = ({ language = "en" }: Pick<ModelManifest, "language">): string => language;

/** Search entries are interchangeable between models with the same id. */
export const searchIdOf = ({ search }: ModelManifest): string | undefined =>
  search?.weights.shards[0].sha256.slice(0, 16);

export const DEFAULT_MODEL = "everyday";

export const ENCODERS_FOLDER = "encoders";

/** Where a converted encoder lies, relative to the folder of models. */
export const encoderFolder = ({ name, sourceSha256 }: EncoderIdentity): string =>
  `${ENCODERS_FOLDER}/${name}-${sourceSha256.slice(0, 8)}`;

/** Changes with the decoder's weights. Share links hold it, so it is short, and must always be worked out this way. */
export const revisionOf = ({ weights }: ModelManifest): string => weights.shards[0].sha256.slice(0, 4);
