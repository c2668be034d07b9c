import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { byTheEquations } from "../model/testing/equations.ts";
import { THREE_G, toy } from "../model/testing/toy.ts";
import { RESERVED_WORDS, START } from "../model/vocabulary.ts";
import { wasmBackend } from "../ops/wasm/backend.ts";
import { createWriter } from "./writer.ts";

const WORDS = "a and man woman person people two his their male black dog dog's fat".split(" ");
const backend = await wasmBackend({ threads: 1 });

/** A random model, which says every awkward thing sooner or later. */
async function writerOf(seed, { words = WORDS, doubt = {}, favours = {} } = {}) {
  const vocabulary = [...RESERVED_WORDS, ...words];
  const model = toy(THREE_G, seed, vocabulary.length);
  for (const [word, bias] of Object.entries(favours)) {
    model.weights.get("output.bias").values[vocabulary.indexOf(word)] = bias;
  }
  const writer = await createWriter(backend, model.plan, model.weights, vocabulary, doubt);
  const stepsOf = (own) =>
    byTheEquations(model.plan, model.weights, model.features, [
      START,
      ...own.map((word) => vocabulary.indexOf(word)),
    ]).map((step) => ({
      ...step,
      chanceOf: (...some) => some.reduce((sum, word) => sum + step.probabilities[vocabulary.indexOf(word)], 0),
    }));
  return { write: (options) => writer.write(model.features, options), stepsOf };
}

const wordsOf = (beam) => beam.words.map(({ word }) => word);

test("whatever is asked holds of every beam as the user reads it", async () => {
  const anyOptions = fc.record(
    {
      people: fc.constantFrom("neutral", "as-trained"),
      startWith: fc.constantFrom("A person", "Two people", "A man", "a", "Their dog"),
      never: fc.subarray(["person", "people", "two", "their", "dog", "and"], { maxLength: 2 }),
      mention: fc.subarray(["person", "woman", "their", "dog"], { maxLength: 2 }),
      minWords: fc.integer({ min: 1, max: 8 }),
      maxWords: fc.integer({ min: 8, max: 12 }),
      beam: fc.constantFrom(1, 3),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(anyOptions, fc.nat(), async (options, seed) => {
    const { startWith = "", never = [], mention = [], minWords = 1, maxWords = 20, beam = 3 } = options;
    const start = startWith.toLowerCase().split(" ").filter(Boolean);
    fc.pre(![...start, ...mention].some((word) => never.includes(word)));
    const { beams } = await (await writerOf(seed, { favours: { fat: 9 } })).write(options);
    expect(beams.length).toBeLessThanOrEqual(beam);
    for (const words of beams.map(wordsOf)) {
      expect(words.slice(0, start.length)).toEqual(start);
      expect(words).toEqual(expect.arrayContaining(mention));
      expect(words.filter((word) => [...never, "fat"].includes(word.replace("'s", "")))).toEqual([]);
      expect(words.length).toBeGreaterThanOrEqual(minWords);
      expect(words.length).toBeLessThanOrEqual(maxWords);
      const gendered = words.filter((word) => /^(man|woman|his)$/.test(word) && ![...start, ...mention].includes(word));
      if (options.people !== "as-trained") expect(gendered).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test("beams that read the same merge, and 'person' is as likely as all that it stands for", async () => {
  const { write, stepsOf } = await writerOf(1, { words: ["a", "and", "man", "woman", "person"] });
  const { beams } = await write({ startWith: "A person", maxWords: 2, detail: true });
  const [first, second] = stepsOf(["a"]);
  const ends = ["man", "woman", "person"].map(
    (word) => second.chanceOf(word) * stepsOf(["a", word])[2].chanceOf("<end>"),
  );
  expect(beams.map(({ text }) => text)).toEqual(["A person."]);
  expect(beams[0].logProbability).toBeCloseTo(Math.log(first.chanceOf("a") * (ends[0] + ends[1] + ends[2])), 3);
  expect(beams[0].words[1].probability).toBeCloseTo(second.chanceOf("man", "woman", "person"), 4);
  const rivals = ["a", "and"].map((word) => ({ word, probability: expect.closeTo(second.chanceOf(word), 4) }));
  expect(beams[0].words[1].runnersUp).toEqual(expect.arrayContaining(rivals));
  expect(beams[0].words[1].runnersUp).toHaveLength(2);
});

test("'people' has the attention and gate of the two words that it stands for", async () => {
  const { write, stepsOf } = await writerOf(3, { words: ["a", "and", "man"] });
  const { beams } = await write({ beam: 16, maxWords: 3, never: ["a"] });
  const [, people] = beams.find(({ text }) => text === "Two people.").words;
  const [one, , other] = stepsOf(["man", "and"]);
  expect(people.gate).toBeCloseTo((one.gate + other.gate) / 2, 4);
  expect(people.attention).toEqual(
    one.attention.map((weight, at) => expect.closeTo((weight + other.attention[at]) / 2, 4)),
  );
});

test("a withheld word is neither written nor a runner-up, however likely, unless the language is another", async () => {
  const { write } = await writerOf(1, { favours: { fat: 12 } });
  expect(JSON.stringify(await write({ people: "as-trained", detail: true }))).not.toContain("fat");
  const swedish = await writerOf(1, { words: ["en", "man", "fat"], favours: { fat: 12 } });
  expect((await swedish.write({ startWith: "en man", maxWords: 3 })).beams[0].text).toBe("En man fat.");
});

test("'Chinese' is written of food, and of nothing else, however likely", async () => {
  const words = ["a", "and", "man", "food", "chinese", "oriental"];
  const texts = [];
  for (let seed = 0; seed < 20; seed++) {
    const { write } = await writerOf(seed, { words, favours: { chinese: 3, food: 3, oriental: 9 } });
    const { beams } = await write({ beam: 16, minWords: 2, maxWords: 3, detail: true });
    expect(new Set(beams.map(({ text }) => text)).size).toBe(beams.length);
    expect(JSON.stringify(beams.flatMap(({ words }) => words.map(({ runnersUp }) => runnersUp)))).not.toMatch(
      /chin|ori/,
    );
    expect(JSON.stringify(await write({ beam: 16, maxWords: 3, never: ["Chinese"] }))).not.toMatch(/chinese/i);
    texts.push(...beams.map(({ text }) => text));
  }
  expect(texts).toContain("Chinese food.");
  expect(texts.filter((text) => /oriental|chinese(?! food)/i.test(text))).toEqual([]);

  const { write } = await writerOf(1, { words });
  expect((await write({ startWith: "Chinese food and" })).beams[0].text).toMatch(/^Chinese food and/);
  for (const options of [{ startWith: "a Chinese man" }, { startWith: "a Chinese" }, { mention: ["Chinese"] }]) {
    await expect(write(options)).rejects.toThrow(/only before the names of some things/);
  }
});

test("a model that can only think of someone's origin still gives a caption", async () => {
  const { write } = await writerOf(1, { words: ["a", "and", "man", "asian"], favours: { asian: 20 } });
  expect((await write()).beams[0].text).not.toMatch(/asian/i);
});

test("a neutral or steered caption that stutters gives way to a whole one, even from outside the beam", async () => {
  const { write } = await writerOf(1, { words: ["a", "and", "narrow", "street"], favours: { narrow: 6 } });
  expect((await write({ beam: 1, people: "as-trained" })).beams[0].text).toMatch(/narrow narrow/i);
  expect((await write({ beam: 1 })).beams[0].text).not.toMatch(/narrow narrow/i);
  for (const steering of [{ startWith: "a narrow" }, { mention: ["narrow"] }]) {
    for (const beam of [1, 3]) {
      const { beams } = await write({ ...steering, beam, minWords: 3, maxWords: 3 });
      expect(beams.length).toBeLessThanOrEqual(beam);
      for (const { text } of beams) expect(text).not.toMatch(/\b(\w+) \1\b/i);
    }
  }
  expect((await write({ startWith: "narrow narrow street" })).beams[0].text).toMatch(/^Narrow narrow street/);
});

test("an article that the user gave stays, even a wrong one", async () => {
  const { write } = await writerOf(1, { words: ["a", "and", "old", "dog"] });
  expect((await write({ startWith: "a old dog", maxWords: 3 })).beams[0].text).toBe("A old dog.");
});

test("a typed sentence is read as it is, with the words the model lacks marked", async () => {
  const { write, stepsOf } = await writerOf(2);
  const [beam] = (await write({ sentence: "A man, and his ZEBRA!", never: ["man"] })).beams;
  const own = ["a", "man", "and", "his", "<unknown>"];
  const steps = stepsOf(own);
  expect(beam.text).toBe("A man and his zebra.");
  expect(beam.words.map(({ unknown }) => unknown)).toEqual([undefined, undefined, undefined, undefined, true]);
  const expected = [...own, "<end>"].reduce((sum, word, at) => sum + Math.log(steps[at].chanceOf(word)), 0);
  expect(beam.logProbability).toBeCloseTo(expected, 3);
  expect((await write({ sentence: "dog ".repeat(50) })).beams[0].words).toHaveLength(50);
});

test("other words, lengths and gate values compile nothing", async () => {
  const { write } = await writerOf(1);
  // As wide as the search that follows a stutter, so that none does.
  const beam = 8;
  for (const options of [{}, { mention: ["dog"] }, { gate: 0 }]) await write({ ...options, beam });
  const compile = vi.spyOn(backend, "compile");
  for (const options of [{ startWith: "two" }, { never: ["a"], minWords: 4 }, { mention: ["two"] }, { gate: 1 }]) {
    await write({ ...options, beam });
  }
  expect(compile).not.toHaveBeenCalled();
});

test("forced words do not make a guess of a caption, nor hide one", async () => {
  const favours = { dog: 25 };
  const steered = { startWith: "two two two two", maxWords: 4 };
  const sure = await writerOf(1, { favours, doubt: { leastConfidence: 0.1 } });
  expect((await sure.write(steered)).unsure).toBeUndefined();
  const guessing = await writerOf(1, { doubt: { leastConfidence: 0.999 } });
  expect((await guessing.write(steered)).unsure).toBe("guess");
});

test.each([
  [{ mention: ["dgo's"] }, /does not know the word “dgo's”\. It knows “dog's”/],
  [{ never: ["womn"], startWith: "xylophone" }, /“xylophone”\. The model does not know the word “womn”/],
  [{ startWith: "a fat" }, /No caption uses the word “fat”/],
  [{ mention: ["a, dog", "two"] }, /at most 2 words/],
  [{ mention: ["dog's"], never: ["Dog"] }, /both have “dog's” and leave it out/],
  [{ minWords: 5, maxWords: 4 }, /at least 5 words and at most 4/],
  [{ startWith: "a dog", mention: ["two"], maxWords: 2 }, /are 3, and the caption can have at most 2/],
  [{ beam: 1.5 }, /whole number from 1 to 16/],
  [{ beam: 17 }, /whole number from 1 to 16/],
  [{ maxWords: 21 }, /whole number from 1 to 20/],
  [{ gate: 2 }, /from 0 to 1/],
  [{ never: "dog" }, /option never is not valid/],
  [{ sentence: "?!" }, /no words/],
  [{ sentence: "a ".repeat(51) }, /at most 50 words/],
])("%j is refused with the reason", async (options, message) => {
  await expect((await writerOf(1)).write(options)).rejects.toThrow(message);
});

test("a list or a text past its limit is refused", async () => {
  const { write } = await writerOf(1);
  await expect(write({ never: Array(501).fill("dog") })).rejects.toThrow("at most 500 words");
  for (const option of ["startWith", "sentence"]) {
    await expect(write({ [option]: "a".repeat(501) })).rejects.toThrow("at most 500 characters");
  }
});

test("a caption cut to length does not stop at a word like 'a'", async () => {
  const { write } = await writerOf(1, { favours: { a: 20, and: 19 } });
  for (const beam of (await write({ minWords: 3, maxWords: 3 })).beams) expect(beam.text).not.toMatch(/ (a|and)\.$/);
});
