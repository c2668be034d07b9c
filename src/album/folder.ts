export interface Contents {
  bytes: Uint8Array<ArrayBuffer>;
  /** Any text that differs once the file has changed. */
  version: string;
}

/** Where an album's files are: a disk, a browser's handle, dropped files or a server. Names are relative, with "/". */
export interface Folder {
  /** The files at any depth, in any order. Those that `isAlbumFile` refuses may be left out. */
  list(): Promise<string[]>;
  /** Undefined if there is no such file. An error's message reads after the file's name. */
  read(name: string): Promise<Contents | undefined>;
  /** In bytes, where that is much quicker to learn than the file is to read. Undefined if there is no such file. */
  sizeOf?(name: string): Promise<number | undefined>;
  /**
   * Writes the whole file or nothing, and gives its new version. Throws `ChangedError` unless the file still has
   * `version`, which is undefined for a file that should not be there yet.
   */
  write(name: string, bytes: Uint8Array<ArrayBuffer>, version: string | undefined): Promise<string>;
  /** Deletes a sidecar. Throws `ChangedError` unless it still has `version`. */
  remove(name: string, version: string): Promise<void>;
}

/** Someone else has written, made or removed the file since it was read. */
export class ChangedError extends Error {
  override name = "ChangedError";

  constructor(file: string) {
    super(`${file} was changed by something else meanwhile, and is left as it is`);
  }
}

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
