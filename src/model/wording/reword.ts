import { ADJECTIVES, articleFor } from "./english.ts";
import { compound, isGenderedNoun, NEUTRAL_NOUNS, noun, nounAsLabel, sexAsAdjective } from "./nouns.ts";
import { another, pair, thereAre } from "./pairs.ts";
import { applied, type Piece, type Rule } from "./piece.ts";
import { agreement, NEUTRAL_PRONOUNS, pronoun } from "./pronouns.ts";
import { judgement } from "./withheld.ts";

/** Each word that is usually gendered, and what it usually becomes. */
export const NEUTRAL_WORDS = new Map([...NEUTRAL_NOUNS, ...NEUTRAL_PRONOUNS]);

/** Whether rewording may ever replace this word for its gender. */
export const isGendered = (word: string): boolean => isGenderedNoun(word) || NEUTRAL_PRONOUNS.has(word);

export interface Rewording {
  neutral: boolean;
  /** Whether "a man and a woman" may become "two people". */
  countsPairs?: boolean;
  /** Whether a word stays as it is, because the user asked for it. */
  keeps?(word: string, at: number): boolean;
}

/** An English caption's words without guesses about people. It never gets longer. */
export function reword(words: string[], { neutral, countsPairs = true, keeps }: Rewording): Piece[] {
  const neutralRules = [
    sexAsAdjective,
    nounAsLabel,
    compound,
    noun,
    ...(countsPairs ? [pair, thereAre] : []),
    another,
    pronoun,
    agreement,
  ];
  const article: Rule = (pieces, at) => {
    const [piece, next] = pieces.slice(at);
    const isNewNeighbour = next && next.word !== words[piece.from[0] + 1];
    // Models pick up "a older man" from their captions.
    const describesPerson = neutral && next && ADJECTIVES.has(next.word);
    if (!/^an?$/.test(piece.word) || !(isNewNeighbour || describesPerson)) return undefined;
    return { count: 1, pieces: [{ ...piece, word: articleFor(next.word) }] };
  };
  return [judgement, ...(neutral ? neutralRules : []), article].reduce<Piece[]>(
    (pieces, rule) => applied(rule, pieces),
    words.map((word, at) => ({ word, from: [at], kept: keeps?.(word, at) })),
  );
}
