// What a sample's short link refers to: one file for each revision of each model, which outlives that revision.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import type { Beam, Caption } from "../../captioner/caption.ts";

/** The captions of one sample that some device may come to. */
export type Kept = Pick<Caption, "grid" | "beams">;
/** By the sample's id. */
export type KeptSamples = Record<string, Kept>;

export const KEPT_FOLDER = "links";
export const keptFile = (model: string, revision: string): string => `${KEPT_FOLDER}/${model}-${revision}.deflate`;

/** Attention is most of the file, and a link that brings its own has fewer levels still. */
const shortened = (key: string, value: unknown) =>
  key === "attention" ? (value as number[]).map((weight) => Number(weight.toFixed(3))) : value;

export function packKept(samples: KeptSamples): Uint8Array {
  const json = JSON.stringify({ format: "trigate-kept-captions", version: 1, samples }, shortened);
  return deflateSync(strToU8(json), { level: 9, mem: 12 });
}

export const unpackKept = (file: Uint8Array): KeptSamples => JSON.parse(strFromU8(inflateSync(file))).samples;

export const beamSaying = (text: string, { beams }: Kept): Beam | undefined => beams.find((beam) => beam.text === text);

/** A caption that is kept never changes or goes, since a link may refer to it. */
export function keeping(kept: KeptSamples, more: KeptSamples): KeptSamples {
  const all = structuredClone(kept);
  for (const [id, { grid, beams }] of Object.entries(more)) {
    all[id] ??= { grid, beams: [] };
    for (const beam of beams) if (!beamSaying(beam.text, all[id])) all[id].beams.push(beam);
  }
  return all;
}

/** Nothing if the site has none, or is out of reach. */
export async function fetchKept(model: string, revision: string, sample: string): Promise<Kept | undefined> {
  try {
    const response = await fetch(keptFile(encodeURIComponent(model), revision));
    return response.ok ? unpackKept(new Uint8Array(await response.arrayBuffer()))[sample] : undefined;
  } catch {
    return undefined;
  }
}
