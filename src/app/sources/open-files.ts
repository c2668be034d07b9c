import { showAlbum } from "../album/show.ts";
import { openPhoto } from "../photo/store.ts";

/** Several files make an album. */
export function openFiles(files: File[]): void {
  if (files.length > 1) void showAlbum({ kind: "loose", files });
  else if (files.length === 1) void openPhoto(files[0], { name: files[0].name });
}
