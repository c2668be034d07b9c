import { filled, floatMatrix } from "../ops/matrix.ts";
import type { Activation, CellTerm, Column, Ops } from "../ops/ops.ts";
import { type DecoderPlan, decoderWeights, type WeightSource } from "./decoder-weights.ts";
import type { Features } from "./encoders/encoder.ts";

/** The embedding doubles as the output matrix, which wants smaller values than an input does. */
const EMBEDDING_SCALE = 4;

/** A row for each sentence being written, for each layer. */
export type State<T> = { hidden: T; memory: T }[];

/** What is worked out once for a batch of photos. Each photo has an equal run of the sentences. */
export interface Sight<T> {
  /** V·v. The gate is a scalar, so V·(g v) of Eq. 18 is g times this. */
  globalTerm?: T;
  places?: { groups: number; keys: T; values: T };
  /** An experiment: one number for each sentence, in place of g_t. */
  heldGate?: T;
}

export interface Advance<T> {
  state: State<T>;
  /** g_t, Eq. 17. */
  gate?: T;
  /** α_t, Eq. 20. */
  attention?: T;
  /** Eq. 1. For each layer with gated feedback, a column for each layer that feeds it. */
  feedback: T[];
}

/** Where training drops values out. */
export type DropoutSite = "features" | "word" | "between" | "output";
export type Dropout<T> = (x: T, site: DropoutSite) => T;

/** The 3G decoder, and by its settings each simpler one. Equation numbers are those of the 3G paper. */
export function createDecoder<T>(ops: Ops<T>, plan: DecoderPlan, source: WeightSource<T>, drop: Dropout<T> = (x) => x) {
  const { settings } = plan;
  const weights = decoderWeights(plan, source);
  const affine = (inputs: T[], { weight, bias }: { weight: T; bias: T }, activation?: Activation) =>
    ops.linear(inputs, weight, { bias, activation });
  const wholeCell = settings.cell === "rnn" ? "candidate" : "all";

  function see({ global, local }: Features<T>): Sight<T> {
    const sight: Sight<T> = {};
    if (weights.global) {
      const embedded = affine([drop(global, "features")], weights.global.embed); // Eq. 6
      sight.globalTerm = ops.linear([embedded], weights.global.input);
    }
    if (weights.attention) {
      const { projection, key } = weights.attention;
      const places = drop(local, "features");
      const values = projection ? ops.layerNorm(affine([places], projection), { epsilon: 1e-5 }) : places;
      sight.places = { groups: ops.shape(global).rows, keys: ops.linear([values], key), values };
    }
    return sight;
  }

  /** Eq. 15 and 16. A decoder without local features starts from zero. */
  function initialState({ places }: Sight<T>, sentences: number): State<T> {
    const zero = ops.constant(filled(sentences, settings.hidden, 0));
    if (!places) return weights.layers.map(() => ({ hidden: zero, memory: zero }));
    const mean = ops.meanPool(places.values, places.groups);
    const photos = Array.from({ length: sentences }, (_, row) => Math.floor((row * places.groups) / sentences));
    const means = ops.gather(mean, { of: ops.constant(floatMatrix(sentences, 1, photos)), index: 0 });
    return weights.layers.map(({ initial }) => ({
      hidden: initial ? affine([means], initial.hidden, "tanh") : zero,
      memory: initial ? affine([means], initial.memory, "tanh") : zero,
    }));
  }

  /** Eq. 17, or the constant that section 5.5.1 puts in its place. */
  function globalGate(top: T, position: number): T | undefined {
    if (!weights.global) return undefined;
    if (weights.global.gate) return affine([top], weights.global.gate, "sigmoid");
    return ops.constant(filled(ops.shape(top).rows, 1, settings.global === "always" || position === 0 ? 1 : 0));
  }

  /** Eq. 19 to 21. */
  function attend({ places }: Sight<T>, top: T, word: T) {
    if (!places || !weights.attention) return undefined;
    const { query, score } = weights.attention;
    return ops.additiveAttention({ ...places, query: affine(score ? [top, word] : [top], query), score });
  }

  /** One layer of Eq. 1 to 3 and 9 to 12. `inputs` starts with the word, or the hidden state of the layer below. */
  function cell(index: number, inputs: T[], previous: State<T>, imageTerms: CellTerm<T>[]) {
    const { input, recurrent, feedback } = weights.layers[index];
    const terms: CellTerm<T>[] = [
      { values: affine(inputs, input), into: wholeCell },
      { values: ops.linear([previous[index].hidden], recurrent), into: feedback ? "gates" : wholeCell },
      ...imageTerms,
    ];
    const hiddens = previous.map(({ hidden }) => hidden);
    const gates = feedback && ops.linear([inputs[0], ...hiddens], feedback.gates, { activation: "sigmoid" }); // Eq. 1
    if (feedback && gates) {
      for (const [from, hidden] of hiddens.entries()) {
        const values = ops.linear([hidden], feedback.from[from]);
        terms.push({ values, into: "candidate", gate: { of: gates, index: from } });
      }
    }
    return { ...ops.gatedCell(settings.cell, terms, previous[index].memory), gates };
  }

  /** Reads the embedded word at `position`, where position 0 is the start token. */
  function advance(sight: Sight<T>, previous: State<T>, word: T, position: number): Advance<T> {
    const top = topOf(previous);
    const gate = sight.heldGate ?? globalGate(top, position);
    const attended = attend(sight, top, word);
    // Eq. 18
    const globalTerms: CellTerm<T>[] =
      gate && sight.globalTerm ? [{ values: sight.globalTerm, into: wholeCell, gate: { of: gate, index: 0 } }] : [];

    const cells = [cell(0, attended ? [word, attended.context] : [word], previous, globalTerms)];
    while (cells.length < settings.layers)
      cells.push(cell(cells.length, [drop(topOf(cells), "between")], previous, []));
    const state = cells.map(({ hidden, memory }) => ({ hidden, memory }));
    return { state, gate, attention: attended?.weights, feedback: cells.flatMap(({ gates }) => gates || []) };
  }

  return {
    see,
    initialState,
    advance,
    /** Eq. 8. */
    embed: (tokens: Column<T>): T => drop(ops.gather(weights.embedding, tokens, EMBEDDING_SCALE), "word"),
    /** Eq. 13. */
    logits: (top: T): T => ops.linear([drop(top, "output")], weights.embedding, { bias: weights.outputBias }),
  };
}

export type Decoder<T> = ReturnType<typeof createDecoder<T>>;

export const topOf = <T>(state: State<T>): T => state[state.length - 1].hidden;
