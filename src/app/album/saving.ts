import type { ExportFormat } from "../../album/choices.ts";
import { type Counts, noCounts } from "../../album/counts.ts";
import { type Decision, decide, type Policy } from "../../album/decide.ts";
import { exportText, type Row } from "../../album/export.ts";
import { compose, composeOwn, usesCaption, type Wording } from "../../album/wording.ts";
import { existingOf, isEdit } from "./caption.ts";
import type { Searchable } from "./search/finder.ts";
import type { Item } from "./store.ts";
import { heldBy, writeCaptions } from "./write.ts";

export interface Report {
  counts: Counts;
  /** Photos that have no caption yet. */
  waiting: number;
  /** The unsure and the failed. */
  notes: { name: string; note: string }[];
}

/** An edit is the whole caption, so it takes the place of both of a template's slots. */
function worded(wording: Wording, text: string): string {
  const template = usesCaption(wording) ? compose({ template: wording.template }, "{caption}") : wording.template;
  return text && composeOwn({ template }, compose({ style: wording.style }, text));
}

/** Editing a caption is asking for it to be replaced. Everything else follows the command's rule. */
function decisionFor(item: Item, policy: Policy): Decision {
  const { photo, failure, draft, standing } = item;
  if (photo && isEdit(standing)) {
    const text = worded(policy, item.text.trim());
    return { action: policy.write && heldBy(item, policy.write) === text ? "keep" : "write", text, unsure: false };
  }
  const decision: Decision = photo ? decide(photo, policy, draft) : { action: "caption" };
  return decision.action === "caption" && failure ? { action: "fail", reason: failure } : decision;
}

const COUNTED = { write: "written", keep: "kept", unsure: "unsure", fail: "failed" } as const;

function note(report: Report, name: string, decision: Decision): void {
  if (decision.action === "caption") report.waiting++;
  else report.counts[COUNTED[decision.action]]++;
  if (decision.action === "fail") report.notes.push({ name, note: decision.reason });
  if (decision.action === "unsure") report.notes.push({ name, note: `unsure: ${decision.text}` });
}

const noReport = (): Report => ({ counts: noCounts(), waiting: 0, notes: [] });

/** Every caption in one file. Unsure ones are in it, and are marked where the format can say so. */
export function listOf(album: Searchable, format: ExportFormat, policy: Policy): Report & { text: string } {
  const report = noReport();
  const rows: Row[] = [];
  for (const name of album.names) {
    const item = album.itemOf(name);
    const decision = decisionFor(item, { ...policy, write: undefined, keepExisting: true });
    note(report, name, decision);
    if (!("text" in decision)) continue;
    const existing = decision.from ? undefined : existingOf(item)?.text;
    const { text, unsure } = decision;
    rows.push({ name, text, unsure, existing: existing === text ? undefined : existing });
  }
  return { ...report, text: exportText(format, rows) };
}

interface Writing {
  isZipped: boolean;
  signal: AbortSignal;
  onProgress(done: number): void;
}

/** A file for each photo. Once `signal` is aborted it ends after the files in hand. */
export async function writeFiles(
  album: Searchable,
  policy: Policy & Required<Pick<Policy, "write">>,
  { isZipped, signal, onProgress }: Writing,
): Promise<Report & { zip?: Blob }> {
  const report = noReport();
  if (isZipped) await album.call((remote) => remote.startZip());
  let done = 0;
  const decisions = new Map<string, Decision>();
  function textFor(item: Item) {
    const decision = decisionFor(item, policy);
    decisions.set(item.name, decision);
    return decision.action === "write" ? decision.text : undefined;
  }
  const writing = { as: policy.write, overwrite: policy.overwrite, isZipped, signal, textFor };
  await writeCaptions(album, album.names, writing, (name, reason) => {
    note(report, name, reason === undefined ? (decisions.get(name) as Decision) : { action: "fail", reason });
    onProgress(++done);
  });
  return { ...report, zip: isZipped ? await album.call((remote) => remote.endZip()) : undefined };
}
