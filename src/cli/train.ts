import path from "node:path";
import type { Command } from "commander";
import { ENCODERS_FOLDER, type EncoderManifest, ModelManifest } from "../captioner/manifest.ts";
import { encoderNamed } from "../model/encoders/index.ts";
import { UNTRAINED_TITLE } from "../training/conversion/trained.ts";
import { installedModels, readDecoder, type StoredDecoder } from "../training/models.ts";
import { modelsFolder } from "../training/places.ts";
import { fineTuning, PRESETS, type Preset, withEncoder } from "../training/presets.ts";
import { train } from "../training/train.ts";
import { MANIFEST_FILE, readManifest } from "../weights/files.ts";
import { folderFiles, hasManifest } from "../weights/folder-node.ts";
import { withBackend } from "./backend.ts";
import { prepareToWrite } from "./destination.ts";
import { terminal } from "./terminal.ts";

interface Options {
  data: string[];
  unsure?: string[];
  preset: string;
  encoder?: string;
  encoderWeights?: string;
  from?: string;
  name?: string;
  out?: string;
  overwrite?: boolean;
  description?: string;
  language?: string;
  epochs?: number;
  selfCritical: number;
  selfCriticalRate: number;
  searchSteps?: number;
  searchOnly?: boolean;
  hidden?: number;
  learningRate?: number;
  dropout: number;
  placeDropout: number;
  seed: number;
}

function presetOf(options: Options, from?: StoredDecoder): Preset {
  const named = PRESETS[options.preset];
  const preset = from ? fineTuning(from.manifest) : withEncoder(named, encoderNamed(options.encoder ?? named.encoder));
  const { hidden = preset.settings.hidden, learningRate = preset.learningRate } = options;
  return { ...preset, learningRate, settings: { ...preset.settings, hidden } };
}

function defaultName({ from, preset }: Options, { encoder, title }: EncoderManifest): string {
  if (from) return `${path.basename(path.resolve(from))}-tuned`;
  if (title === UNTRAINED_TITLE) return `untrained-${preset}`;
  return preset === "paper" ? encoder.name : `${encoder.name}-${preset}`;
}

async function claim(folder: string, { out, overwrite }: Options, command: Command): Promise<string> {
  // In an installed package, the user's model would hide a shipped one of its name.
  const taken = out ? folder : ((await installedModels()).get(path.basename(folder)) ?? folder);
  if (hasManifest(taken)) {
    const isModel = await readManifest(folderFiles(taken), ModelManifest).catch(() => false);
    const advice = "Choose another --name or --out";
    if (!isModel) command.error(`error: ${taken} holds a ${MANIFEST_FILE} that is not a model's. ${advice}.`);
    if (!overwrite) command.error(`error: ${taken} already holds a model. ${advice}, or pass --overwrite.`);
  }
  await prepareToWrite(path.join(folder, MANIFEST_FILE));
  return folder;
}

export async function trainCommand(options: Options, command: Command): Promise<void> {
  const { name, out } = options;
  if (name !== undefined && (!/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(name) || name === ENCODERS_FOLDER)) {
    command.error(
      `error: --name takes letters, digits, ".", "_" and "-", and cannot be "${ENCODERS_FOLDER}". For a path, use --out.`,
    );
  }
  if (options.epochs === 0 && options.from === undefined) command.error("error: --epochs 0 needs --from.");
  if (options.searchOnly && options.from === undefined) command.error("error: --search-only needs --from.");
  const from = options.from === undefined ? undefined : await readDecoder(options.from);
  const preset = presetOf(options, from);
  if (options.placeDropout > 0 && preset.settings.attention === "printed") {
    command.error(
      "error: --place-dropout cannot be used with the printed attention, which has a weight for each place.",
    );
  }
  const destination = (encoder: EncoderManifest) =>
    claim(out ? path.resolve(out) : path.join(modelsFolder(), name ?? defaultName(options, encoder)), options, command);

  const job = {
    ...options,
    preset,
    from,
    destination,
    selfCriticalSteps: options.selfCritical,
  };
  const folder = await withBackend((backend) => train(job, backend, terminal));
  terminal.note(
    `Wrote ${folder}. Try it with: npx trigate caption PHOTO --model "${out ? folder : path.basename(folder)}"`,
  );
}
