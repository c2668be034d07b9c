import { isEqual, takeWhile } from "es-toolkit";
import type { AlbumPhoto } from "../../album/album.ts";
import type { WriteAs } from "../../album/choices.ts";
import type { Order, Receipt } from "../../album/clerk.ts";
import { xmpLoss } from "../../album/decide.ts";
import { encodingProblem } from "../../album/existing.ts";
import { reasonOf } from "../../album/folder.ts";
import { addTo } from "../../album/names.ts";
import type { Held } from "../../album/save.ts";
import { covering, type Draft, type Edit, isEdit, type Survey, unseenLoss } from "./caption.ts";
import { editKey } from "./edits.ts";
import type { Searchable } from "./search/finder.ts";
import { tellTabs } from "./storage.ts";
import type { Item } from "./store.ts";

/** Photos that share a message to the worker, and a write to the browser's storage. Each costs more than a small file. */
const BATCH = 128;

interface Writing {
  as: WriteAs;
  /** To the zip under way, and not to the folder. */
  isZipped?: boolean;
  overwrite?: boolean;
  /** Once it is aborted, the files in hand are the last. */
  signal?: AbortSignal;
  /** The text, or what the file once held, or nothing to leave it alone. It may be asked again, and the last answer counts. */
  textFor(item: Item): string | Held | undefined;
}

/** One try at one photo's file. With neither an order nor a receipt, there was nothing to write. */
interface Attempt {
  before: Item;
  order?: Order;
  receipt?: Receipt;
}

type Written = Exclude<Receipt, { failure: string }> & { before: Item; inFile: string };

const captionsInTarget = ({ photo }: { photo?: AlbumPhoto }, as: WriteAs) =>
  photo?.captions.filter(({ file }) => file === photo.targets[as].file) ?? [];

/** What the file that `as` would write holds now. */
export const heldBy = (item: { photo?: AlbumPhoto }, as: WriteAs): string =>
  captionsInTarget(item, as).at(0)?.text ?? "";

function plan(album: Searchable, before: Item, { as, isZipped, overwrite, textFor }: Writing): Attempt {
  const { photo } = before;
  const text = textFor(before);
  if (!photo || text === undefined) return { before };
  if (typeof text === "string") {
    const inTarget = captionsInTarget(before, as);
    const loss = before.edit && isEdit(before.standing) ? unseenLoss(before.edit, text, inTarget) : xmpLoss(inTarget);
    const failure = encodingProblem(text, "its caption") ?? (overwrite ? undefined : loss);
    if (failure) return { before, receipt: { failure } };
  }
  const isUndoable = !isZipped && album.write && photo.targets[album.write].file === photo.targets[as].file;
  return { before, order: { photo, text, as, isUndoable, isCopy: isZipped } };
}

/** Keeps each edit and draft in front of what was written for it, and with its photo if the content has changed. */
async function takeIn(album: Searchable, written: Written[], { as, isZipped }: Writing): Promise<void> {
  const edits = new Map<string, Edit | undefined>();
  const drafts = new Map<string, Draft>();
  const surveys: [name: string, Survey][] = [];
  const moves = written.flatMap(({ before, hash }) => (hash ? { from: before.hash as string, to: hash } : []));
  await album.finder.carry(moves);

  for (const { before, inFile, photo, held, hash: newHash } of written) {
    const { name } = before;
    if (held) addTo(album.replaced, name, { held, text: heldBy(before, as) });
    const hash = newHash ?? (before.hash as string);
    // Read only now, since the user may have typed on.
    const { edit, draft, standing } = album.itemOf(name);
    if (edit && (isEdit(standing) || newHash)) {
      const key = album.edits.keyFor(name);
      // Left under the old content, the edit would pass to a copy of the photo.
      edits.set(key, undefined);
      edits.set(newHash ? editKey(hash, name) : key, isEdit(standing) ? covering(edit, inFile) : edit);
    }
    // Copies share a draft.
    const shared = drafts.get(hash) ?? draft;
    const kept = shared && !isEdit(standing) && standing !== "existing" ? covering(shared, inFile) : shared;
    if (kept && (kept !== draft || newHash)) drafts.set(hash, kept);
    if (!isZipped) surveys.push([name, { hash, photo, lastWritten: before.text }]);
  }

  const recording = [
    edits.size > 0 && album.record({ edits: [...edits] }),
    drafts.size > 0 && album.record({ drafts: [...drafts] }),
  ];
  if (surveys.length > 0) album.amend(surveys);
  await Promise.all(recording);
  if (isZipped) return;
  for (const { before } of written) tellTabs({ written: { name: before.name, hash: before.hash as string } });
}

/** Tries the first of these photos, as many as the worker takes at once. */
async function attemptSome(album: Searchable, names: string[], writing: Writing): Promise<Attempt[]> {
  const attempts = names.map((name) => plan(album, album.itemOf(name), writing));
  const ordered = attempts.filter(({ order }) => order);
  const orders = ordered.map(({ order }) => order as Order);
  // Even with no orders, since a long run of photos with nothing to write would otherwise never let the page draw.
  const receipts = await album
    .call((remote) => remote.save(orders, Boolean(writing.isZipped)))
    .catch((error) => orders.map((): Receipt => ({ failure: reasonOf(error) })));
  const written: Written[] = [];
  for (const [at, receipt] of receipts.entries()) {
    ordered[at].receipt = receipt;
    if ("failure" in receipt) continue;
    const { text, as, isCopy } = orders[at];
    const inFile = isCopy && typeof text === "string" ? text : heldBy(receipt, as);
    written.push({ ...receipt, before: ordered[at].before, inFile });
  }
  await takeIn(album, written, writing);
  return takeWhile(attempts, ({ order, receipt }) => !order || receipt !== undefined);
}

const refusalOf = ({ receipt }: Attempt) => (receipt && "failure" in receipt ? receipt : undefined);

/** Why the photo's file is not written. If something else has changed it, it is read again and tried once more. */
async function failureOf(album: Searchable, attempt: Attempt, writing: Writing): Promise<string | undefined> {
  const { failure, isChanged } = refusalOf(attempt) ?? {};
  if (!isChanged) return failure;
  const { name, standing } = attempt.before;
  const known = album.itemOf(name);
  await album.survey([name]);
  const now = album.itemOf(name);
  if (isEdit(standing) && now.text !== known.text) return `${failure}. Your text was “${known.text}”`;
  // The card may show neither the caption that has changed, nor any from that file.
  const isPuttingBack = typeof attempt.order?.text !== "string";
  if (isPuttingBack && !isEqual(captionsInTarget(now, writing.as), captionsInTarget(known, writing.as))) return failure;
  const [again] = await attemptSome(album, [name], writing);
  return refusalOf(again)?.failure;
}

/** Writes the photos' caption files, and tells of each photo in order, with the reason if it has failed. */
export async function writeCaptions(
  album: Searchable,
  names: string[],
  writing: Writing,
  onDone: (name: string, failure?: string) => void,
): Promise<void> {
  for (let at = 0; at < names.length && !writing.signal?.aborted;) {
    const attempts = await attemptSome(album, names.slice(at, at + BATCH), writing);
    at += attempts.length;
    for (const attempt of attempts) {
      const { name } = attempt.before;
      const failure = await failureOf(album, attempt, writing);
      if (failure === undefined && !writing.isZipped) album.unsaved.delete(name);
      onDone(name, failure);
    }
    album.changed();
  }
}
