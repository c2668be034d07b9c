import type { WriteAs } from "./choices.ts";

/** In the page's address, it holds the key that every request for the reviewed folder must bear. */
export const REVIEW_PARAMETER = "review";

/** Gives a `Listing`. With `?file=NAME` it gives, takes or removes that file, whose version is its ETag. */
export const REVIEW_PATH = "/folder";

export interface Listing {
  title: string;
  /** How an edit is saved. */
  write: WriteAs;
  files: string[];
}
