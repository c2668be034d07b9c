import { dinov2Small } from "../src/model/encoders/dinov2.ts";
import { ENCODERS } from "../src/model/encoders/index.ts";
import type { Engine, Entrant, OnnxEngine, Trial } from "./trial/trial.ts";

export interface Place extends Pick<Trial, "backend" | "threads"> {
  host: "Chromium" | "Node";
}

export interface Peer {
  name: string;
  /** Their times are added. */
  parts: Part[];
}

export interface Part extends Entrant {
  /** In place of the row's. */
  threads?: number;
}

export interface Row {
  work: string;
  place: Place;
  ours: Entrant;
  /** The fastest counts. */
  peers: Peer[];
  target?: number;
  softwareTarget?: number;
}

const STOCK = "stock TensorFlow.js";

const entrant = (engine: Engine, work: Entrant["work"], encoder = dinov2Small.name) => ({ engine, work, encoder });

const ONNX_NAMES: Record<OnnxEngine["build"], string> = {
  web: "onnxruntime-web",
  jsep: "onnxruntime-web (JSEP)",
  node: "onnxruntime-node",
};

const onnx = (precision: OnnxEngine["precision"], encoder: string, build: OnnxEngine["build"] = "web"): Peer => ({
  name: `${ONNX_NAMES[build]}, ${precision}`,
  parts: [entrant({ build, precision }, "encoder", encoder)],
});

const STOCK_SEARCH: Peer = { name: STOCK, parts: [entrant("stock", "search")] };
/** A search's products are so small that its threads can cost more than they give. */
const LONE_STOCK_SEARCH: Peer = { name: `${STOCK}, 1 thread`, parts: [{ ...entrant("stock", "search"), threads: 1 }] };
const VIT: Peer = { ...onnx("int8", "vit-base"), name: "ViT-base encoder alone, onnxruntime-web, int8" };

function cpuRows(place: Place, engine: Engine): Row[] {
  const encoders = ENCODERS.map(({ name, title }) => ({
    work: `${title} encoder`,
    ours: entrant(engine, "encoder", name),
    peers: name === dinov2Small.name ? [onnx("int8", name)] : [onnx("int8", name), onnx("float32", name)],
    target: 2,
  }));
  const stockSearches = place.threads > 1 ? [STOCK_SEARCH, LONE_STOCK_SEARCH] : [STOCK_SEARCH];
  return [
    ...encoders,
    { work: "whole caption", ours: entrant(engine, "caption"), peers: [VIT], target: 4 },
    { work: "beam search", ours: entrant(engine, "search"), peers: stockSearches, target: 10 },
  ].map((row) => ({ ...row, place }));
}

function webgpuRows(place: Place): Row[] {
  const builds: OnnxEngine["build"][] = place.host === "Node" ? ["web", "jsep", "node"] : ["web", "jsep"];
  const encoders = ENCODERS.map(({ name, title }) => ({
    work: `${title} encoder`,
    ours: entrant("ours", "encoder", name),
    peers: [
      ...builds.flatMap((build) => [onnx("float32", name, build), onnx("float16", name, build)]),
      { name: STOCK, parts: [entrant("stock", "encoder", name)] },
    ],
    target: 2,
    softwareTarget: 4,
  }));
  // A caption is these two, one after the other, and on a software adapter they are too slow to time twice.
  const stockCaption = {
    name: `${STOCK}, encoder + search`,
    parts: [entrant("stock", "encoder"), ...STOCK_SEARCH.parts],
  };
  return [
    ...encoders,
    { work: "whole caption", ours: entrant("ours", "caption"), peers: [stockCaption], target: 4 },
    { work: "beam search", ours: entrant("ours", "search"), peers: [STOCK_SEARCH], target: 10 },
  ].map((row) => ({ ...row, place }));
}

const untargeted = (row: Row): Row => ({ ...row, target: undefined });

/** Every row that times a network. The targets are for the form that a visitor gets by default. */
export function networkRows(threads: number): Row[] {
  const isolated: Place = { host: "Chromium", backend: "cpu", threads };
  return [
    ...cpuRows(isolated, "ours"),
    ...cpuRows(isolated, "ours-plain").map(untargeted),
    ...(threads > 1 ? cpuRows({ ...isolated, threads: 1 }, "ours").map(untargeted) : []),
    ...cpuRows({ ...isolated, host: "Node" }, "ours").map((row) => ({ ...untargeted(row), peers: [] })),
    ...webgpuRows({ ...isolated, backend: "webgpu" }),
    ...webgpuRows({ host: "Node", backend: "webgpu", threads }),
  ];
}

export const threadsText = (threads: number): string => (threads === 1 ? "1 thread" : `${threads} threads`);

export function titleOf({ work, place: { host, backend, threads }, ours }: Row): string {
  const details = [host, backend === "cpu" && threadsText(threads), ours.engine === "ours-plain" && "plain SIMD"];
  return [work, ...details.filter(Boolean)].join(", ");
}
