import { isAnimal, isWild, opensAnimal } from "./creatures.ts";
import { endsPhrase, isParticiple, mapOf, pluralVerb, setOf } from "./english.ts";
import { namesPerson } from "./nouns.ts";
import { becoming, joined, type Piece, type Rule, wordAt, wordsAfter } from "./piece.ts";

export const NEUTRAL_PRONOUNS = mapOf(`he>they she>they he's>they're she's>they're him>them his>their her>their
  hers>theirs himself>themselves herself>themselves`);
const FOR_ANIMALS = mapOf("they>it they're>it's them>it their>its theirs>its themselves>itself");

const OF_ANIMALS = setOf(`paw paws tail owner owners fur collar leash snout muzzle beak wings trunk hind master rider
  antlers horns tusks claws flippers fins feathers mane whiskers pouch nest cub cubs calf`);
const OF_PEOPLE = setOf("hand hands arm arms lap shoulder shoulders finger fingers");
const OF_EITHER = setOf("mouth back head face tongue teeth nose neck ears legs");

const KIN = /^(baby|babies|infant|youngster|adult|parent|sibling|family)('?s)?$/;
/** Animals only as the subject. */
const OFTEN_A_THING = /^(bat|mouse|crane)s?$/;
const MAKES_A_THING = /^(hot|corn|chili|teddy|stuffed|toy|baseball|cricket|computer|wireless|construction)$/;

/** Who is named before a position, in order. A gorilla's baby is no person, though the baby beside a dog is. */
function castBefore(pieces: Piece[], at: number): ("person" | "animal")[] {
  const cast: ("person" | "animal")[] = [];
  let isInTheWild = false;
  for (const [index, { word }] of pieces.slice(0, at).entries()) {
    const before = wordAt(pieces, index - 1);
    if (namesPerson(pieces, index)) {
      const isAnimalsKin = KIN.test(word) && (isInTheWild || before === "its");
      const describesAnimal =
        (KIN.test(word) || /^(guard|clown|monarch)$/.test(word)) && opensAnimal(pieces, index + 1);
      if (!isAnimalsKin && !describesAnimal) cast.push("person");
    } else if (isAnimal(word) && !MAKES_A_THING.test(before) && !(index > 2 && OFTEN_A_THING.test(word))) {
      isInTheWild ||= cast.length === 0 && isWild(word);
      cast.push("animal");
    }
  }
  return cast;
}

/** Whether a pronoun stands for an animal. With a person there too, what it owns decides. */
function meansAnimal(pieces: Piece[], at: number, owns: boolean): boolean {
  const cast = castBefore(pieces, at);
  if (!cast.includes("animal")) return false;
  if (!owns || !cast.includes("person")) return cast[0] === "animal";
  const has = (parts: Set<string>) => wordsAfter(pieces, at, 2).some((word) => parts.has(word));
  if (has(OF_ANIMALS)) return !has(OF_PEOPLE);
  // In "a fish in his mouth" the animal is what the mouth holds.
  const isInTheMouth = wordAt(pieces, at - 1) !== "with" && isAnimal(wordAt(pieces, at - 2));
  return has(OF_EITHER) && (cast[0] === "animal" || (wordAt(pieces, at + 1) === "mouth" && !isInTheMouth));
}

function neutralForm(word: string, next: string): string | undefined {
  if (word === "her" && (endsPhrase(next) || isParticiple(next) || /^(his|her)$/.test(next))) return "them";
  return word === "his" && next === "" ? "theirs" : NEUTRAL_PRONOUNS.get(word);
}

export const pronoun: Rule = (pieces, at) => {
  const [word, next, third] = wordsAfter(pieces, at - 1, 3);
  const isDoubled = NEUTRAL_PRONOUNS.has(third) && (next === "or" || (word === "his" && next === "and"));
  const own = pieces.slice(at, at + (isDoubled ? 3 : 1));
  const neutral = neutralForm(word, wordAt(pieces, at + own.length));
  if (!neutral) return undefined;
  return becoming((meansAnimal(pieces, at, neutral === "their") && FOR_ANIMALS.get(neutral)) || neutral, ...own);
};

/** Whether this is a verb of a "they" that was singular: "they slowly walk", "they sit and read". */
function followsThey(pieces: Piece[], at: number): boolean {
  const verb = wordAt(pieces, at - 1) === "and" ? at - 2 : at;
  const subject = pieces[/ly$|^(just|also|still|then)$/.test(wordAt(pieces, verb - 1)) ? verb - 2 : verb - 1];
  return subject?.word === "they" && subject.gendered === true;
}

export const agreement: Rule = (pieces, at) =>
  followsThey(pieces, at) ? { count: 1, pieces: [joined(pluralVerb(wordAt(pieces, at)), [pieces[at]])] } : undefined;
