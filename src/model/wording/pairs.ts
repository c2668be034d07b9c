import { ADJECTIVES, COUNTS, DETERMINERS, NUMBERS, pluralOf, pluralVerb, setOf } from "./english.ts";
import { joined, type Piece, type Rule, wordAt, wordsAfter } from "./piece.ts";

const HEADS = setOf(
  "person child parent grandparent sibling newlywed teenager adult rider officer monarch royal monastic",
);
const SINGULAR_OF = new Map([...HEADS].flatMap((head) => [[head, head] as const, [pluralOf(head), head] as const]));

interface Phrase {
  determiner?: Piece;
  adjectives: Piece[];
  head: Piece;
  noun: string;
  count: number;
  /** The position after it. */
  end: number;
}

function phraseAt(pieces: Piece[], start: number): Phrase | undefined {
  const determiner = DETERMINERS.has(wordAt(pieces, start)) ? pieces[start] : undefined;
  const first = determiner ? start + 1 : start;
  let at = first;
  while (ADJECTIVES.has(wordAt(pieces, at))) at++;
  const noun = SINGULAR_OF.get(wordAt(pieces, at));
  if (!noun) return undefined;
  const count = noun === pieces[at].word ? 1 : (COUNTS.get(determiner?.word ?? "") ?? Infinity);
  return { determiner, adjectives: pieces.slice(first, at), head: pieces[at], noun, count, end: at + 1 };
}

const GARMENTS = setOf(`apron beard bikini blouse cap coat costume dress gown hat helmet jacket jersey mustache robe
  scarf shirt skirt suit sweater t-shirt tie top tuxedo uniform vest wetsuit`);

/** In "a man and a woman in a red dress" only one of them wears it. */
function dressesOne(pieces: Piece[], at: number): boolean {
  const [link, article, ...rest] = wordsAfter(pieces, at - 1, 5);
  return /^(in|wearing|with)$/.test(link) && /^an?$/.test(article) && rest.some((word) => GARMENTS.has(word));
}

const spelled = (pieces: Piece[]) => pieces.map(({ word }) => word).join(" ");

/** The phrase after `first`, if it names more of the same: with "and", or in a list that has lost its commas. */
function secondOf(pieces: Piece[], first: Phrase): Phrase | undefined {
  const linked = wordAt(pieces, first.end) === "and";
  const second = phraseAt(pieces, linked ? first.end + 1 : first.end);
  if (!second || second.noun !== first.noun || !(first.head.gendered || second.head.gendered)) return undefined;
  if (!linked && !(first.head.gendered && wordAt(pieces, second.end) === "and")) return undefined;
  if (/^(his|her|their)$/.test(second.determiner?.word ?? "") && first.noun !== "newlywed") return undefined;
  const alike = spelled(first.adjectives) === spelled(second.adjectives);
  return (alike || (!second.determiner && second.adjectives.length === 0)) && !dressesOne(pieces, second.end)
    ? second
    : undefined;
}

const GROUPS = setOf("people children kids adults teenagers couple");

/** "A person and a person" becomes "two people", and "people and people" becomes "people". */
export const pair: Rule = (pieces, at) => {
  const first = phraseAt(pieces, at);
  const second = first && secondOf(pieces, first);
  if (!second) return undefined;
  const span = pieces.slice(at, second.end);
  // "Two people, a man and a woman, sit."
  if (GROUPS.has(wordAt(pieces, at - 1))) return { count: span.length, pieces: [] };

  // In "man woman and child" the first noun is all there is to make a number of.
  const isBare = span.length === first.adjectives.length + second.adjectives.length + 2;
  const heads = isBare && first.count === 1 ? [second.head] : [first.head, second.head];
  const phrase = [
    ...first.adjectives.map((adjective, index) =>
      joined(adjective.word, [adjective, ...second.adjectives.slice(index, index + 1)]),
    ),
    { ...joined(pluralOf(first.noun), heads), gendered: true },
  ];
  const used = new Set(phrase.flatMap(({ from }) => from));
  const links = span.filter(({ from }) => !used.has(from[0]));
  // "A man and women" is a slip for two of them far more often than not.
  const total = first.count + (first.count === 1 && !second.determiner ? 1 : second.count);
  const owner = first.determiner && !COUNTS.has(first.determiner.word) ? first.determiner.word : undefined;
  // With an unknown adjective before it, as in "a tired man and woman", the phrase began earlier.
  if (!first.determiner && first.count === 1 && hasArticleBefore(pieces, at)) return undefined;
  const vague = first.count === Infinity ? first.determiner?.word : "several";
  const lead = owner ?? NUMBERS[total] ?? vague;
  if (lead) phrase.unshift(joined(lead, links));

  const verb = pieces[second.end];
  if (verb?.word === "is" || verb?.word === "has") {
    return { count: span.length + 1, pieces: [...phrase, joined(pluralVerb(verb.word), [verb])] };
  }
  return { count: span.length, pieces: phrase };
};

/** "There is a man and a woman" has become "there is two people". */
export const thereAre: Rule = (pieces, at) => {
  if (wordAt(pieces, at - 1) !== "there" || wordAt(pieces, at) !== "is") return undefined;
  const phrase = phraseAt(pieces, at + 1);
  return phrase?.head.gendered && phrase.count > 1 ? { count: 1, pieces: [joined("are", [pieces[at]])] } : undefined;
};

const hasArticleBefore = (pieces: Piece[], at: number) =>
  !/^(of|and|with|as|while|by|to|at)$/.test(wordAt(pieces, at - 1)) &&
  wordsAfter(pieces, at - 4, 3).some((word) => /^an?$/.test(word));

/** "A person talks to a person" becomes "a person talks to another person". */
export const another: Rule = (pieces, at) => {
  const [word, next] = wordsAfter(pieces, at - 1, 2);
  const hasArticle = word === "a" || word === "an";
  const noun = hasArticle ? next : word === "and" ? next : "";
  if (!HEADS.has(noun)) return undefined;
  const earlier = pieces.slice(0, at).findLast((piece) => SINGULAR_OF.get(piece.word) === noun);
  if (!earlier || !(earlier.gendered || pieces[at + 1].gendered) || pieces[at + 1].kept) return undefined;
  if (hasArticle) return { count: 1, pieces: [joined("another", [pieces[at]])] };
  // "And person" has no article to spare, and a caption never grows.
  return earlier === pieces[at - 1]
    ? { count: 2, pieces: [pieces[at], joined("another", [pieces[at + 1]])] }
    : undefined;
};
