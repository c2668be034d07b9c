import { wordsOf } from "../../model/vocabulary.ts";
import { endsPhrase } from "../../model/wording/english.ts";
import { kindsIn } from "./object-kinds.ts";
import type { Judged } from "./scores.ts";

/** Words that no caption ends on. Fewer than `dangles` avoids, since "with its tongue out" is whole. */
const UNFINISHED = new Set(
  `a an the and or but of with in on at to for from by into onto near next while as is are has have that their his its`.split(
    " ",
  ),
);
const PHRASE_WORDS = 3;

/** "Blue and blue", or "a sink and a sink", but not "a cat and a cat toy". */
const echoesAt = (word: string, at: number, words: string[]): boolean =>
  words[at + 1] === "and" &&
  (words[at + 2] === word ||
    (/^an?$/.test(words[at + 2]) && words[at + 3] === word && endsPhrase(words[at + 4] ?? "")));

/** It stops short, says a word twice running, or repeats a phrase. */
export function isBroken(words: string[]): boolean {
  const phrases = words.slice(PHRASE_WORDS - 1).map((_, at) => words.slice(at, at + PHRASE_WORDS).join(" "));
  const stutters = words.some((word, at) => word === words[at + 1]);
  const echoes = words.some(echoesAt);
  return UNFINISHED.has(words.at(-1) ?? "") || stutters || echoes || new Set(phrases).size < phrases.length;
}

/** It names one of COCO's kinds of object that no reference mentions. */
export function invents({ candidate, references }: Judged): boolean {
  const mentioned = new Set(references.flatMap((reference) => kindsIn(wordsOf(reference))));
  return kindsIn(wordsOf(candidate)).some((kind) => !mentioned.has(kind));
}

/** The percentage of captions with each fault that n-gram scores do not punish. For English. */
export function faultsOf(judged: Judged[]) {
  const percent = (has: (each: Judged) => boolean) => (100 * judged.filter(has).length) / judged.length;
  return { broken: percent(({ candidate }) => isBroken(wordsOf(candidate))), inventing: percent(invents) };
}
