// Runs the trial that its parent sends. The arguments are the folders of the models and of the peers.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { withDawn } from "../../src/ops/webgpu/dawn-node.ts";
import { decodePhoto } from "../../src/photo/decode-node.ts";
import { folderFiles } from "../../src/weights/folder-node.ts";
import { runTrial } from "./run.ts";
import type { Trial } from "./trial.ts";

/** Unlike a browser, Dawn takes a view of shared memory but not the memory itself, which is what JSEP gives it. */
function acceptSharedMemory() {
  const { writeBuffer } = GPUQueue.prototype;
  GPUQueue.prototype.writeBuffer = function (buffer, at, data, ...range) {
    // A view of bytes takes the same offset and size.
    const view = data instanceof SharedArrayBuffer ? new Uint8Array(data) : data;
    return writeBuffer.call(this, buffer, at, view as BufferSource, ...range);
  };
}

const [modelsFolder, peersFolder] = process.argv.slice(2);
const [trial] = (await once(process, "message")) as [Trial];
const models = (folder: string) => folderFiles(path.join(modelsFolder, folder));
const peers = {
  address: pathToFileURL(peersFolder + path.sep).href,
  read: (file: string) => readFile(path.join(peersFolder, file)),
};
const run = () => runTrial(trial, { models, picture: decodePhoto, peers });
const onDawn = () => {
  acceptSharedMemory();
  return run();
};
const reply = await (trial.backend === "cpu" ? run() : withDawn(onDawn)).catch(({ message }: Error) => message);
process.send?.(reply);
