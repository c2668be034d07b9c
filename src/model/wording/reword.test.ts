import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isEnglish } from "./english.ts";
import { reword } from "./reword.ts";
import { isHarmless, isWithheld } from "./withheld.ts";

const reworded = (text, neutral = true) =>
  reword(text.split(" "), { neutral })
    .map(({ word }) => word)
    .join(" ");
const table = (rows) =>
  rows
    .trim()
    .split("\n")
    .map((row) => row.split("|").map((cell) => cell.trim()));

test.each(
  table(`
  a man riding his bike | a person riding their bike
  an older woman and two boys | an older person and two children
  a little girl brushing her teeth | a little child brushing their teeth
  a man and a woman are dancing | two people are dancing
  there is a man and a woman on a bench | there are two people on a bench
  there is a man on a bench | there is a person on a bench
  a young man and woman is posing | two young people are posing
  two men and a woman at a table | three people at a table
  a group of men and women | a group of people
  a man and several women | several people
  the bride and groom cut a cake | the newlyweds cut a cake
  a boy and a girl | two children
  a man woman and child | two people and child
  two people a man and a woman sit | two people sit
  an old man and a young woman | an old person and a young person
  a man and a woman in a red dress | a person and another person in a red dress
  a man talking to a woman | a person talking to another person
  a mother and son | a parent and child
  a man and his wife | a person and their partner
  a woman with a dog behind her | a person with a dog behind them
  a man hands her a cup | a person hands them a cup
  a lady taking a picture of herself | a person taking a picture of themselves
  a guy smiles as he sits and watches | a person smiles as they sit and watch
  a girl laughs while she is swinging | a child laughs while they are swinging
  a skier falls as he slowly tries to turn | a skier falls as they slowly try to turn
  a child on his or her bed | a child on their bed
  a female tennis player | a tennis player
  a male athlete | an athlete
  male and female surfers | surfers
  a young male sits on a bench | a young person sits on a bench
  a policeman and a businessman | an officer and a businessperson
  a baby boy and a teenage girl | a baby and a teenager
  a women in a mans hat | a person in a person's hat
  a older man by a smiling groom | an older person by a smiling newlywed
  two man standing | two people standing
  a men's room with a sink | a restroom with a sink
  a girls soccer team | a soccer team
  a boys hand | a child's hand
  a cowboy in a cowboy hat | a rider in a cowboy hat
  a dog with a ball in his mouth as he runs | a dog with a ball in its mouth as it runs
  a man holding a dog in his arms | a person holding a dog in their arms
  a horse with a man on his back | a horse with a person on its back
  a boy and a dog with a stick in his mouth | a child and a dog with a stick in its mouth
  a hot dog in her hand | a hot dog in their hand
  a mother elephant and her baby | a mother elephant and its baby
  a man smiles as he skies down a hill | a person smiles as they ski down a hill
  a gorilla scratching his head as he sits | a gorilla scratching its head as it sits
  a lemur carrying her baby in her arms | a lemur carrying its baby in its arms
  an otter holding a baby in her hands | an otter holding a baby in its hands
  a baby orangutan on his mother's back | a baby orangutan on its parent's back
  a mother polar bear and her cubs | a mother polar bear and its cubs
  a woman feeding a moose with snow on his antlers | a person feeding a moose with snow on its antlers
  a man with a lemur on his shoulder | a person with a lemur on their shoulder
  a dog licks a baby on his hand | a dog licks a baby on their hand
  a boy with a fish in his mouth | a child with a fish in their mouth
  a man with a baseball bat behind his head | a person with a baseball bat behind their head
  a man bats as his team watches | a person bats as their team watches
  a slugger at bat for his team | a slugger at bat for their team
  a statue of a king on his horse | a statue of a monarch on their horse
  the king and queen wave | the monarchs wave
  a prince walks with a princess | a royal walks with another royal
  a nun and a monk are talking | two monastics are talking
  a dog on a large queen bed with his toy | a dog on a large queen bed with its toy
  a girl dressed as a nun | a child dressed as a nun
  a black man fish in a lake | a person fish in a lake
  a black man in black | a person in black
  a very pretty girl by a very big man | a child by a person
  a tattooed white man with black and white people | a tattooed person with people
  two brightly colored skiers | two skiers
  a little man on a sign | a person on a sign
  a man and woman poses | two people pose
  two women tourists | two tourists
  a women cooks food | a person cooks food
  a boys parents watch | a child's parents watch
  a cowboy in leather chaps | a rider in leather chaps
  a man standing by his bride | a person standing by their partner
  a picture of him self | a picture of themselves
  a woman with her rolling bag | a person with their rolling bag
  a photo of her holding flowers | a photo of them holding flowers
  a umbrella in a airport by an tiled wall | an umbrella in an airport by a tiled wall
  the fellow in a hat waves to two fellows | the person in a hat waves to two people
  a young fellow surfs as fellow cowboys watch | a young person surfs as fellow riders watch
  a black fellow has a kite | a person has a kite
  a pretty older lady | an older person`),
)("%s", (own, neutral) => expect(reworded(own)).toBe(neutral));

test.each([
  "a snow man by a man made lake",
  "a male lion and a lady bug",
  "a male and a female mountain gorilla",
  "a white king sized bed",
  "a king penguin and a monk seal",
  "a burger king in queens",
  "martin luther king by a statue",
  "a black king and a white queen on a chess board",
  "a pink princess cake",
  "two cats groom each other",
  "a surfer waves to a fellow surfer",
  "a speech to fellow partygoers",
  "a white pitcher and a black cowboy hat",
  "a black and white photo of a large family",
  "a person and a person",
  "a player in red and white people cheering",
  "an suv by an lcd and an mri",
  "a uniform a urinal a one way sign and an hour",
  "an led sign by an nypd car and a ups truck",
  "the letter a on a sign",
])("%s stays", (text) => expect(reworded(text)).toBe(text));

test("the model's own words keep gender, and still lose a guess at race or looks", () => {
  expect(reworded("a white man and a beautiful older woman", false)).toBe("a man and an older woman");
  expect(reworded("a man in a airport", false)).toBe("a man in a airport");
});

test("each word says which of the model's it stands for", () => {
  const pieces = reword("a man and a woman by a female skier".split(" "), { neutral: true });
  expect(pieces.map(({ from }) => from)).toEqual([[0, 2, 3], [1, 4], [5], [6], [8]]);
});

test("any string of words comes out no longer, not empty, and with no word used twice", async () => {
  const word = fc.constantFrom(
    ..."a an the two and or of man women boys girl male female his her she is black young room men's dog baby".split(
      " ",
    ),
  );
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 10 }), (words) => {
    const pieces = reword(words, { neutral: true });
    const sources = pieces.flatMap(({ from }) => from);
    expect(pieces.length).toBeGreaterThan(0);
    expect(pieces.every(({ word, from }) => word !== "" && from.length > 0)).toBe(true);
    expect(new Set(sources).size).toBe(sources.length);
    expect(pieces.filter(({ word }) => /^(man|women|boys|girl|his|her|she|men's)$/.test(word))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("other forms of withheld words are withheld, and words that only look like one are not", () => {
  expect(["orientals", "asian's", "fat", "half-naked"].filter(isWithheld)).toHaveLength(4);
  expect(["as", "grass", "bass", "father", "cockpit", "black"].filter(isWithheld)).toEqual([]);
});

test("a withheld word is harmless only before the name of a thing, and a slur never is", () => {
  const harmless = (text) => text.split(" ").filter(isHarmless);
  expect(harmless("chinese food and skinny jeans by an african elephant")).toEqual(["chinese", "skinny", "african"]);
  expect(harmless("a chinese man a skinny elephant oriental food jap food food chinese")).toEqual([]);
  expect(["an indian art student", "a mexican building a boat", "a chinese writing"].flatMap(harmless)).toEqual([]);
});

test("only an English vocabulary is taken for one", () => {
  expect(isEnglish(["a", "dog", "in", "the"])).toBe(true);
  expect(isEnglish(["en", "man", "och", "person", "i"])).toBe(false);
  expect(isEnglish(["un", "hombre", "a", "la"])).toBe(false);
});
