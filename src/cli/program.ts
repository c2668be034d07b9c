import { Command, Option } from "commander";
import { WRITE_AS } from "../album/choices.ts";
import { ENCODERS } from "../model/encoders/index.ts";
import { DEFAULT_PRESET, PRESETS } from "../training/presets.ts";
import { captionCommand } from "./caption-command.ts";
import {
  beamOption,
  dataOption,
  encoderWeightsOption,
  languageTag,
  modelOption,
  noOpenOption,
  numberFrom,
  portOption,
  wholeNumberFrom,
} from "./options.ts";
import { searchCommand } from "./search-command.ts";
import { peopleOption, withSteering } from "./steering.ts";

const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  trigate ${line}`).join("\n")}`;

// Each action is imported when it runs, so that captioning never waits for TensorFlow.js to load.
export const program = new Command("trigate")
  .description("Captions photos on this machine, and shows for every word where it looked.")
  .addHelpText(
    "after",
    examples("caption dog.jpg", "caption photos --write txt", 'search "a dog in the snow" photos', "caption --help"),
  )
  .exitOverride();

captionCommand(program.command("caption"));
searchCommand(program.command("search"));

withSteering(program.command("alt"))
  .description("draft the alt text that a site's HTML and Markdown files lack, as a diff")
  .argument("<dir>", "the site's folder, or one page")
  .option("--write", "apply the diff")
  .addOption(new Option("--check", "list the images that lack text, and fail if there are any").conflicts("write"))
  .option("--root <dir>", "where addresses that begin with / start; images may lie anywhere in it")
  .option("--include-unsure", "use drafts that the model is unsure of too")
  .addOption(modelOption())
  .addHelpText("after", examples("alt site", "alt site --write", "alt docs --root . --check"))
  .action(async (given, options, command) => (await import("./alt.ts")).alt(given, options, command));

const width = wholeNumberFrom(1, 2048);
program
  .command("train")
  .description("train a decoder and install it; the same command resumes a stopped run")
  .addOption(dataOption("<dir...>"))
  .option("--unsure <dir...>", "more data: pictures like those whose captions are to be marked unsure")
  .addOption(new Option("--preset <name>", "which decoder").choices(Object.keys(PRESETS)).default(DEFAULT_PRESET))
  .addOption(new Option("--encoder <name>", "in place of the preset's").choices(ENCODERS.map(({ name }) => name)))
  .addOption(encoderWeightsOption())
  .addOption(new Option("--from <name|dir>", "fine-tune this model").conflicts(["preset", "encoder", "hidden"]))
  .addOption(new Option("--name <name>", "what to install it as").conflicts("out"))
  .option("--out <dir>", "write the model to this folder instead of installing it")
  .option("--overwrite", "replace a model that is already there")
  .option("--description <text>", "what the page says it was trained on")
  .option(
    "--language <tag>",
    "the captions' language, such as de or pt-BR (default: en, or that of --from)",
    languageTag,
  )
  .option("--epochs <n>", "passes over the data (default: 6, more for a small set)", wholeNumberFrom(0, 10_000))
  .option("--self-critical <steps>", "steps of training on CIDEr-D afterwards", wholeNumberFrom(0, 1e6), 0)
  .option("--self-critical-rate <rate>", "the peak rate of those steps", numberFrom(1e-7, 1), 0.0004)
  .option("--search-steps <n>", "steps of training search, or 0 for none (default: 7 passes)", wholeNumberFrom(0, 1e6))
  .addOption(
    new Option("--search-only", "with --from: train search alone, and keep the decoder as it is").conflicts([
      "epochs",
      "selfCritical",
      "description",
    ]),
  )
  .option("--hidden <n>", "the width of the hidden state, in place of the preset's", width)
  .option("--learning-rate <rate>", "the peak rate, in place of the preset's", numberFrom(1e-7, 1))
  .option("--dropout <share>", "before the output layer; other places get less", numberFrom(0, 0.9), 0.3)
  .option("--place-dropout <share>", "of a photo's places at each step, which makes it quicker", numberFrom(0, 0.9), 0)
  .option("--seed <n>", "for the first weights, the order and the dropout", wholeNumberFrom(0, 2 ** 32), 1)
  .addHelpText(
    "after",
    examples("train --preset paper --data Flickr8k", "train --from flickr8k --data my-photos --name mine"),
  )
  .action(async (options, command) => (await import("./train.ts")).trainCommand(options, command));

program
  .command("eval")
  .description("score a model against people's captions")
  .addOption(modelOption())
  .addOption(dataOption("<dir>"))
  .addOption(new Option("--split <split>", "which photos").choices(["test", "val", "train", "all"]).default("test"))
  .addOption(beamOption())
  .addOption(peopleOption("as-trained"))
  .option("--results <file>", "where the COCO results JSON goes (default: MODEL-SPLIT-results.json)")
  .option("--against <name|dir>", "also print the paired difference from this model")
  .option("--retrieval", "also rank sentences for photos, and photos for sentences, by likelihood")
  .option("--search", "also rank them as `trigate search` does, before and after reranking")
  .addHelpText(
    "after",
    examples("eval --model flickr8k --data Flickr8k", "eval --model m-rnn --data Flickr8k --retrieval"),
  )
  .action(async (options) => (await import("./eval.ts")).evaluate(options));

program
  .command("review")
  .description("open a folder's album in the page, and save each edit to the disk")
  .argument("<dir>", "the folder of photos")
  .addOption(new Option("--write <how>", "where an edit goes").choices(WRITE_AS).default("txt"))
  .addOption(portOption())
  .addOption(noOpenOption())
  .addHelpText("after", examples("review photos", "review photos --write xmp"))
  .action(async (directory, options, command) => (await import("./review.ts")).review(directory, options, command));

program
  .command("serve")
  .description("open the page, served from this machine to this machine alone")
  .addOption(portOption())
  .addOption(noOpenOption())
  .addHelpText("after", examples("serve", "serve --port 8080 --no-open"))
  .action(async (options) => (await import("./serve.ts")).serve(options));

program
  .command("models")
  .description("list the installed models, after downloading and converting the encoders they need")
  .option("--model <name|dir>", "this model alone")
  .option("--out <dir>", "also write them and their encoders there, for a site to host")
  .addOption(encoderWeightsOption())
  .addHelpText("after", examples("models", "models --model flickr8k --out public/models"))
  .action(async (options, command) => (await import("./models.ts")).models(options, command));
