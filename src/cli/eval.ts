import path from "node:path";
import { planOf, requireSearch } from "../captioner/model.ts";
import type { People } from "../captioner/options.ts";
import type { Backend } from "../ops/backend.ts";
import type { CaptionedPhoto } from "../training/data/dataset.ts";
import { readAndReport, requirePhotos } from "../training/data/reporting.ts";
import { type Candidate, type Captioned, captionExamples } from "../training/evaluation/captions.ts";
import { gatePattern } from "../training/evaluation/gates.ts";
import { retrievalLines, retrievalOf } from "../training/evaluation/retrieval.ts";
import { trySearch, withJoint } from "../training/evaluation/search.ts";
import { cacheFeatures, type Example } from "../training/feature-cache.ts";
import { installEncoderOf, readDecoder, type StoredDecoder } from "../training/models.ts";
import { faultsOf } from "../training/scores/faults.ts";
import {
  type Intervals,
  type Scores,
  scoreCaptions,
  scoreDifference,
  scoreIntervals,
} from "../training/scores/scores.ts";
import { replaceFile } from "../weights/folder-node.ts";
import { withBackend } from "./backend.ts";
import { prepareToWrite } from "./destination.ts";
import { terminal } from "./terminal.ts";

interface Options {
  model: string;
  data: string;
  split: "train" | "val" | "test" | "all";
  beam: number;
  people: People;
  results?: string;
  against?: string;
  retrieval?: boolean;
  search?: boolean;
}

async function tryOn(
  { manifest, weights }: StoredDecoder,
  photos: CaptionedPhoto[],
  options: Options,
  backend: Backend,
) {
  const encoder = await installEncoderOf(manifest.encoder, terminal);
  const examples = requirePhotos(
    await cacheFeatures(photos, "scoring", encoder, backend, terminal),
    options.data,
    options.split,
  );
  const { beam, people } = options;
  const candidate = { plan: planOf(manifest), weights, vocabulary: manifest.vocabulary, doubt: manifest.doubt };
  return { candidate, examples, captioned: await captionExamples(candidate, examples, backend, { beam, people }) };
}

function printScores(heading: string, scoreOf: (metric: keyof Scores) => number, intervals: Intervals): void {
  console.log(`${heading}, with 95% bootstrap intervals`);
  for (const [metric, [low, high]] of Object.entries(intervals)) {
    const score = scoreOf(metric as keyof Scores).toFixed(1);
    console.log(`${metric.padEnd(8)} ${score.padStart(5)}  (${low.toFixed(1)} to ${high.toFixed(1)})`);
  }
}

function printGates(captioned: Captioned[]): void {
  const pattern = gatePattern(captioned.map(({ beam }) => beam.words));
  // A kind with no word, as in another language than English, has no mean.
  const means = Object.entries(pattern).filter(([, mean]) => !Number.isNaN(mean));
  console.log(`Mean global gate: ${means.map(([kind, mean]) => `${kind} words ${mean.toFixed(3)}`).join(", ")}`);
}

function printFaults(captioned: Captioned[]): void {
  const { broken, inventing } = faultsOf(captioned);
  const unsure = (100 * captioned.filter((caption) => caption.unsure).length) / captioned.length;
  const shares = { broken, "naming an object that no reference does": inventing, "marked unsure": unsure };
  console.log(
    `Captions: ${Object.entries(shares)
      .map(([fault, share]) => `${share.toFixed(1)}% ${fault}`)
      .join(", ")}`,
  );
}

async function printRetrieval(candidate: Candidate, examples: Example[]): Promise<void> {
  const { startTensorFlow } = await import("../training/tensorflow.ts");
  const { logLikelihoods } = await import("../training/evaluation/likelihoods.ts");
  await startTensorFlow(terminal);
  const sentences = examples.flatMap(({ captions }) => captions);
  const owners = examples.flatMap(({ captions }, photo) => captions.map(() => photo));
  const retrieval = retrievalOf(await logLikelihoods(candidate, sentences, examples, terminal), owners);
  console.log(retrievalLines(retrieval).join("\n"));
}

async function printSearch(model: StoredDecoder, examples: Example[], backend: Backend): Promise<void> {
  await withJoint(model, await model.loadSearchWeights(), backend, async (joint) => {
    const { byEmbedding, reranked } = await trySearch(joint, examples);
    console.log(["Search, by the joint embedding alone", ...retrievalLines(byEmbedding)].join("\n"));
    console.log(["Search, reranked by likelihood", ...retrievalLines(await reranked(terminal))].join("\n"));
  });
}

export async function evaluate(options: Options): Promise<void> {
  const { data, split, against } = options;
  const model = await readDecoder(options.model);
  if (options.search) requireSearch(model.manifest);
  const rival = against === undefined ? undefined : await readDecoder(against);
  const dataset = await readAndReport(data, terminal);
  const listed = split === "all" ? [...dataset.train, ...dataset.val, ...dataset.test] : dataset[split];
  const photos = requirePhotos(listed, data, split, " Choose another --split, or all.");
  const file = options.results || `${path.basename(path.resolve(options.model))}-${split}-results.json`;
  await prepareToWrite(file);

  await withBackend(async (backend) => {
    const { candidate, examples, captioned } = await tryOn(model, photos, options, backend);
    const scores = scoreCaptions(captioned);
    const heading = `${model.manifest.title} on ${examples.length} photos (${split})`;
    printScores(heading, (metric) => scores[metric], scoreIntervals(captioned));
    if (candidate.plan.settings.global === "gated") printGates(captioned);
    printFaults(captioned);

    const results = captioned.map(({ example, candidate }) => ({ image_id: example.id, caption: candidate }));
    await replaceFile(file, `${JSON.stringify(results)}\n`);
    terminal.note(`Wrote ${file}.`);

    if (rival) {
      const others = (await tryOn(rival, photos, options, backend)).captioned;
      const subtracted = scoreCaptions(others);
      printScores(
        `Minus ${against}`,
        (metric) => scores[metric] - subtracted[metric],
        scoreDifference(captioned, others),
      );
    }
    if (options.search) await printSearch(model, examples, backend);
    if (options.retrieval) await printRetrieval(candidate, examples);
  });
}
