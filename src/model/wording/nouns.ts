import { isPerson, opensAnimal } from "./creatures.ts";
import { ADJECTIVES, COUNTS, DETERMINERS, endsPhrase, isParticiple, mapOf, pluralOf, setOf } from "./english.ts";
import { becoming, dropping, type Piece, type Rule, wordAt, wordsAfter } from "./piece.ts";

const SINGULARS = mapOf(`man>person woman>person lady>person guy>person gentleman>person dude>person gal>person
  male>person female>person boy>child girl>child lad>child son>child daughter>child schoolboy>student schoolgirl>student
  mother>parent father>parent mom>parent mum>parent dad>parent mama>parent momma>parent mommy>parent daddy>parent
  grandmother>grandparent grandfather>grandparent grandma>grandparent grandpa>grandparent granny>grandparent
  grandson>grandchild granddaughter>grandchild brother>sibling sister>sibling aunt>relative uncle>relative
  niece>relative nephew>relative husband>partner wife>partner boyfriend>partner girlfriend>partner
  bride>newlywed groom>newlywed bridesmaid>attendant groomsman>attendant
  businessman>businessperson businesswoman>businessperson policeman>officer policewoman>officer fireman>firefighter
  fisherman>fisher workman>worker repairman>worker handyman>worker cameraman>photographer mailman>courier
  postman>courier salesman>seller saleswoman>seller serviceman>soldier horseman>rider horsewoman>rider cowboy>rider
  cowgirl>rider batsman>batter baseman>fielder sportsman>athlete swordsman>fencer stuntman>performer spaceman>astronaut
  waitress>server waiter>server stewardess>attendant hostess>host actress>actor ballerina>dancer showgirl>dancer
  nun>monastic monk>monastic`);
/** In captions these are more often a bed, a costume or a chess piece than a person. */
const TITLES = mapOf("king>monarch queen>monarch prince>royal princess>royal");

const genderedPlural = (noun: string) =>
  noun.endsWith("man")
    ? noun.replace(/man$/, "men")
    : `${noun
        .replace(/(?<![aeou])y$/, "ie")
        .replace(/fe$/, "ve")
        .replace(/ss$/, "sse")}s`;

interface Noun {
  /** The neutral singular. */
  neutral: string;
  plural: boolean;
  possessive: boolean;
}

const NOUNS = new Map<string, Noun>();
for (const [singular, neutral] of [...SINGULARS, ...TITLES]) {
  for (const [plural, word] of [[false, singular] as const, [true, genderedPlural(singular)] as const]) {
    NOUNS.set(word, { neutral, plural, possessive: false }).set(`${word}'s`, { neutral, plural, possessive: true });
    // People often leave out the apostrophe of "man's" and "women's".
    if (/m[ae]n$/.test(word)) NOUNS.set(`${word}s`, { neutral, plural, possessive: true });
  }
}

function written({ neutral, plural, possessive }: Noun): string {
  const word = plural ? pluralOf(neutral) : neutral;
  return possessive ? `${word}${word.endsWith("s") ? "'" : "'s"}` : word;
}

const isTitle = (word: string) => TITLES.has(word) || TITLES.has(word.replace(/('|(?<=ss)e)?s$/, ""));

/** Each noun that is usually gendered, and what it becomes where nothing around it says otherwise. */
export const NEUTRAL_NOUNS = new Map(
  [...NOUNS].flatMap(([word, noun]) => (isTitle(word) ? [] : [[word, written(noun)] as const])),
);

export const isGenderedNoun = (word: string): boolean => NOUNS.has(word);

export const namesPerson = (pieces: Piece[], at: number): boolean =>
  isPerson(wordAt(pieces, at)) || (NOUNS.has(wordAt(pieces, at)) && !isThing(pieces, at));

const VERBS = /^(sit|stand|walk|pose|play|look|smile|hold|ride|eat|jump|run|wear|wave|talk)s?$|ed$/;
const SEXES = setOf("male female");

/** "A female tennis player" loses a word. In "a female is playing" it is a noun, and "a male lion" is no person. */
export const sexAsAdjective: Rule = (pieces, at) => {
  if (!SEXES.has(wordAt(pieces, at))) return undefined;
  const count = wordAt(pieces, at + 1) === "and" && SEXES.has(wordAt(pieces, at + 2)) ? 3 : 1;
  const [next] = wordsAfter(pieces, at + count - 1, 1);
  if (endsPhrase(next) || isParticiple(next) || opensAnimal(pieces, at + count) || DETERMINERS.has(next))
    return undefined;
  const isVerb = VERBS.test(next) || (count === 1 && /(?<!tenni|s|sport)s$|ly$/.test(next));
  return isPerson(next) || NOUNS.has(next) || !isVerb ? dropping(count) : undefined;
};

const COMPOUNDS = mapOf(`baby+child>baby toddler+child>toddler infant+child>infant teenage+child>teenager
  teenaged+child>teenager teen+child>teenager adolescent+child>teenager child+child>child adult+person>adult
  teenage+person>teenager toddler+person>toddler fire+person>firefighter camera+person>photographer cow+child>rider
  first+fielder>fielder second+fielder>fielder third+fielder>fielder police+person>officer`);

/** Two words for one person, such as "baby boy". */
export const compound: Rule = (pieces, at) => {
  const noun = NOUNS.get(wordAt(pieces, at + 1));
  const neutral = noun && COMPOUNDS.get(`${wordAt(pieces, at)}+${noun.neutral}`);
  if (!neutral || isThing(pieces, at + 1)) return undefined;
  return becoming(written({ ...noun, neutral }), pieces[at], pieces[at + 1]);
};

const WASHROOMS = setOf("room bathroom restroom washroom toilet lavatory");
const SPORTS = setOf(`baseball basketball doubles football hockey lacrosse rugby singles soccer softball
  team tennis track volleyball`);
const SCOUTS = setOf("scout scouts friend friends");

/** A noun that only says who something is for: "a men's room", "a girls soccer team", "a boy scout". */
export const nounAsLabel: Rule = (pieces, at) => {
  const noun = NOUNS.get(wordAt(pieces, at));
  const next = wordAt(pieces, at + 1);
  if (!noun) return undefined;
  if (noun.plural && noun.neutral === "person" && next === "room") {
    return becoming("restroom", pieces[at], pieces[at + 1]);
  }
  const isLabel = noun.plural && (WASHROOMS.has(next) || SPORTS.has(next));
  const isRole = !noun.plural && !noun.possessive && (SCOUTS.has(next) || isRoleAt(pieces, at + 1));
  return isLabel || (isRole && /^(lady|woman|girl|boy|man|guy)$/.test(wordAt(pieces, at))) ? dropping(1) : undefined;
};

const ROLES = setOf(`skier surfer skateboarder snowboarder jockey athlete soldier chef doctor tennis soccer baseball
  volleyball softball basketball`);
const isRoleAt = (pieces: Piece[], at: number) =>
  ROLES.has(wordAt(pieces, at)) && wordsAfter(pieces, at - 1, 2).some(isPerson);

const FIGURES = setOf("snow spider bat super iron pac gingerbread lego wonder burning");
const NOT_PEOPLE = setOf("made bug bugs liberty hole nature");
const WESTERN_WEAR = setOf("hat hats boot boots gear outfit outfits costume costumes clothes attire style");

const NOT_AT_COURT = setOf("bed beds bedroom mattress chess chessboard pawn pawns card cards bee bees hive sign");

/** "A king size bed", "Martin Luther King", "dressed as a nun". */
function isOnlyNamedSo(pieces: Piece[], at: number): boolean {
  const [link, before, word, next] = wordsAfter(pieces, at - 3, 4);
  if (link === "as" || link === "like") return true;
  if (!isTitle(word)) return /^(costume|outfit|attire)s?$/.test(next) || opensAnimal(pieces, at + 1);
  const isCommonNoun =
    DETERMINERS.has(before) || ADJECTIVES.has(before) || (before === "and" && pieces[at - 2]?.gendered);
  const isVerb = isParticiple(next) || (VERBS.test(next) && !/^(sized|themed)$/.test(next));
  const isHead = word.endsWith("'s") || endsPhrase(next) || isVerb;
  return !isCommonNoun || !isHead || pieces.some((piece) => NOT_AT_COURT.has(piece.word));
}

/** Whether the noun is part of the name of something else: "a cowboy hat", "a snow man", "a mother duck". */
function isThing(pieces: Piece[], at: number): boolean {
  const [before, word, next] = wordsAfter(pieces, at - 2, 3);
  if (isTitle(word) || SINGULARS.get(word) === "monastic") return isOnlyNamedSo(pieces, at);
  if (word === "groom" || word === "grooms")
    return /^(each|itself|themselves|its|his|her|their|a|an|the)$/.test(next) || before === "to";
  if (/^(cow)?(boy|girl)$/.test(word) && (word.startsWith("cow") || before === "cow")) {
    return WESTERN_WEAR.has(next) || ["as", "like"].includes(wordAt(pieces, at - 2));
  }
  if (/^(m[ae]n|woman)$/.test(word) && FIGURES.has(before)) return true;
  if (/^(man|lady|mother)$/.test(word) && NOT_PEOPLE.has(next))
    return next !== "made" || !endsPhrase(wordAt(pieces, at + 2));
  if (!SEXES.has(word)) return SINGULARS.get(word) === "parent" && opensAnimal(pieces, at + 1);
  // "A male and a female lion" is two lions.
  const other = /^and (a )?(fe)?male /.exec(wordsAfter(pieces, at, 4).join(" "));
  return opensAnimal(pieces, at + (other ? other[0].split(" ").length : 1));
}

/** How many the words before a noun say there are, if they say. */
function countBefore(pieces: Piece[], at: number): number | undefined {
  let first = at - 1;
  while (ADJECTIVES.has(wordAt(pieces, first))) first--;
  const [before, word] = wordsAfter(pieces, first - 2, 2);
  if (word === "of" && /^(group|couple|pair|crowd|bunch|team)$/.test(before)) return Infinity;
  return /^(some|one|another|\d+)$/.test(word) ? undefined : COUNTS.get(word);
}

/** The model repeats its captions' slips. "A women" passes, but "a people" would not. */
export const noun: Rule = (pieces, at) => {
  const found = NOUNS.get(wordAt(pieces, at));
  if (!found || isThing(pieces, at)) return undefined;
  const count = countBefore(pieces, at);
  const next = wordAt(pieces, at + 1);
  const lacksApostrophe =
    count === 1 &&
    found.plural &&
    wordAt(pieces, at).endsWith("s") &&
    !isParticiple(next) &&
    !endsPhrase(next) &&
    !VERBS.test(next);
  const plural = count === undefined ? found.plural : count > 1;
  return becoming(written({ ...found, plural, possessive: found.possessive || lacksApostrophe }), pieces[at]);
};
