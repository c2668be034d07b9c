import Papa from "papaparse";
import type { ExportFormat } from "./choices.ts";

export interface Row {
  name: string;
  text: string;
  unsure?: unknown;
  /** The photo's own caption, where `text` is another. */
  existing?: string;
  /** For COCO. By default, rows are numbered from 1. */
  id?: number;
  /** More keys for a jsonl row. */
  details?: object;
}

/**
 * Gives a list piece by piece, so that it can be printed as it comes. After `end` it is whole, however few its rows.
 * A piece is whole lines, since on a terminal a progress bar is drawn over an unfinished one.
 */
export interface Exporter {
  start: string;
  row(row: Row): string;
  end(): string;
}

/** Papa Parse's own pattern misses a formula with a line break in it. Japanese Excel also runs the wide signs. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

export const withoutFormulaGuard = (cell: string): string =>
  (cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell).replace(/;'(?=[ "]*[=+\-@])/g, ";");

/** Nothing that would break a line or a column, or that a terminal would obey. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

/** Six digits say all that a float32 knows, in a third of the text. */
export const rounded = (_key: string, value: unknown) =>
  typeof value === "number" ? Number(value.toPrecision(6)) : value;

const marks = ({ unsure, existing }: Row) => ({ unsure: unsure ? true : undefined, existing });

const lines = (row: Exporter["row"], start = ""): Exporter => ({ start, row, end: () => "" });

/** Where Excel's list separator is a semicolon, it would start a new cell at one, so what follows is guarded too. */
function csvLine(cells: string[]): string {
  const guarded = cells.map((cell) => cell.replace(/;(?=[ "]*[=+\-@])/g, ";'"));
  return `${Papa.unparse([guarded], { escapeFormulae: FORMULA })}\r\n`;
}

function coco(): Exporter {
  const images: string[] = [];
  // An annotation waits for the next, which tells whether its line ends in a comma.
  let waiting = "";
  return {
    start: '{"info":{},"licenses":[],"annotations":[\n',
    row(row) {
      const { id = images.length + 1 } = row;
      images.push(JSON.stringify({ id, file_name: row.name }));
      const line = waiting && `${waiting},\n`;
      waiting = JSON.stringify({ id, image_id: id, caption: row.text, ...marks(row) });
      return line;
    },
    end: () => `${waiting && `${waiting}\n`}],"images":[\n${images.join(",\n")}\n]}\n`,
  };
}

const EXPORTERS: Record<ExportFormat, () => Exporter> = {
  text: () => lines(({ name, text }) => `${oneLine(name)}\t${oneLine(text)}\n`),
  jsonl: () =>
    lines(
      (row) => `${JSON.stringify({ file_name: row.name, text: row.text, ...marks(row), ...row.details }, rounded)}\n`,
    ),
  // Without the byte order mark, Excel takes the file for the system's old encoding.
  csv: () =>
    lines(
      ({ name, text, unsure, existing = "" }) => csvLine([name, text, unsure ? "true" : "", existing]),
      `\uFEFF${csvLine(["file_name", "text", "unsure", "existing"])}`,
    ),
  coco,
};

export const exporterFor = (format: ExportFormat): Exporter => EXPORTERS[format]();

export function exportText(format: ExportFormat, rows: Row[]): string {
  const { start, row, end } = exporterFor(format);
  return start + rows.map(row).join("") + end();
}
