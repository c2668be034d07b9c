import { REVIEW_PARAMETER } from "../../album/review.ts";
import { clearNotice, notify } from "../ui/Notice.tsx";
import { useShelf } from "./shelf.ts";
import type { Arrival } from "./source.ts";

let latest: unknown;

/** Replaces the open album, unless these are no photos or newer ones have arrived meanwhile. */
export async function showAlbum(arriving: Arrival | Promise<Arrival>): Promise<void> {
  latest = arriving;
  clearNotice();
  try {
    const arrival = await arriving;
    useShelf.setState({ isOpening: true });
    const album = await (await import("./open.tsx")).open(arrival);
    if (latest !== arriving) return album.close();
    useShelf.getState().album?.close();
    useShelf.setState({ album, title: album.title, isShown: true });
    album.start();
  } catch (error) {
    const { name, message } = error as Error;
    // Closing the folder picker is an AbortError.
    if (latest === arriving && name !== "AbortError") notify(`The album could not be opened. ${message}`);
  } finally {
    if (latest === arriving) useShelf.setState({ isOpening: false });
  }
}

/** Opens a drop that has a folder in it, and says whether it had. A drop can be read only during its event. */
export function showDroppedFolders({ items }: DataTransfer): boolean {
  const files = Array.from(items).filter(({ kind }) => kind === "file");
  const entries = files.flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return false;
  const dropped: Arrival = { kind: "dropped", entries };
  const writable = files.length === 1 ? files[0].getAsFileSystemHandle?.() : undefined;
  void showAlbum(
    writable?.then(
      (handle) => (handle instanceof FileSystemDirectoryHandle ? { kind: "handle", handle } : dropped),
      () => dropped,
    ) ?? dropped,
  );
  return true;
}

const reviewKey = new URLSearchParams(location.search).get(REVIEW_PARAMETER);

/** The folder under review, if this page came from `trigate review`, or else the last album. */
export const resumeAlbum = () => showAlbum(reviewKey ? { kind: "review", key: reviewKey } : { kind: "remembered" });

export function showReviewedFolder(): void {
  if (reviewKey) void resumeAlbum();
}
