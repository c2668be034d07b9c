import { create } from "zustand";
import type { Picture } from "../../photo/picture.ts";
import type { Given } from "../pane/given.ts";
import { clearNotice, notify } from "../ui/Notice.tsx";
import { type PhotoSource, readPhoto } from "./reader.ts";

interface PhotoLabel {
  name: string;
  credit?: string;
  /** Its id, if it is one of the samples. */
  sample?: string;
  /** What a share link said of it: the model that captioned it, and the file that the link held, if any. */
  shared?: { model: string; revision?: string; picture?: Uint8Array<ArrayBuffer> };
  given?: Given;
}

export type ArrivingLabel = Omit<PhotoLabel, "given"> & { given?: Given | Promise<Given | undefined> };

export interface Photo extends PhotoLabel {
  picture: Picture;
  /** Of a small upright copy. */
  url: string;
  aspectRatio: number;
}

export const usePhoto = create<{ photo?: Photo }>(() => ({}));

let latest: ArrivingLabel | undefined;

/** Replaces the page's photo and returns it, unless it cannot be read or a newer one has been asked for meanwhile. */
export async function openPhoto(
  arriving: PhotoSource | Promise<PhotoSource>,
  label: ArrivingLabel,
): Promise<Photo | undefined> {
  const request = { ...label };
  latest = request;
  clearNotice();
  try {
    const [source, given] = await Promise.all([arriving, label.given]);
    if (latest !== request) return;
    const { preview, ...pixels } = await readPhoto(source);
    if (latest !== request) return;
    const previous = usePhoto.getState().photo;
    const photo = { ...label, given, ...pixels, url: URL.createObjectURL(preview) };
    usePhoto.setState({ photo });
    if (previous) URL.revokeObjectURL(previous.url);
    return photo;
  } catch (error) {
    if (latest !== request) return;
    const { name, message } = error as Error;
    notify(
      name === "PhotoError" ? `“${label.name}” is ${message}.` : `“${label.name}” could not be opened. ${message}`,
    );
  }
}
