import { countNgrams, ORDERS } from "./ngrams.ts";

/** The width, in tokens, of the penalty for a difference in length. */
const SIGMA = 6;

interface Vector {
  weights: Map<string, number>;
  norm: number;
}

/**
 * CIDEr-D (Vedantam et al., 2015) of a candidate against `referenceSets[photo]`, from 0 to 10: a hundredth of the figure
 * that papers print. An n-gram weighs less the more of the sets of `corpus` it occurs in.
 */
export function ciderScorer(
  referenceSets: string[][][],
  corpus = referenceSets,
): (candidate: string[], photo: number) => number {
  const photosWith = new Map<string, number>();
  for (const references of corpus) {
    const ngrams = references.flatMap((tokens) => ORDERS.flatMap((order) => [...countNgrams(tokens, order).keys()]));
    for (const ngram of new Set(ngrams)) photosWith.set(ngram, (photosWith.get(ngram) ?? 0) + 1);
  }

  const vectorsOf = (tokens: string[]): Vector[] =>
    ORDERS.map((order) => {
      const weights = countNgrams(tokens, order);
      let squares = 0;
      for (const [ngram, count] of weights) {
        const weight = count * Math.log(corpus.length / (photosWith.get(ngram) ?? 1));
        weights.set(ngram, weight);
        squares += weight ** 2;
      }
      return { weights, norm: Math.sqrt(squares) };
    });

  // Training scores several candidates of a photo in a row. Keeping every photo's vectors would take gigabytes on COCO.
  let latest = { photo: -1, vectors: [] as Vector[][] };

  return (candidate, photo) => {
    const references = referenceSets[photo];
    if (latest.photo !== photo) latest = { photo, vectors: references.map(vectorsOf) };
    const own = vectorsOf(candidate);
    let sum = 0;
    latest.vectors.forEach((vectors, reference) => {
      const penalty = Math.exp(-((candidate.length - references[reference].length) ** 2) / (2 * SIGMA ** 2));
      for (const [index, vector] of vectors.entries()) sum += penalty * clippedCosine(own[index], vector);
    });
    return sum && (10 * sum) / (ORDERS.length * references.length);
  };
}

/** Repeating an n-gram more often than the reference does earns nothing. */
function clippedCosine(candidate: Vector, reference: Vector): number {
  let product = 0;
  for (const [ngram, weight] of candidate.weights) {
    const allowed = reference.weights.get(ngram) ?? 0;
    product += Math.min(weight, allowed) * allowed;
  }
  return product && product / (candidate.norm * reference.norm);
}
