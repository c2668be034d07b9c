import { expect, test } from "vitest";
import { faultsOf, invents, isBroken } from "./faults.ts";

test.each([
  ["a dog runs on the beach", false],
  ["a man in a suit and a woman in a dress", false],
  ["a cat and a cat toy on a bed", false],
  ["a dog sitting on a", true],
  ["a plate of food with", true],
  ["a bathroom with a sink and a sink", true],
  ["a bathroom with a toilet and a toilet in it", true],
  ["a plate of rice and rice on a table", true],
  ["a red red bus", true],
  ["a man in a suit and a man in a hat", true],
])("%s: broken is %s", (caption, broken) => expect(isBroken(caption.split(" "))).toBe(broken));

test.each([
  ["A woman with a puppy.", "Two people walk their dogs.", false],
  ["A dog on a plate.", "A hot dog on a plate.", true],
  ["A bear on a bed.", "A teddy bear on a bed.", true],
  ["Sheep in a field.", "Bales of hay under blue skies.", true],
  ["Blue skies over a field.", "Bales of hay.", false],
])("%s against %s: invents is %s", (candidate, reference, expected) =>
  expect(invents({ candidate, references: [reference] })).toBe(expected),
);

test("faults are percentages of the captions", () => {
  const judged = ["A cat.", "A cat on a", "A dog.", "A dog."].map((candidate) => ({
    candidate,
    references: ["A cat."],
  }));
  expect(faultsOf(judged)).toEqual({ broken: 25, inventing: 50 });
});
