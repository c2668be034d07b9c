import { existsSync } from "node:fs";
import path from "node:path";
import { terminal } from "../src/cli/terminal.ts";
import { dinov2Small } from "../src/model/encoders/dinov2.ts";
import { encoderNamed } from "../src/model/encoders/index.ts";
import { installEncoder } from "../src/training/conversion/install-encoder.ts";
import { compare } from "./comparison.ts";
import { runInChromium, runInNode } from "./hosts.ts";
import { SAMPLES, SAMPLES_FOLDER } from "./photos.ts";
import { type Part, type Place, type Row, threadsText, titleOf } from "./rows.ts";
import type { Job, Session } from "./session.ts";
import { onnxFile, packageOf } from "./trial/onnx.ts";
import type { Entrant, Outcome, TrialResult } from "./trial/trial.ts";

const MAX_DISPATCHES = 300;
const MAX_READBACKS = 2;

/** Why an entrant cannot be run, if it cannot. */
function obstacle({ engine, encoder }: Entrant, { host }: Place, { peers, stock }: Session): string | undefined {
  if (engine === "stock") {
    if (!stock) return "It was left out by --no-stock.";
    // It is only one of that row's two peers, and takes minutes on a software adapter.
    if (!peers && host === "Chromium" && encoder !== dinov2Small.name)
      return "For this encoder it runs only with --peers.";
  }
  if (typeof engine === "string") return undefined;
  if (!peers) return "It needs --peers DIR; see bench/README.md.";
  const missing = [packageOf(engine), onnxFile(encoder, engine)].find((file) => !existsSync(path.join(peers, file)));
  return missing && `${missing} is not in ${peers}.`;
}

async function runAt({ host, ...place }: Place, entrants: Entrant[], session: Session): Promise<TrialResult> {
  const trial = { ...place, entrants, budgetMs: 1000 * session.budget };
  const [photo] = SAMPLES;
  if (host === "Chromium") return runInChromium(await session.trialPage(), { ...trial, photos: [photo] });
  return runInNode(await session.nodeBundle(), { ...trial, photos: [path.join(SAMPLES_FOLDER, photo)] }, session.peers);
}

/** Times each distinct part once. A worker has one number of threads, so each number is a trial of its own. */
async function timeParts(parts: Part[], place: Place, session: Session) {
  const { setting } = session.report;
  const threadsOf = (part: Part) => part.threads ?? place.threads;
  const keyOf = (part: Part) => JSON.stringify([part.engine, part.work, part.encoder, threadsOf(part)]);
  const distinct = new Map(parts.map((part) => [keyOf(part), part]));
  const runnable = [...distinct.values()].filter((part) => !obstacle(part, place, session));

  const timed = new Map<string, Outcome>();
  let software = false;
  for (const threads of new Set(runnable.map(threadsOf))) {
    const entrants = runnable.filter((part) => threadsOf(part) === threads);
    const { outcomes, adapter, relaxed } = await runAt({ ...place, threads }, entrants, session);
    for (const [at, entrant] of entrants.entries()) timed.set(keyOf(entrant), outcomes[at]);
    software = adapter?.software ?? false;
    if (adapter) setting.add(`Adapter in ${place.host}: ${adapter.name}${software ? " (software)" : ""}`);
    else setting.add(`CPU kernels in ${place.host}: ${relaxed ? "relaxed" : "plain"} SIMD`);
  }
  const outcomeOf = (part: Part) => timed.get(keyOf(part)) ?? { failure: obstacle(part, place, session) as string };
  return { outcomeOf, software };
}

async function measure(rows: Row[], session: Session): Promise<void> {
  const { report } = session;
  const [{ place, ours: first }] = rows;
  const encoder = encoderNamed(first.encoder);
  if (encoder.source.sha256) await installEncoder(encoder, {}, terminal);

  const parts = rows.flatMap(({ ours, peers }) => [ours, ...peers.flatMap((peer) => peer.parts)]);
  const { outcomeOf, software } = await timeParts(parts, place, session);
  for (const row of rows) {
    const ours = outcomeOf(row.ours);
    if ("failure" in ours) {
      report.failures.push(`${place.backend} ${titleOf(row)}: ${ours.failure}`);
      continue;
    }
    const { comparison, notes } = compare(row, ours, outcomeOf, software);
    report.comparisons.push(comparison);
    for (const note of notes) report.notes.add(note);
    if (ours.text) report.setting.add(`Caption of ${SAMPLES[0]}: ${ours.text}`);
    if (!ours.counts) continue;
    report.gauges.push(
      { name: `dispatches for a caption, ${place.host}`, value: ours.counts.dispatches, atMost: MAX_DISPATCHES },
      { name: `readbacks for a caption, ${place.host}`, value: ours.counts.readbacks, atMost: MAX_READBACKS },
    );
  }
}

/** Rows with the same place and encoder are timed together. */
export function networkJobs(rows: Row[]): Job[] {
  const labelOf = ({ place: { backend, host, threads }, ours }: Row) =>
    `${backend} ${ours.encoder}, ${host}${backend === "cpu" ? `, ${threadsText(threads)}` : ""}`;
  return [...new Set(rows.map(labelOf))].map((label) => {
    const together = rows.filter((row) => labelOf(row) === label);
    const { host, backend } = together[0].place;
    const needs: Job["needs"] = host === "Chromium" ? ["chromium"] : backend === "webgpu" ? ["dawn"] : [];
    return { label, needs, run: (session) => measure(together, session) };
  });
}
