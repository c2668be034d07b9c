import { isQuantised, type Matrix, valuesOf } from "../matrix.ts";
import type { Heap } from "./heap.ts";
import { type Exports, PANEL_COLUMNS, roundUp, VECTOR, WORD } from "./layout.ts";

/** A constant is stored as `floats` if it is read row by row, and as `panels` if it is a product's weight. */
type Form = "floats" | "panels";

/** A quantised weight's grids follow its panels. */
export function panelLayout(weight: Matrix) {
  const chunks = Math.ceil((weight.columns * (isQuantised(weight) ? 1 : WORD)) / VECTOR);
  const outputs = roundUp(weight.rows, PANEL_COLUMNS);
  return { chunks, outputs, panelsSize: outputs * chunks * VECTOR };
}

function storeFloats(heap: Heap, matrix: Matrix): number {
  const values = valuesOf(matrix);
  const address = heap.allocate(values.byteLength);
  heap.floats(address, values.length).set(values);
  return address;
}

function storePanels(heap: Heap, kernels: Exports, weight: Matrix): number {
  const { chunks, outputs, panelsSize } = panelLayout(weight);
  const lineSize = chunks * VECTOR;
  const panels = heap.allocate(panelsSize + 3 * outputs * WORD);
  const grids = panels + panelsSize;
  if (isQuantised(weight)) {
    for (const [part, values] of [weight.step, weight.minimum, weight.step].entries()) {
      heap
        .floats(grids + part * outputs * WORD, outputs)
        .fill(0)
        .set(values);
    }
  }

  const elements = isQuantised(weight) ? weight.codes : weight.values;
  const bytes = new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength);
  const rowSize = bytes.length / weight.rows;
  const lines = heap.allocate(PANEL_COLUMNS * lineSize);
  const staged = heap.bytes(lines, PANEL_COLUMNS * lineSize).fill(0);
  for (let first = 0; first < outputs; first += PANEL_COLUMNS) {
    for (let line = 0; line < PANEL_COLUMNS; line++) {
      staged.set(bytes.subarray((first + line) * rowSize, (first + line + 1) * rowSize), line * lineSize);
    }
    const panel = panels + first * lineSize;
    kernels.packPanel(lines, chunks, panel);
    if (isQuantised(weight)) kernels.scaleByCodeSums(panel, chunks, grids + (2 * outputs + first) * WORD);
  }
  heap.free(lines);
  return panels;
}

export interface Constants {
  /** The matrix's address. It is stored once, for as long as any user holds it. */
  hold(user: object, matrix: Matrix, form: Form): number;
  release(user: object): void;
}

interface Entry {
  address: number;
  users: Set<object>;
}

export function createConstants(heap: Heap, kernels: Exports): Constants {
  // Weak, so that a matrix that nobody will compile again is not in memory twice.
  const stored: Record<Form, WeakMap<Matrix, Entry>> = { floats: new WeakMap(), panels: new WeakMap() };
  const held = new Set<Entry>();
  return {
    hold(user, matrix, form) {
      let entry = stored[form].get(matrix);
      if (!entry || !held.has(entry)) {
        const address = form === "floats" ? storeFloats(heap, matrix) : storePanels(heap, kernels, matrix);
        entry = { address, users: new Set() };
        stored[form].set(matrix, entry);
        held.add(entry);
      }
      entry.users.add(user);
      return entry.address;
    },
    release(user) {
      for (const entry of held) {
        if (!entry.users.delete(user) || entry.users.size > 0) continue;
        heap.free(entry.address);
        held.delete(entry);
      }
    },
  };
}
