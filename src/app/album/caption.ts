import type { ExistingCaption } from "../../album/album.ts";
import type { Reading } from "../../album/clerk.ts";
import { isReplacedByWriting } from "../../album/existing.ts";
import { baseOf } from "../../album/names.ts";

/** What reading a photo's file found. */
export interface Survey extends Reading {
  /** The caption that this page last wrote for it, before any template. */
  lastWritten?: string;
}

interface Stored {
  text: string;
  /** The captions in files that this text stands in front of: those it was typed over, and those it was written as. */
  covers: string[];
}

export interface Draft extends Stored {
  model: string;
  unsure?: string;
}

export type Edit = Stored;

export type Standing = "waiting" | "failed" | "unsure" | "draft" | "existing" | "accepted" | "edited";

export const existingOf = ({ photo }: Survey): ExistingCaption | undefined => photo?.captions.find(({ text }) => text);

/** A file's caption that a stored text has never met is someone's newer work, or another copy's. */
const stands = (stored: Stored | undefined, existing?: ExistingCaption): stored is Stored =>
  stored !== undefined && (!existing || existing.text === stored.text || stored.covers.includes(existing.text));

/** In the photo, in a field that is never written here. It came with the content, so it is older than any edit of that. */
const isOriginal = (caption?: ExistingCaption) => caption?.kind === "embedded" && !isReplacedByWriting(caption);

/** An empty edit hides no such caption, since whatever reads the photo will find it. */
export const editStands = (edit: Edit | undefined, existing?: ExistingCaption): edit is Edit =>
  (Boolean(edit?.text) && isOriginal(existing)) || stands(edit, existing);

export const covering = <Text extends Stored>(stored: Text, text?: string): Text =>
  !text || stored.covers.includes(text) ? stored : { ...stored, covers: [...stored.covers, text] };

/** The caption that a photo shows: a person's edit, else what came with the photo, else the model's draft. */
export function captionOf(survey: Survey, edit?: Edit, draft?: Draft): { text: string; standing: Standing } {
  const existing = existingOf(survey);
  if (editStands(edit, existing))
    return { text: edit.text, standing: edit.text === draft?.text ? "accepted" : "edited" };
  // A draft is no more a person's for having been written to a file.
  if (stands(draft, existing)) {
    return { text: existing?.text ?? draft.text, standing: draft.unsure ? "unsure" : "draft" };
  }
  if (existing) return { text: existing.text, standing: existing.unsure ? "unsure" : "existing" };
  return { text: "", standing: survey.failure ? "failed" : "waiting" };
}

export const isMachineMade = (standing: Standing) => standing === "unsure" || standing === "draft";
export const isEdit = (standing: Standing) => standing === "accepted" || standing === "edited";

/** Why an edit may not be written as `text`: it gives leave to replace the captions it was typed over, and no other. */
export function unseenLoss(edit: Edit, text: string, inTarget: ExistingCaption[]): string | undefined {
  const known = [...edit.covers, edit.text, text];
  const replaced = inTarget.filter((caption) => caption.text && isReplacedByWriting(caption));
  const unseen = replaced.find((caption) => !known.includes(caption.text));
  // A description and an alt text that differ would become one.
  const lost = unseen ?? (replaced.length > 1 ? replaced.find((caption) => caption.text !== text) : undefined);
  if (!lost) return undefined;
  const what = lost.field === "xmp-alt-text" ? "the alt text" : "the caption";
  return `${what} “${lost.text}” in ${baseOf(lost.file)} would be lost. To allow that, tick “Replace existing captions” under Save…`;
}
