import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { encodingProblem, textOf } from "../../album/existing.ts";
import { DataError } from "../../album/tables/errors.ts";
import { lineAt, lineOf } from "../../album/tables/lines.ts";

/** Just under the longest string that Node can hold, and over three times Karpathy's file for all of COCO. */
const MAX_BYTES = 500e6;

async function readBytes(file: string): Promise<Buffer> {
  const tooLarge = () =>
    new DataError(`${file}: over the limit of ${MAX_BYTES / 1e6} MB. Divide it into several files.`);
  try {
    if ((await stat(file)).size > MAX_BYTES) throw tooLarge();
    const bytes = await readFile(file);
    return /\.gz$/i.test(file) ? await promisify(gunzip)(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  } catch (cause) {
    if (cause instanceof DataError) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    throw code === "ERR_BUFFER_TOO_LARGE"
      ? tooLarge()
      : new DataError(`${file}: cannot be read (${message}).`, { cause });
  }
}

/** A text file, gzipped or not, with every line ending as "\n". */
export async function readText(file: string): Promise<string> {
  const bytes = await readBytes(file);
  const text = textOf(bytes);
  const lost = isUtf8(bytes) ? -1 : text.indexOf("\uFFFD");
  if (lost >= 0) throw new DataError(encodingProblem(text, lineOf(file, lineAt(text, lost))));
  return text;
}
