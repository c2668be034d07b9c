import { ModelError } from "../../weights/files.ts";

const FULL = ["ENOSPC", "EDQUOT"];
const FORBIDDEN = ["EACCES", "EPERM", "EROFS", "ENOTDIR"];

/** If `cause` is a disk that is full or forbidden, says what to do. `variable` is the one that moves `folder`. */
export function explainStorage(cause: unknown, folder: string, variable: string): void {
  const { code = "" } = cause as NodeJS.ErrnoException;
  const moving = `set ${variable} to another folder`;
  if (FULL.includes(code)) throw new ModelError(`There is no room in ${folder}. Free some, or ${moving}.`, { cause });
  if (FORBIDDEN.includes(code)) {
    throw new ModelError(`${folder} cannot be written to (${code}). Allow that, or ${moving}.`, { cause });
  }
}
