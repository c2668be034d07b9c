// The gendered words, and what each becomes where nothing around it says otherwise.

import { mapOf, pluralOf } from "./english.ts";

const SINGULARS =
  mapOf(`man>person woman>person lady>person guy>person gentleman>person dude>person gal>person lass>person bloke>person
  gent>person fella>person fellow>person male>person female>person boy>child girl>child lad>child son>child daughter>child schoolboy>student schoolgirl>student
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
  nun>monastic monk>monastic milkman>courier doorman>attendant craftsman>artisan craftswoman>artisan heroine>hero
  lineman>player frontman>singer chairman>leader chairwoman>leader`);
/** In captions these are more often a bed, a costume or a chess piece than a person. */
const TITLES = mapOf("king>monarch queen>monarch prince>royal princess>royal");

export interface Noun {
  /** The neutral singular. */
  neutral: string;
  plural: boolean;
  possessive: boolean;
  isTitle: boolean;
}

/** By each of its spellings. */
export const GENDERED_NOUNS = new Map<string, Noun>();
for (const [singular, neutral] of [...SINGULARS, ...TITLES]) {
  for (const word of [singular, pluralOf(singular)]) {
    const noun = { neutral, plural: word !== singular, possessive: false, isTitle: TITLES.has(singular) };
    GENDERED_NOUNS.set(word, noun).set(`${word}'s`, { ...noun, possessive: true });
    // People often leave out the apostrophe of "man's" and "women's".
    if (/m[ae]n$/.test(word)) GENDERED_NOUNS.set(`${word}s`, { ...noun, possessive: true });
  }
}

export function neutralSpelling({ neutral, plural, possessive }: Noun): string {
  const word = plural ? pluralOf(neutral) : neutral;
  return possessive ? `${word}${word.endsWith("s") ? "'" : "'s"}` : word;
}

export const NEUTRAL_PRONOUNS = mapOf(`he>they she>they he's>they're she's>they're him>them his>their her>their
  hers>theirs himself>themselves herself>themselves`);

export const isGendered = (word: string): boolean => GENDERED_NOUNS.has(word) || NEUTRAL_PRONOUNS.has(word);

export const isSex = (word: string): boolean => word === "male" || word === "female";

/** What a word reads as in most neutral captions. */
export function usualReading(word: string): string {
  const noun = GENDERED_NOUNS.get(word);
  return noun && !noun.isTitle ? neutralSpelling(noun) : (NEUTRAL_PRONOUNS.get(word) ?? word);
}
