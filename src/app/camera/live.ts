import type { Beam, Caption } from "../../captioner/caption.ts";
import type { Picture } from "../../photo/picture.ts";
import { resample } from "../../photo/resample.ts";

/** Frames are compared at this size, where a sensor's noise has averaged out. */
const SCENE_SIDE = 16;
/** Of 255. More than a flickering lamp makes. */
const VISIBLE_CHANGE = 20;
/** About the size of a cup held up to the camera. */
const CHANGED_SHARE = 0.03;

export interface Frame {
  /** A few dozen pixels a side, and cheap to make. */
  glimpse: Picture;
  picture(): Promise<Picture>;
}

export interface LiveReading extends Pick<Caption, "grid" | "unsure"> {
  beam: Beam;
}

/** Why the steering cannot be met in this scene. */
export interface LiveRefusal {
  refusal: string;
}

function refusalOf(error: Error): LiveRefusal {
  if (error.name !== "SteeringError") throw error;
  return { refusal: error.message };
}

function differ(scene: Float32Array, other: Float32Array): boolean {
  const changed = scene.filter((value, at) => Math.abs(value - other[at]) > VISIBLE_CHANGE);
  return changed.length > CHANGED_SHARE * scene.length;
}

/**
 * Captions a camera. It asks for a frame only once it is free, so none queues. A still scene is not captioned again,
 * and a moving one keeps its words, with fresh attention, for as long as they are among the model's best.
 */
export async function* liveReadings(
  frames: AsyncIterable<Frame>,
  caption: (picture: Picture) => Promise<Caption>,
): AsyncIterable<LiveReading | LiveRefusal> {
  let last: { scene: Float32Array; text?: string } | undefined;
  for await (const frame of frames) {
    const scene = resample(frame.glimpse, SCENE_SIDE);
    if (last && !differ(scene, last.scene)) continue;
    const answer = await caption(await frame.picture()).catch(refusalOf);
    if ("refusal" in answer) {
      last = { scene };
      yield answer;
      continue;
    }
    const { beams, grid, unsure } = answer;
    const beam = beams.find(({ text }) => text === last?.text) ?? beams[0];
    last = { scene, text: beam.text };
    yield { beam, grid, unsure };
  }
}
