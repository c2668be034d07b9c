/** The little grammar that rewording a caption needs. A missing word, before the first or after the last, is "". */

export const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Pairs written as `from>to`. */
export const mapOf = (pairs: string): Map<string, string> =>
  new Map(Array.from(setOf(pairs), (pair) => pair.split(">") as [string, string]));

/** A vocabulary has its commonest words first. No other language has two of these among them. */
export function isEnglish(vocabulary: string[]): boolean {
  const telltales = setOf("a the and with man woman");
  return vocabulary.slice(0, 50).filter((word) => telltales.has(word)).length >= 2;
}

export const NUMBERS = ["", "one", ..."two three four five six seven eight nine ten".split(" ")];

/** How many a determiner stands for. Infinity is a plural without a number. */
export const COUNTS = new Map([
  ...Array.from(setOf("a an another each every"), (word) => [word, 1] as const),
  ...Array.from(setOf("some several many few these those both multiple"), (word) => [word, Infinity] as const),
  ...NUMBERS.slice(1).flatMap((word, at) => [[word, at + 1] as const, [`${at + 1}`, at + 1] as const]),
]);

export const DETERMINERS = new Set([...COUNTS.keys(), ...setOf("the this his her their")]);

/** What commonly stands between a determiner and a person. */
export const ADJECTIVES = setOf(`young younger little small smaller old older elderly elder senior middle-aged aged
  middle teenage teenaged teen adult grown tall short blond blonde brunette redheaded dark-haired brown-haired
  red-haired gray-haired long-haired bald bearded shirtless barefoot smiling laughing happy cute lone very`);

const LINKS = setOf(`about above across after against along alongside among around as at atop away before behind below
  beneath beside between by down during for from in inside into near nearby next of off on onto out outside over past
  through to together toward towards under underneath up upon with without and but or while whilst when where who that
  so a an the some another something is are was were has have had can will`);

/** Whether a word cannot be part of the noun phrase before it. */
export const endsPhrase = (word: string): boolean => word === "" || LINKS.has(word);

const CLOSERS = setOf("away down inside nearby outside something together up");

/** Whether a sentence would be unfinished if it stopped at this word. */
export const dangles = (word: string): boolean =>
  (LINKS.has(word) && !CLOSERS.has(word)) || DETERMINERS.has(word) || word === "its";

const NOUNS_IN_ING = setOf(`bathing bedding boxing building clothing cooking dining drawing earring evening fishing
  king knitting living morning offspring painting ring sewing shopping sibling spring string swimming swing wedding wing`);

export const isParticiple = (word: string): boolean => word.endsWith("ing") && !NOUNS_IN_ING.has(word);

const IRREGULAR_PLURALS = mapOf(
  "person>people child>children grandchild>grandchildren businessperson>businesspeople baby>babies",
);
export const pluralOf = (noun: string): string => IRREGULAR_PLURALS.get(noun) ?? `${noun}s`;

const IRREGULAR_VERBS = mapOf(`is>are was>were has>have does>do goes>go isn't>aren't wasn't>weren't doesn't>don't
  hasn't>haven't lies>lie ties>tie unties>untie dies>die vies>vie skis>ski skies>ski water-skis>water-ski
  waterskis>waterski focuses>focus`);

/** The form that goes with "they". Anything but a verb in the third person singular comes back as it is. */
export function pluralVerb(word: string): string {
  if (IRREGULAR_VERBS.has(word) || endsPhrase(word)) return IRREGULAR_VERBS.get(word) ?? word;
  return word.replace(/ies$/, "y").replace(/(?<=ss|sh|ch|x|zz)es$|(?<=[^s'u])s$/, "");
}

export const articleFor = (word: string): string => (/^(?!uni|use|eu|one)[aeiou]/.test(word) ? "an" : "a");
