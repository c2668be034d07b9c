import { somePixels } from "./operands.ts";
import type { Run } from "./race.ts";
import type { OnnxEngine, Trial } from "./trial.ts";

/** The little that is used of ONNX Runtime, which is no dependency. */
interface Runtime {
  env: {
    wasm: { numThreads: number };
    webgpu: { powerPreference: string; device: Promise<GPUDevice> };
    logLevel: string;
  };
  Tensor: {
    new (values: Float32Array, shape: number[]): object;
    fromGpuBuffer(buffer: GPUBuffer, options: { dataType: "float32"; dims: number[] }): object;
  };
  InferenceSession: { create(model: Uint8Array, options: object): Promise<Session> };
}

interface Port {
  name: string;
  shape: number[];
}

interface Session {
  inputMetadata: Port[];
  outputMetadata: Port[];
  run(inputs: object, outputs?: object): Promise<unknown>;
}

/** The peers' folder. */
export interface Peers {
  address: string;
  read(file: string): Promise<Uint8Array>;
}

export const ONNX_PACKAGES = { web: "node_modules/onnxruntime-web", node: "node_modules/onnxruntime-node" };

export const packageOf = ({ build }: OnnxEngine): string => ONNX_PACKAGES[build === "node" ? "node" : "web"];

export const onnxFile = (encoder: string, { precision }: OnnxEngine): string => `${encoder}.${precision}.onnx`;

const sizeOf = ({ shape }: Port) => shape.reduce((a, b) => a * b);

/** Graph capture replays a run's commands, as we do, but only between buffers that the caller keeps on the GPU. */
async function capturedRun({ env, Tensor }: Runtime, session: Session, pixels: Float32Array): Promise<Run> {
  const device = await env.webgpu.device;
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const onGpu = (port: Port) => {
    const buffer = device.createBuffer({ size: 4 * sizeOf(port), usage: STORAGE | COPY_SRC | COPY_DST });
    return {
      buffer,
      tensors: { [port.name]: Tensor.fromGpuBuffer(buffer, { dataType: "float32", dims: port.shape }) },
    };
  };
  const [input, output] = [onGpu(session.inputMetadata[0]), onGpu(session.outputMetadata[0])];
  const features = device.createBuffer({ size: output.buffer.size, usage: MAP_READ | COPY_DST });
  const run = async () => {
    device.queue.writeBuffer(input.buffer, 0, pixels as Float32Array<ArrayBuffer>);
    await session.run(input.tensors, output.tensors);
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(output.buffer, 0, features, 0, features.size);
    device.queue.submit([encoder.finish()]);
    await features.mapAsync(GPUMapMode.READ);
    features.getMappedRange().slice(0);
    features.unmap();
  };
  // JSEP ignores kernels that the device refuses, such as float16 ones without f16, and would be timed doing nothing.
  device.pushErrorScope("validation");
  await run();
  const refusal = await device.popErrorScope();
  if (refusal) throw new Error(`The device refused its work: ${refusal.message.split("\n")[0]}`);
  return run;
}

/** A run, like ours, ends with the features in main memory. */
export async function onnxRun(
  encoder: string,
  engine: OnnxEngine,
  { backend, threads }: Trial,
  peers: Peers,
): Promise<Run> {
  const provider = backend === "cpu" ? "wasm" : "webgpu";
  const script = { web: `ort.${provider}.min.mjs`, jsep: "ort.min.mjs", node: "index.js" }[engine.build];
  const address = `${peers.address}${packageOf(engine)}/dist/${script}`;
  const runtime: Runtime = (await import(/* @vite-ignore */ address)).default;
  // On WebGPU its threads have nothing to do.
  runtime.env.wasm.numThreads = backend === "cpu" ? threads : 1;
  runtime.env.webgpu.powerPreference = "high-performance";
  runtime.env.logLevel = "error";
  // With graph capture, the newer build at times binds a buffer that it does not have.
  const captures = engine.build === "jsep";
  const session = await runtime.InferenceSession.create(await peers.read(onnxFile(encoder, engine)), {
    executionProviders: [provider],
    graphOptimizationLevel: "all",
    ...(captures && { enableGraphCapture: true, preferredOutputLocation: "gpu-buffer" }),
  });

  const [input] = session.inputMetadata;
  const pixels = somePixels(sizeOf(input));
  if (captures) return capturedRun(runtime, session, pixels);
  const inputs = { [input.name]: new runtime.Tensor(pixels, input.shape) };
  return () => session.run(inputs);
}
