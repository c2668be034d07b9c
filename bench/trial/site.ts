import { decodePicture } from "../../src/photo/decode-browser.ts";
import type { Picture } from "../../src/photo/picture.ts";

/** The folders that are served beside the benchmark's page. */
export type Link = "weights" | "samples" | "peers" | "stock";

export const linked = (folder: Link): string => `${location.origin}/${folder}/`;

export const fetchPicture = async (sample: string): Promise<Picture> =>
  decodePicture(await (await fetch(linked("samples") + sample)).blob());
