import { parentPort } from "node:worker_threads";
import { SHARED_DECODERS } from "../index.ts";
import { answering } from "./answer.ts";

const decoders = { ...SHARED_DECODERS, bmp: async () => (await import("../bmp-node.ts")).decodeBmp };
const answer = answering(decoders, (reply) => parentPort?.postMessage(reply));
parentPort?.on("message", answer);
