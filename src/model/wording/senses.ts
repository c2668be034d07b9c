// Whether a word for a person means one where it stands.

import { isPerson, opensAnimal } from "./creatures.ts";
import { ADJECTIVES, anyFormOf, COUNTS, DETERMINERS, endsPhrase, isVerb, setOf } from "./english.ts";
import { GENDERED_NOUNS, isSex } from "./gendered.ts";
import { type Piece, wordAt, wordsFrom } from "./piece.ts";

type Sense = (pieces: Piece[], at: number) => boolean;

const LIKENESSES = setOf("as like");
const isCostume = anyFormOf("costume outfit attire");

/** "Dressed as a nun", "a nun costume". */
const isDisguise: Sense = (pieces, at) => LIKENESSES.has(wordAt(pieces, at - 2)) || isCostume(wordAt(pieces, at + 1));

const NOT_AT_COURT = setOf("bed beds bedroom mattress chess chessboard pawn pawns card cards bee bees hive sign");
const MAKES_AN_ADJECTIVE = setOf("sized themed");

/** "A king waves", but not "a king size bed", "Martin Luther King" or a king among pawns. */
const isRoyalty: Sense = (pieces, at) => {
  const [before, word, next] = wordsFrom(pieces, at - 1, 3);
  const isCommonNoun =
    DETERMINERS.has(before) || ADJECTIVES.has(before) || (before === "and" && pieces[at - 2]?.neutralised === true);
  const isHead = word.endsWith("'s") || endsPhrase(next) || (isVerb(next) && !MAKES_AN_ADJECTIVE.has(next));
  return isCommonNoun && isHead && !pieces.some((piece) => NOT_AT_COURT.has(piece.word));
};

const GROOMED = setOf("each itself themselves its his her their a an the");

/** "Two cats groom each other". */
const isGrooming: Sense = (pieces, at) => GROOMED.has(wordAt(pieces, at + 1)) || wordAt(pieces, at - 1) === "to";

const isWesternWear = anyFormOf("hat boot gear clothes style");

/** "A male lion", and both in "a male and a female lion". */
const isSexOfAnimal: Sense = (pieces, at) => {
  const other = /^and (a )?(fe)?male /.exec(wordsFrom(pieces, at + 1, 4).join(" "));
  return opensAnimal(pieces, at + (other ? other[0].split(" ").length : 1));
};

const FIGURES = setOf("snow spider bat super iron pac gingerbread lego wonder burning");
const NAMED_AFTER = setOf("man lady mother");
const NAMESAKES = setOf("bug bugs liberty hole nature");

/** "A snow man", "a lady bug", "a man made lake". */
const isInAName: Sense = (pieces, at) => {
  const [before, word, next, last] = wordsFrom(pieces, at - 1, 4);
  if (/^(m[ae]n|woman)$/.test(word) && FIGURES.has(before)) return true;
  return NAMED_AFTER.has(word) && (NAMESAKES.has(next) || (next === "made" && !endsPhrase(last)));
};

/** "A fellow rider" and "two fellow hikers", but not "a fellow surfs" or "a fellow in a hat". */
const isPeer: Sense = (pieces, at) => {
  const [before, , next] = wordsFrom(pieces, at - 1, 3);
  const isOne = COUNTS.get(before) === 1 || ADJECTIVES.has(before);
  return !endsPhrase(next) && !isVerb(next) && !(isOne && /[^s']s$/.test(next));
};

/** Whether a gendered noun here is about no person's gender: "a cowboy hat", "a mother duck". */
export const hasOtherSense: Sense = (pieces, at) => {
  const [before, word, next] = wordsFrom(pieces, at - 1, 3);
  const noun = GENDERED_NOUNS.get(word);
  if (noun?.isTitle) return isDisguise(pieces, at) || !isRoyalty(pieces, at);
  if (word === "nun" || word === "monk") return isDisguise(pieces, at) || opensAnimal(pieces, at + 1);
  if (word === "groom" || word === "grooms") return isGrooming(pieces, at);
  if (/^cow(boy|girl)$/.test(before === "cow" ? before + word : word)) {
    return isDisguise(pieces, at) || isWesternWear(next);
  }
  if (word === "fellow") return isPeer(pieces, at);
  if (isSex(word)) return isSexOfAnimal(pieces, at);
  const isParent = noun?.neutral === "parent" && !noun.plural && !noun.possessive;
  return isInAName(pieces, at) || (isParent && opensAnimal(pieces, at + 1));
};

export const namesPerson: Sense = (pieces, at) =>
  isPerson(wordAt(pieces, at)) || (GENDERED_NOUNS.has(wordAt(pieces, at)) && !hasOtherSense(pieces, at));

const isAlsoOfThings = anyFormOf(`pitcher model server coach batter runner guard cook cowboy cowgirl baby adult
  passenger pedestrian tourist footballer monarch royal trainer`);

/** Whether an adjective before this word must be about a person. Not so in "a white pitcher" or "a black man's hat". */
export const isSurelyPerson: Sense = (pieces, at) => {
  const word = wordAt(pieces, at);
  const isOfAnimals = (word === "family" || word === "infant") && opensAnimal(pieces, at + 1);
  return namesPerson(pieces, at) && !isAlsoOfThings(word) && !word.endsWith("'s") && !isOfAnimals;
};
