import type { Settings } from "../settings/schema.ts";
import type { View } from "../share/view.ts";
import { decimal } from "../ui/format.ts";

const STEERING = ["startWith", "continueFrom", "never", "mention", "minWords", "maxWords"] as const;

/** A typed sentence is read as it is, whatever steering is set. */
const isSteered = (settings: Settings) =>
  settings.sentence === undefined && STEERING.some((name) => settings[name] !== undefined);

/** What someone who sees only the saved figure must know of it, a line each. */
export function notesOn({ beam: { words }, model, origin, unsure, settings }: View, credit?: string): string[] {
  const { sentence, region, gate } = settings;
  const isTyped = sentence !== undefined;
  const maker = [
    `Trigate, model ${model}`,
    isSteered(settings) && "steered",
    region?.length && "shown only a part of the photo",
    gate !== undefined && `global gate held at ${decimal(gate)}`,
    origin === "shared" && "from a shared link",
  ];
  return [
    isTyped && "This sentence was typed. The model only read it.",
    unsure && `The model is unsure of this ${isTyped ? "picture" : "caption"}.`,
    words[0].attention && "White is where the model looked.",
    words[0].gate !== undefined && "Global gate: how much it leaned on the whole picture.",
    `${maker.filter(Boolean).join(", ")}.`,
    credit && `Photo: ${credit}.`,
  ].filter((note) => typeof note === "string");
}
