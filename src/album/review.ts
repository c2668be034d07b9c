import type { WriteAs } from "./choices.ts";
import type { Clerk } from "./clerk.ts";

/** In the page's address, it holds the key that every request for the reviewed folder must bear. */
export const REVIEW_PARAMETER = "review";

/**
 * A GET gives a `Listing`, or with `?file=NAME` that file, whose version is its ETag. A POST to `?call=NAME` runs that
 * `Call` on the arguments in its body.
 */
export const REVIEW_PATH = "/folder";

export type Call = "survey" | "save";

export interface Listing extends Omit<Clerk, Call> {
  title: string;
  /** How an edit is saved. */
  write: WriteAs;
}
