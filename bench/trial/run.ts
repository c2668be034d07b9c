import { createCaptioner, createViewer } from "../../src/captioner/captioner.ts";
import { DEFAULT_MODEL, encoderFolder } from "../../src/captioner/manifest.ts";
import { loadModel, planOf } from "../../src/captioner/model.ts";
import { createWriter } from "../../src/captioner/writer.ts";
import { encoderNamed } from "../../src/model/encoders/index.ts";
import { encoding } from "../../src/model/encoding.ts";
import type { Backend } from "../../src/ops/backend.ts";
import { wasmBackend } from "../../src/ops/wasm/backend.ts";
import { isSoftware, webgpuBackend } from "../../src/ops/webgpu/backend.ts";
import type { Picture } from "../../src/photo/picture.ts";
import type { ModelFiles } from "../../src/weights/files.ts";
import { once } from "../once.ts";
import { onnxRun, type Peers } from "./onnx.ts";
import { encoderWeights, somePixels } from "./operands.ts";
import { type Run, race } from "./race.ts";
import { stockWasm, stockWebGpu } from "./stock.ts";
import type { BackendEngine, Counts, Entrant, Measurement, Trial, TrialResult } from "./trial.ts";

/** What differs between a browser and Node. */
export interface Surroundings {
  models(folder: string): ModelFiles;
  picture(photo: string): Promise<Picture>;
  peers: Peers;
  /** The address of a folder, which only a browser has. */
  stockBinaries?: string;
}

interface Device extends Omit<TrialResult, "outcomes"> {
  backends: Partial<Record<BackendEngine, () => Promise<Backend>>> & { ours(): Promise<Backend> };
  counters?: Counts;
}

async function cpu({ threads }: Trial, { stockBinaries }: Surroundings): Promise<Device> {
  const ours = await wasmBackend({ threads });
  if (ours.threads !== threads) throw new Error(`The CPU backend got ${ours.threads} of ${threads} threads.`);
  const backends = {
    ours: async () => ours,
    "ours-plain": once(() => wasmBackend({ threads, relaxed: false })),
    ...(stockBinaries && { stock: once(() => stockWasm(threads, stockBinaries)) }),
  };
  return { backends, relaxed: ours.relaxed };
}

async function webgpu(): Promise<Device> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("There is no WebGPU adapter.");
  const { vendor, architecture, device, description } = adapter.info;
  const name = [vendor, architecture, device, description].filter(Boolean).join(" ");
  const ours = await webgpuBackend(adapter);
  return {
    backends: { ours: async () => ours, stock: once(() => stockWebGpu(ours.tfjs)) },
    adapter: { name, software: isSoftware(adapter) },
    counters: ours.counters,
  };
}

export async function runTrial(trial: Trial, surroundings: Surroundings): Promise<TrialResult> {
  const { models, picture, peers } = surroundings;
  const { backends, counters, ...facts } = trial.backend === "cpu" ? await cpu(trial, surroundings) : await webgpu();
  const pictures = await Promise.all(trial.photos.map(picture));
  const defaultModel = once(() => loadModel(models(DEFAULT_MODEL), (encoder) => models(encoderFolder(encoder))));
  const features = once(async () => {
    const model = await defaultModel();
    const viewer = await createViewer(await backends.ours(), model.encoder, model.encoderWeights);
    return viewer.view(pictures[0]).finally(viewer.dispose);
  });

  async function prepare(entrant: Entrant, details: Partial<Measurement>): Promise<Run> {
    const { engine } = entrant;
    if (typeof engine === "object") return onnxRun(entrant.encoder, engine, trial, peers);
    const backend = await backends[engine]?.();
    if (!backend) throw new Error(`The engine "${engine}" does not run here.`);
    if (entrant.work === "encoder") {
      const encoder = encoderNamed(entrant.encoder);
      const program = await backend.compile(encoding(encoder, await encoderWeights(encoder, models)));
      const pixels = somePixels(3 * encoder.size ** 2);
      return () => program.run({ pixels });
    }
    const model = await defaultModel();
    if (entrant.work === "search") {
      const writer = await createWriter(
        backend,
        planOf(model.manifest),
        model.decoderWeights,
        model.manifest.vocabulary,
      );
      const seen = await features();
      return async () => {
        details.text = (await writer.write(seen)).beams[0].text;
      };
    }
    const captioner = await createCaptioner(model, backend);
    return async () => {
      if (counters) Object.assign(counters, { dispatches: 0, readbacks: 0 });
      for (const each of pictures) await captioner.caption(each);
      details.counts = counters && { ...counters };
    };
  }

  const details = trial.entrants.map(() => ({}));
  const runs: Run[] = [];
  for (const [at, entrant] of trial.entrants.entries()) {
    // An entrant that cannot start fails its first run, and the others carry on.
    runs.push(await prepare(entrant, details[at]).catch((error) => () => Promise.reject(error)));
  }
  const outcomes = (await race(runs, trial.budgetMs)).map((timing, at) =>
    timing instanceof Error ? { failure: timing.message } : { ...timing, ...details[at] },
  );
  return { outcomes, ...facts };
}
