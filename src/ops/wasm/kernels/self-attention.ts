import { loop, routine, when } from "../language/control.ts";
import { across, copyLoosely, load, loadOne, maxAcross, store, storeOne, sumAcross } from "../language/memory.ts";
import { floats, type Int } from "../language/values.ts";
import { LANES, PANEL_COLUMNS, PANEL_STEP, VECTOR } from "../layout.ts";
import { FLOATS } from "./arithmetic.ts";
import { exp2 } from "./functions.ts";
import { type Arguments, beginsRun, kernel } from "./kernel.ts";
import { appendChunk, tileFloats } from "./rows-to-tiles.ts";
import { blocksOf, firstChunkOf, multiply, PANEL_CHUNK, packPanel, rowsOfBlock } from "./tiles.ts";

type Job = Arguments<"selfAttention">;
/** The address of one head's part of a token's projections. */
type Part = (token: Int) => Int;

/** Each key is an output. */
function packKeys({ tokens, headWidth, lines, keyPanels }: Job, keyAt: Part): void {
  const chunks = headWidth.divUp(LANES);
  loop(0, tokens.divUp(PANEL_COLUMNS), (panel) => {
    loop(0, PANEL_COLUMNS, (column) => {
      const line = lines.add(column.mul(chunks).mul(VECTOR));
      copyLoosely(keyAt(panel.mul(PANEL_COLUMNS).add(column).min(tokens.sub(1))), line, headWidth);
      store(line.at(headWidth), floats(0));
    });
    packPanel(lines, chunks, keyPanels.add(panel.mul(chunks).mul(PANEL_CHUNK)));
  });
}

/** Each token is a step. The last one also fills the last chunk, where its weight is zero. */
function packValues({ tokens, headWidth, valuePanels }: Job, valueAt: Part): void {
  const steps = tokens.divUp(LANES).mul(LANES);
  loop(0, steps, (step) => {
    const value = valueAt(step.min(tokens.sub(1)));
    loop(0, headWidth.divUp(PANEL_COLUMNS), (panel) => {
      const [from, to] = [
        value.add(panel.mul(PANEL_STEP)),
        valuePanels.add(panel.mul(steps).add(step).mul(PANEL_STEP)),
      ];
      for (const offset of [0, VECTOR]) store(to, load(from, offset), offset);
    });
  });
}

/** Tiles a softmax's numerators. Dividing by their total waits until they have been summed into fewer numbers. */
const tileNumerators = routine("tileNumerators", (scores: Int, count: Int, headWidth: Int, chunk: Int, total: Int) => {
  const scale = floats(Math.LOG2E).div(headWidth.toFloats().sqrt());
  const highest = maxAcross(count, ({ read }) => read(scores));
  const sum = sumAcross(
    count,
    ({ read, within }) => {
      const numerators = within(exp2(read(scores).sub(highest).mul(scale)), 0);
      appendChunk(chunk, numerators);
      return numerators;
    },
    1,
  );
  storeOne(total, sum);
});

/** A task is one block of one head's queries. */
export const selfAttention = kernel("selfAttention", (job, task) => {
  const { tokens, headWidth, tiles, sums, totals } = job;
  const width = job.heads.mul(headWidth);
  const blocks = blocksOf(tokens);
  const headStart = task.task.div(blocks).mul(headWidth);
  const [queryAt, keyAt, valueAt] = [0, 1, 2].map(
    (part) => (token: Int) => job.projections.at(token.mul(3).add(part).mul(width).add(headStart)),
  );
  when(beginsRun(task, blocks), () => {
    packKeys(job, keyAt);
    packValues(job, valueAt);
  });

  const { firstRow, count: rows } = rowsOfBlock(FLOATS, tokens, task.task.rem(blocks));
  const stride = tokens.max(headWidth).divUp(PANEL_COLUMNS).mul(PANEL_STEP);
  const [keyChunks, tokenChunks] = [headWidth.divUp(LANES), tokens.divUp(LANES)];
  loop(0, rows, (row) =>
    tileFloats(queryAt(firstRow.add(row)), headWidth, firstChunkOf(FLOATS, tiles, row, keyChunks)),
  );
  multiply(FLOATS, { tiles, rows, panels: job.keyPanels, columns: tokens, chunks: keyChunks, sums, stride });
  loop(0, rows, (row) =>
    tileNumerators(
      sums.add(row.mul(stride)),
      tokens,
      headWidth,
      firstChunkOf(FLOATS, tiles, row, tokenChunks),
      totals.at(row),
    ),
  );
  multiply(FLOATS, { tiles, rows, panels: job.valuePanels, columns: headWidth, chunks: tokenChunks, sums, stride });
  loop(0, rows, (row) => {
    const share = floats(1).div(loadOne(totals.at(row)));
    const [from, to] = [sums.add(row.mul(stride)), job.output.at(firstRow.add(row).mul(width).add(headStart))];
    across(headWidth, ({ read, write }) => write(to, read(from).mul(share)));
  });
});
