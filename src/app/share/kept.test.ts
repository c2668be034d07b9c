import { readdir, readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { revisionOf } from "../../captioner/manifest.ts";
import { SAMPLES } from "../sources/samples.ts";
import { KEPT_FOLDER, keeping, keptFile, unpackKept } from "./kept.ts";
import { readLink } from "./link.ts";
import { captionOf } from "./shown-caption.ts";

const SHIPPED = ["everyday", "flickr8k", "resnet50", "m-rnn"];
const json = async (file) => JSON.parse(await readFile(file, "utf8"));
/** Those with `shown` were made by a released page, which showed these figures for them. */
const LINKS = await json(new URL("fixtures/short-links.json", import.meta.url));
const keptFor = async ({ model, revision }) => unpackKept(await readFile(`public/${keptFile(model, revision)}`));

test.each(SHIPPED)("today's revision of %s is kept; if not, run `npm run keep-samples`", async (model) => {
  const revision = revisionOf(await json(`public/models/${model}/manifest.json`));
  expect(Object.keys(await keptFor({ model, revision }))).toEqual(expect.arrayContaining(SAMPLES.map(({ id }) => id)));
});

test("every kept revision has a link here, which would miss it", async () => {
  const linked = LINKS.map(({ fragment }) => readLink(fragment)).map(({ model, revision }) =>
    keptFile(model, revision),
  );
  const files = (await readdir(`public/${KEPT_FOLDER}`)).map((name) => `${KEPT_FOLDER}/${name}`);
  expect(new Set(linked)).toEqual(new Set(files));
});

test.each(LINKS)("a short link opens whole: $fragment", async ({ fragment, text, shown }) => {
  const link = readLink(fragment);
  const { beams, grid } = captionOf(link, (await keptFor(link))[link.photo]);
  const [{ words, ...beam }] = beams;
  expect(beam).toEqual({ text, score: expect.any(Number), logProbability: expect.any(Number) });
  expect(grid === undefined).toBe(link.model === "m-rnn");
  for (const [at, { probability, gate, attention }] of words.entries()) {
    expect(probability).toBeGreaterThan(0);
    if (grid) expect(attention).toHaveLength(grid[0] * grid[1]);
    if (!shown) continue;
    expect(probability).toBeCloseTo(shown.probabilities[at], 1);
    expect(gate).toBeCloseTo(shown.gates[at], 1);
    expect(attention[shown.peaks[at]] / Math.max(...attention)).toBeGreaterThan(0.8);
  }
});

test("keeping more captions changes and loses none", () => {
  const beams = (score, ...texts) => ({ beams: texts.map((text) => ({ text, score })) });
  const kept = keeping({ dog: beams(1, "A.", "B."), lake: beams(1, "C.") }, { dog: beams(2, "B.", "D.", "D.") });
  expect(kept).toEqual({
    dog: { beams: [...beams(1, "A.", "B.").beams, ...beams(2, "D.").beams] },
    lake: beams(1, "C."),
  });
});
