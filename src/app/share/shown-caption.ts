import type { Caption } from "../../captioner/caption.ts";
import { sentenceOf } from "../../model/vocabulary.ts";
import { beamSaying, type Kept } from "./kept.ts";
import type { Link } from "./link.ts";

/** What a link holds, completed from the captions kept for its revision. Nothing if that leaves only words. */
export function captionOf(link: Link, kept?: Kept): Caption | undefined {
  const { numbers, attention, selected, unsure, extras } = link;
  const text = sentenceOf(link.words);
  const stored = kept && beamSaying(text, kept);
  const grid = attention?.grid ?? (stored && kept?.grid);
  if (!numbers) return stored && { beams: [stored], grid, unsure };

  const words = link.words.map((word, at) => ({
    ...stored?.words[at],
    word,
    probability: numbers.probabilities[at],
    gate: numbers.gates?.[at],
    ...(attention && { attention: attention.maps[at] }),
    ...(extras.unknown?.includes(at) && { unknown: true }),
    ...(extras.feedback && { feedback: extras.feedback[at] }),
    ...(extras.runnersUp && at === selected && { runnersUp: extras.runnersUp }),
  }));
  return { beams: [{ text, score: numbers.score, logProbability: numbers.logProbability, words }], grid, unsure };
}
