import path from "node:path";
import type { Command } from "commander";
import pMap from "p-map";
import { reasonOf } from "../album/folder.ts";
import { diskFolder } from "../album/folder-node.ts";
import { locate } from "../alt/locate-node.ts";
import { type Page, type PageGap, readPage } from "../alt/page-node.ts";
import { findSite, type Site } from "../alt/site-node.ts";
import { createCaptioner } from "../captioner/captioner.ts";
import { languageOf, ModelManifest } from "../captioner/manifest.ts";
import { contains } from "../photo/find-node.ts";
import { loadInstalled, modelFolder } from "../training/models.ts";
import { readManifest } from "../weights/files.ts";
import { folderFiles } from "../weights/folder-node.ts";
import { createDrafter } from "./alt-drafts.ts";
import { withBackend } from "./backend.ts";
import { steeringIn } from "./steering.ts";
import { fail, print, STOPPING_SIGNALS, statusAfter, terminal } from "./terminal.ts";

const IMAGES_AT_ONCE = 4;
const MAX_ADDRESS_SHOWN = 120;

interface Options {
  model: string;
  root?: string;
  write?: boolean;
  check?: boolean;
  includeUnsure?: boolean;
}

interface OpenPage extends Page {
  file: string;
  /** What the output calls it. */
  name: string;
  save(bytes: Uint8Array<ArrayBuffer>): Promise<unknown>;
}

type Problem = "remote" | "unresolved" | "unsure" | "failed";
type Outcome = { text: string } | { problem: Problem; detail?: string };

const primaryLanguage = (tag = "") => tag.match(/^[a-z]{2,3}\b/i)?.[0].toLowerCase();

/** As compilers name a place, so that editors link to it. */
function listing({ name }: OpenPage, { line, address }: PageGap, remark: string): string {
  const shown = address.length > MAX_ADDRESS_SHOWN ? `${address.slice(0, MAX_ADDRESS_SHOWN)}…` : address;
  return `${name}:${line}: ${shown || "(no address)"}: ${remark}`.replace(/\p{Cc}/gu, "\uFFFD");
}

/** Names are relative to the working folder if that holds the site, so that the diff applies there. */
async function* pagesWithGaps({ folder, pages }: Site): AsyncIterable<OpenPage> {
  const disk = diskFolder(folder);
  const top = contains(process.cwd(), folder) ? process.cwd() : folder;
  const task = process.stderr.isTTY ? terminal.task("Pages", pages.length) : undefined;
  try {
    for (const [done, file] of pages.entries()) {
      task?.update(done);
      const [inside, name] = [path.relative(folder, file), path.relative(top, file).replaceAll(path.sep, "/")];
      try {
        const contents = await disk.read(inside);
        if (!contents) continue;
        const page = readPage(file, contents.bytes);
        const save: OpenPage["save"] = (bytes) => disk.write(inside, bytes, contents.version);
        if (page.gaps.length > 0) yield { ...page, file, name, save };
      } catch (error) {
        fail(name, reasonOf(error));
      }
    }
  } finally {
    task?.end();
  }
}

async function check(site: Site): Promise<void> {
  let lacking = 0;
  for await (const page of pagesWithGaps(site)) {
    process.exitCode = 1;
    lacking += page.gaps.length;
    await print(page.gaps.map((gap) => `${listing(page, gap, "lacks alt text")}\n`).join(""));
  }
  terminal.note(`Images without alt text: ${lacking}. Pages checked: ${site.pages.length}.`);
}

async function draftSite(site: Site, draftOf: ReturnType<typeof createDrafter>, language: string, options: Options) {
  const counts = { drafted: 0, unsure: 0, remote: 0, unresolved: 0, failed: 0 };

  async function outcomeOf({ address }: PageGap, page: OpenPage): Promise<Outcome> {
    const source = locate(address, page.file, site, page.base);
    if ("problem" in source) return source;
    const draft = await draftOf(source);
    if ("failure" in draft) return { problem: "failed", detail: draft.failure };
    return draft.unsure && !options.includeUnsure ? { problem: "unsure", detail: draft.text } : draft;
  }

  for await (const page of pagesWithGaps(site)) {
    const outcomes = await pMap(page.gaps, (gap) => outcomeOf(gap, page), { concurrency: IMAGES_AT_ONCE });
    const drafts = new Map<PageGap, string>();
    for (const [at, outcome] of outcomes.entries()) {
      if ("text" in outcome) {
        drafts.set(page.gaps[at], outcome.text);
        continue;
      }
      const { problem, detail } = outcome;
      counts[problem]++;
      if (problem === "failed") process.exitCode = 1;
      terminal.note(listing(page, page.gaps[at], detail ? `${problem} (${detail})` : problem));
    }
    if (drafts.size === 0) continue;

    const ofPage = primaryLanguage(page.language);
    if (ofPage && ofPage !== primaryLanguage(language)) {
      terminal.note(`${page.name}: the page's language is ${ofPage}, but the model's is ${language}`);
    }
    const { bytes, diff } = page.revise(drafts, page.name);
    try {
      if (options.write) await page.save(bytes);
    } catch (error) {
      counts.failed += drafts.size;
      fail(page.name, reasonOf(error));
      continue;
    }
    counts.drafted += drafts.size;
    await print(diff);
  }

  const { drafted, ...others } = counts;
  const rest = Object.entries(others).map(([problem, count]) => `${count} ${problem}`);
  const advice = drafted > 0 && !options.write ? " Read the drafts, then add --write to apply them." : "";
  terminal.note(`${drafted} ${options.write ? "written" : "drafted"}, ${rest.join(", ")}.${advice}`);
}

/** A handler never runs in the middle of a write, as the default end would. And a closed pipe is not success here. */
function stopOnlyBetweenWrites(): void {
  for (const signal of STOPPING_SIGNALS) process.on(signal, () => process.exit(statusAfter(signal)));
  process.stdout.prependOnceListener("error", () => {
    process.exitCode = statusAfter("SIGPIPE");
  });
}

export async function alt(given: string, options: Options, command: Command): Promise<void> {
  const site = await findSite(given, options.root, fail);
  if (options.check) return check(site);

  const folder = await modelFolder(options.model);
  const manifest = await readManifest(folderFiles(folder), ModelManifest);
  const steering = await steeringIn(command, manifest.vocabulary);
  if (options.write) stopOnlyBetweenWrites();
  await withBackend((backend) => {
    const open = async () => createCaptioner(await loadInstalled(folder, terminal), backend);
    return draftSite(site, createDrafter(open, steering), languageOf(manifest), options);
  });
}
