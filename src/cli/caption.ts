import type { Command } from "commander";
import { pMapIterable } from "p-map";
import type { AlbumPhoto } from "../album/album.ts";
import { type Decision, type Draft, decide } from "../album/decide.ts";
import { ChangedError, reasonOf } from "../album/folder.ts";
import { baseOf, withoutExtension } from "../album/names.ts";
import { saveCaption } from "../album/save.ts";
import type { Caption } from "../captioner/caption.ts";
import { ModelManifest } from "../captioner/manifest.ts";
import { installEncoderOf, modelFolder } from "../training/models.ts";
import { readManifest } from "../weights/files.ts";
import { folderFiles } from "../weights/folder-node.ts";
import { withBackend } from "./backend.ts";
import type { CaptionCommandOptions as Options } from "./caption-command.ts";
import { type GivenPhoto, photosIn } from "./caption-photos.ts";
import { Report } from "./caption-report.ts";
import { captioningOn, type Outcome } from "./captioning.ts";
import { steeringIn } from "./steering.ts";
import { terminal } from "./terminal.ts";

const INSPECTED_AT_ONCE = 4;

interface Job {
  given: GivenPhoto;
  photo: AlbumPhoto | Error;
  /** Set if the photo needs the model. */
  file?: string;
}

type Settled = Extract<Decision, { text: string }>;

async function inspect(given: GivenPhoto, options: Options): Promise<Job> {
  try {
    const photo = await given.album.inspect(given.name);
    return { given, photo, file: decide(photo, options).action === "caption" ? given.pathOf(given.name) : undefined };
  } catch (error) {
    return { given, photo: error as Error };
  }
}

/** Decides, and writes what is to be written. Throws if the photo fails. */
async function settle({ album }: GivenPhoto, photo: AlbumPhoto, options: Options, draft?: Draft): Promise<Settled> {
  const decision = decide(photo, options, draft);
  if (!("text" in decision)) throw new Error(decision.action === "fail" ? decision.reason : "it was not captioned");
  if (decision.action !== "write" || !options.write) return decision;
  try {
    await saveCaption(album.folder, photo, decision.text, options.write);
    return decision;
  } catch (error) {
    // Another run may have got there first, or this one by another path to the same photo.
    const now =
      error instanceof ChangedError && decide(await album.inspect(photo.name, { isAgain: true }), options, draft);
    if (now && now.action === "keep") return now;
    throw error;
  }
}

/** Says what the rows leave unsaid. */
function remark({ pathOf }: GivenPhoto, photo: AlbumPhoto, decision: Settled, options: Options, report: Report) {
  const { write, dryRun, format } = options;
  const say = (words: string) => report.note(`${pathOf(photo.name)}: ${words}`);
  const target = write && decision.action === "write" ? photo.targets[write] : undefined;
  const own = decision.from ?? photo.captions.at(0);

  if (own?.text && own.problem) say(own.problem);
  else if (own?.text && own.text !== decision.text && !write && !decision.from && format === "text") {
    say(`already has a caption${own.file === photo.name ? "" : ` in ${own.file}`}: ${own.text}`);
  }
  if (write && decision.action === "unsure") say(`unsure, so not written: ${decision.text}`);
  else if (decision.unsure && format === "text") say("the caption is unsure");
  if (!target) return;
  if (dryRun) say(`would ${target.version === undefined ? "create" : "change"} ${baseOf(target.file)}`);
  if (target.version === undefined && withoutExtension(target.file) === photo.name) {
    say(`gets ${baseOf(target.file)}, as another photo has the same name but for its extension`);
  }
  if (decision.from && decision.from.file !== target.file) report.carriedOver++;
}

async function finish(job: Job, outcome: Outcome | undefined, options: Options, report: Report, alone: boolean) {
  const { given, photo } = job;
  const fail = (reason: string) => report.fail(given.pathOf(given.name), reason);
  if (photo instanceof Error) return fail(photo.message);
  if (outcome && "failure" in outcome) return fail(outcome.failure);

  const caption: Caption | undefined = outcome?.caption;
  const draft = caption && { text: caption.beams[0].text, unsure: caption.unsure };
  const decision = await settle(given, photo, options, draft).catch((error) => fail(reasonOf(error)));
  if (!decision) return;
  const { action, text, unsure, from } = decision;
  if (action === "keep") report.counts.kept++;
  else if (action === "unsure") report.counts.unsure++;
  else if (options.write) report.counts.written++;
  remark(given, photo, decision, options, report);

  // A line of text has no way to say that its caption was not written.
  if (options.write && action === "unsure" && options.format === "text") return;
  const existing = from ? undefined : photo.captions.find((own) => own.text && !own.problem)?.text;
  const details = options.explain && caption ? { grid: caption.grid, words: caption.beams[0].words } : undefined;
  const row = { name: given.label, id: given.id, text, unsure, details };
  await report.print({ ...row, existing: existing === text ? undefined : existing }, alone);
}

export async function caption(paths: string[], asked: Options, command: Command): Promise<void> {
  const options = { ...asked, format: asked.format ?? (asked.explain ? "jsonl" : "text") };
  if (options.explain && options.format !== "jsonl") command.error("error: --explain needs --format jsonl.");
  const folder = await modelFolder(options.model);
  const manifest = await readManifest(folderFiles(folder), ModelManifest);
  const steering = await steeringIn(command, manifest.vocabulary);

  const report = new Report(options);
  const { photos, count } = await photosIn(paths, options, report);
  if (count === 0) {
    report.start(0);
    return report.end({ stopped: false });
  }
  const encoder = await installEncoderOf(manifest.encoder, terminal);

  await withBackend(async (backend) => {
    const jobs = pMapIterable(photos, (given) => inspect(given, options), { concurrency: INSPECTED_AT_ONCE });
    const results = captioningOn(backend, folder, encoder, steering).captionAll(jobs, count);
    let done = 0;
    report.start(count);
    try {
      for await (const { job, outcome } of results) {
        if (report.hasEnded) break;
        await finish(job, outcome, options, report, paths.length === 1 && job.given.label === paths[0]);
        report.advance(++done);
      }
    } finally {
      report.end({ stopped: done < count });
    }
  });
}
