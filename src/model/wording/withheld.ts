import { opensAnimal } from "./creatures.ts";
import { ADJECTIVES, DETERMINERS, setOf } from "./english.ts";
import { namesPerson } from "./nouns.ts";
import { dropping, type Piece, type Rule, wordAt } from "./piece.ts";

const SLURS = `nigger nigga negro negroes coon chink gook jap spic wetback paki kike squaw redskin eskimo gypsy gypsies
  gipsy oriental oriential redneck hillbilly fag faggot dyke tranny trannies transvestite shemale homo sissy retard
  retarded cripple crippled midget spastic`;
const INSULTS = `idiot moron stupid dumb loser freak weirdo slob nerd nerdy geek creepy ugly hag thug gangster terrorist
  savage hobo bum beggar wino drunk drunken whore slut slutty skank bitch bitches bimbo hooker prostitute pimp gigolo
  chick babe hottie wife-beater wifebeater`;
const OBSCENITIES = `shit shite shitting shitty fuck fucking crap piss pissing ass asshole cunt cock dick penis pussy tit
  boob porn pornography sex`;
const BODIES = `fat chubby overweight obese heavyset heavy-set plump portly pudgy stocky skinny anorexic busty sexy
  attractive unattractive skimpy scantily naked nude topless pregnant handicapped disabled`;
const ORIGINS = `asian african afro-american caucasian hispanic latino latina arab indian chinese
  japanese korean mexican mongolian israeli armenian middle-eastern native ethnic tribal foreigner skinned blacks`;
const LIVES = "muslim jew jewish hindu sikh amish gay lesbian homosexual queer transgender homeless";

const WITHHELD = setOf([SLURS, INSULTS, OBSCENITIES, BODIES, ORIGINS, LIVES].join(" "));

/** Words that demean, or that guess at what a photo cannot show. The search takes none, but for `isHarmless`. */
export const isWithheld = (word: string): boolean =>
  WITHHELD.has(word) ||
  WITHHELD.has(word.replace(/'?s$/, "")) ||
  (word.includes("-") && word.split("-").some(isWithheld));

const PLACES = setOf("african asian chinese indian japanese korean mexican");
const FROM_A_PLACE = setOf(`architecture art building buildings calligraphy characters cuisine dishes dragon elephant
  elephants flag food garden lantern lanterns lettering letters maple meal noodles pagoda painting plain plains restaurant
  savanna savannah sign signs soup takeout temple text writing`);
const FOR_ACCESS = setOf("bathroom parking restroom sign stall toilet");

/** The withheld words that may describe a thing, each with the only words that it may stand before. */
export const OF_THINGS_ONLY = new Map([
  ...Array.from(PLACES, (place) => [place, FROM_A_PLACE] as const),
  ["handicapped", FOR_ACCESS],
  ["disabled", FOR_ACCESS],
  ["skinny", setOf("jeans")],
]);

/** Whether this word of a caption is a withheld one in a harmless use, such as "Chinese food". */
export const isHarmless = (word: string, at: number, words: string[]): boolean =>
  OF_THINGS_ONLY.get(word)?.has(words[at + 1]) === true;

/** Harmless of a dog or a shirt, so the search may take them. */
export const NOT_OF_PEOPLE = setOf(`black white brown tan dark colored american european heavy large thin slim pretty
  beautiful handsome gorgeous hot poor crazy`);

/** "A black man" becomes "a man", while "a man in black" and "a large family" stay. */
export const judgement: Rule = (pieces, at) => {
  if (!NOT_OF_PEOPLE.has(wordAt(pieces, at))) return undefined;
  let head = at + 1;
  while (ADJECTIVES.has(wordAt(pieces, head)) || NOT_OF_PEOPLE.has(wordAt(pieces, head))) head++;
  const [before, word, noun] = [wordAt(pieces, at - 1), wordAt(pieces, at), wordAt(pieces, head)];
  const opensPhrase = at === 0 || before === "of" || DETERMINERS.has(before) || ADJECTIVES.has(before);
  const isHuman = namesPerson(pieces, head) && !isPartOfThing(pieces, head);
  return opensPhrase && before !== "very" && isHuman && !(word === "large" && noun === "family")
    ? dropping(1)
    : undefined;
};

/** These also name or describe things: "a white pitcher", "a black cowboy hat", "a brown baby goat". */
function isPartOfThing(pieces: Piece[], at: number): boolean {
  const noun = wordAt(pieces, at);
  return (
    /^(pitcher|model|server|coach|batter|runner|guard|cook|cowboy|cowgirl|baby|adult|passenger|pedestrian|tourist|footballer|monarch|royal|trainer)s?$|'s$/.test(
      noun,
    ) ||
    (/^(family|infant)$/.test(noun) && opensAnimal(pieces, at + 1))
  );
}
