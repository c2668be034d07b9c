import type { Timing } from "./race.ts";

/** What runs a network that is written against our operations. */
export type BackendEngine = "ours" | "ours-plain" | "stock";

export interface OnnxEngine {
  /** onnxruntime-web, its older JSEP build for WebGPU, or onnxruntime-node. */
  build: "web" | "jsep" | "node";
  precision: "int8" | "float16" | "float32";
}

export type Engine = BackendEngine | OnnxEngine;

/** One thing to time. A search or a caption is the default model's. */
export interface Entrant {
  engine: Engine;
  work: "encoder" | "search" | "caption";
  encoder: string;
}

/** Entrants that are timed side by side, in a fresh worker or process. */
export interface Trial {
  backend: "cpu" | "webgpu";
  threads: number;
  entrants: Entrant[];
  /** Addresses or paths. A run of `caption` takes them all; a search is for the first. */
  photos: string[];
  budgetMs: number;
}

export interface Counts {
  dispatches: number;
  readbacks: number;
}

export interface Measurement extends Timing {
  /** Of one run on our WebGPU backend. */
  counts?: Counts;
  /** What a search found. A longer caption is more work. */
  text?: string;
}

export type Outcome = Measurement | { failure: string };

export interface TrialResult {
  /** In the entrants' order. */
  outcomes: Outcome[];
  adapter?: { name: string; software: boolean };
  /** What our CPU backend got. */
  relaxed?: boolean;
}
