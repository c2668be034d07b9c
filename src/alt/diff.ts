import { formatPatch, OMIT_HEADERS, type StructuredPatch, type StructuredPatchHunk } from "diff";

const CONTEXT = 3;

export interface Replacement {
  range: [start: number, end: number];
  text: string;
}

/** Each with its line end. */
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const marked = (mark: string, lines: string[]) =>
  lines.flatMap((line) =>
    line.endsWith("\n") ? mark + line.slice(0, -1) : [mark + line, "\\ No newline at end of file"],
  );

/** The part of `text` from `start` to `end`. The replacements are in order, and lie within it. */
export function replaced(text: string, replacements: Replacement[], start = 0, end = text.length): string {
  const from = (at: number) => replacements[at - 1]?.range[1] ?? start;
  const pieces = replacements.map((one, at) => text.slice(from(at), one.range[0]) + one.text);
  return pieces.join("") + text.slice(from(replacements.length), end);
}

/** The runs of whole lines that the replacements touch. */
function blocksOf(text: string, replacements: Replacement[]) {
  const blocks: { start: number; end: number; within: Replacement[] }[] = [];
  for (const replacement of replacements) {
    const [from, to] = replacement.range;
    let block = blocks.at(-1);
    // A minified page is one line, whose ends must not be looked for again and again.
    if (!block || (from >= block.end && block.end < text.length)) {
      const start = from === 0 ? 0 : text.lastIndexOf("\n", from - 1) + 1;
      block = { start, end: start, within: [] };
      blocks.push(block);
    }
    if (to >= block.end) block.end = text.indexOf("\n", to) + 1 || text.length;
    block.within.push(replacement);
  }
  return blocks;
}

/** People read the diff, so a name is quoted only if it must be. `patch` ends any other at a space, unless a tab ends it. */
function inHeader(name: string): string {
  if (/[\t\n\r]/.test(name)) return JSON.stringify(name);
  return name.includes(" ") ? `${name}\t` : name;
}

/** Made from the replacements, since comparing two texts takes time quadratic in the number of lines that differ. */
export function diffOf(name: string, text: string, replacements: Replacement[]): string {
  const hunks: StructuredPatchHunk[] = [];
  let [from, oldLine, newLine] = [0, 1, 1];
  function add(mark: " " | "-" | "+", lines: string[]) {
    const hunk = hunks[hunks.length - 1];
    for (const line of marked(mark, lines)) hunk.lines.push(line);
    if (mark !== "+") hunk.oldLines += lines.length;
    if (mark !== "-") hunk.newLines += lines.length;
  }

  for (const { start, end, within } of blocksOf(text, replacements)) {
    const [between, before, after] = [
      text.slice(from, start),
      text.slice(start, end),
      replaced(text, within, start, end),
    ].map(linesOf);
    let context = between;
    if (hunks.length === 0 || between.length > 2 * CONTEXT) {
      if (hunks.length > 0) add(" ", between.slice(0, CONTEXT));
      context = between.slice(-CONTEXT);
      const skipped = between.length - context.length;
      hunks.push({ oldStart: oldLine + skipped, newStart: newLine + skipped, oldLines: 0, newLines: 0, lines: [] });
    }
    add(" ", context);
    add("-", before);
    add("+", after);
    [from, oldLine, newLine] = [end, oldLine + between.length + before.length, newLine + between.length + after.length];
  }
  if (hunks.length > 0) add(" ", linesOf(text.slice(from)).slice(0, CONTEXT));

  // The library would write each accent in a name as octal escapes.
  const header = `--- ${inHeader(`a/${name}`)}\n+++ ${inHeader(`b/${name}`)}\n`;
  return header + formatPatch({ hunks } as StructuredPatch, OMIT_HEADERS);
}
