import { sketchIn, vectorIn } from "../../model/joint/entry.ts";
import type { JointPlan } from "../../model/joint/network.ts";

/** No encoder's features come near this, and nearly every float with a damaged exponent passes it. */
const MAX_FEATURE = 1e5;

function holds(check: () => boolean): boolean {
  try {
    return check();
  } catch {
    return false;
  }
}

/** A stored vector has length 1, which serves as its checksum. An entry's head will do. */
export const hasSoundVector = (entry: Uint8Array): boolean =>
  holds(() => {
    const { scale, codes } = vectorIn(entry);
    let squares = 0;
    for (let axis = 0; axis < codes.length; axis++) squares += codes[axis] ** 2;
    return Math.abs(scale * Math.sqrt(squares || 1) - 1) < 1e-6;
  });

export const isSound = (encoder: JointPlan["encoder"], entry: Uint8Array): boolean =>
  hasSoundVector(entry) &&
  holds(() =>
    Object.values(sketchIn(encoder, entry)).every(
      (features: Float32Array) => features.every((value) => Math.abs(value) < MAX_FEATURE) && features.some(Boolean),
    ),
  );
