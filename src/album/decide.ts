import type { AlbumPhoto } from "./album.ts";
import type { WriteAs } from "./choices.ts";
import { type ExistingCaption, isReplacedByWriting } from "./existing.ts";
import { compose, composeOwn, looksComposed, usesCaption, usesExisting, type Wording } from "./wording.ts";

export interface Policy extends Wording {
  /** Absent when captions are only listed, which replaces nothing. */
  write?: WriteAs;
  overwrite?: boolean;
  includeUnsure?: boolean;
  /** In a list, give a photo's own caption rather than the model's, as writing does. */
  keepExisting?: boolean;
}

export interface Draft {
  text: string;
  unsure?: unknown;
}

export type Decision =
  /** Decide again, with the model's draft. */
  | { action: "caption" }
  | { action: "fail"; reason: string }
  | {
      action: "write" | "keep" | "unsure";
      text: string;
      unsure: boolean;
      /** The photo's own caption that the text is, or is built on. */
      from?: ExistingCaption;
    };

/** Writing XMP sets both of its fields. */
export const xmpLoss = (inTarget: ExistingCaption[]): string | undefined =>
  inTarget.filter(isReplacedByWriting).length > 1
    ? "its description and its alt text differ, and one of them would be lost"
    : undefined;

/** What becomes of one photo. Without `overwrite`, no decision takes away a word that the photo had. */
export function decide(photo: AlbumPhoto, policy: Policy, draft?: Draft): Decision {
  const { write, overwrite, includeUnsure, keepExisting } = policy;
  const inTarget = photo.captions.filter(({ file }) => write && file === photo.targets[write].file);
  const protects = !overwrite && Boolean(write || keepExisting);
  const merges = usesExisting(policy);
  const from: ExistingCaption | undefined = protects || merges ? (inTarget[0] ?? photo.captions[0]) : undefined;

  const settle = (text: string, unsure = false): Decision => {
    if (text === (write ? inTarget[0] : from)?.text) return { action: "keep", text, unsure, from };
    const reason = overwrite && !merges ? undefined : xmpLoss(inTarget);
    if (reason) return { action: "fail", reason };
    return { action: unsure && !includeUnsure ? "unsure" : "write", text, unsure, from };
  };

  if (from?.text && !merges && inTarget.length > 0) return settle(from.text);
  if (from?.problem) return { action: "fail", reason: from.problem };
  // A caption kept elsewhere is carried over, or the model's would stand in front of it from now on.
  if (from && !merges) return settle(composeOwn(policy, from.text), from.unsure);
  if (from && !usesCaption(policy)) return settle(compose(policy, "", from.text), from.unsure);
  if (from && protects && looksComposed(policy, from.text)) return settle(from.text, from.unsure);
  if (!draft) return { action: "caption" };
  const unsure = Boolean(from?.unsure || (draft.unsure && usesCaption(policy)));
  return settle(compose(policy, draft.text, from?.text), unsure);
}
