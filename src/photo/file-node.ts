import { open, readFile, stat } from "node:fs/promises";
import { checkSize, type Header, readHeader } from "./header.ts";
import { PhotoError } from "./picture.ts";

/** Nearly every camera's metadata ends before this. */
const HEAD_BYTES = 1 << 17;

export interface PhotoFile {
  header: Header;
  file: Uint8Array;
  /** Set when `file` is only the first bytes, and the decoder is to read from here. */
  path?: string;
}

/** sharp maps a JPEG into memory, which is quicker than handing it a copy. */
async function headOfJpeg(path: string): Promise<PhotoFile | undefined> {
  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(HEAD_BYTES));
    const file = buffer.subarray(0, bytesRead);
    const header = readHeader(file);
    return header.format === "jpeg" && header.scans === undefined ? { header, file, path } : undefined;
  } catch {
    // The whole file will tell what is wrong, if anything is.
    return undefined;
  } finally {
    await handle.close();
  }
}

/** Reads no more than it must of a photo, and nothing of a file past the limit. Every failure is a `PhotoError`. */
export async function readPhotoFile(path: string): Promise<PhotoFile> {
  try {
    const status = await stat(path);
    if (!status.isFile()) throw new PhotoError("not a file");
    checkSize(status.size);
    // libvips takes brackets at the end of a name for options.
    const jpeg = status.size > HEAD_BYTES && !path.endsWith("]") && (await headOfJpeg(path));
    if (jpeg) return jpeg;
    const file = await readFile(path);
    return { file, header: readHeader(file) };
  } catch (cause) {
    if (cause instanceof PhotoError) throw cause;
    const { code } = cause as NodeJS.ErrnoException;
    throw new PhotoError(code === "ENOENT" ? "missing" : `not readable (${code})`, { cause });
  }
}
