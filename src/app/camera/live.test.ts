import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { SteeringError } from "../../captioner/options.ts";
import { liveReadings } from "./live.ts";

const SIDE = 64;
const random = seedrandom("camera");

/** A noisy grey wall, with a white square of this side in a corner. */
function frame({ grey = 100, square = 0 }) {
  const data = new Uint8ClampedArray(3 * SIDE * SIDE).map((_, at) => {
    const pixel = Math.floor(at / 3);
    return (pixel % SIDE < square && pixel / SIDE < square ? 255 : grey) + 60 * (random() - 0.5);
  });
  const glimpse = { width: SIDE, height: SIDE, data };
  return { glimpse, picture: async () => glimpse };
}

/** What is shown, when the model's nth caption has these beams. Each beam's score is its caption's number. */
async function shown(scenes: Parameters<typeof frame>[0][], answers: string[][]) {
  let calls = 0;
  const caption = async () => ({ beams: answers[calls++].map((text) => ({ text, score: calls })) });
  const readings = [];
  for await (const { beam } of liveReadings(scenes.map(frame), caption)) readings.push(`${beam.text} ${beam.score}`);
  return readings;
}

test("noise and a flicker leave a caption alone, and something held up to the camera does not", async () => {
  const scenes = [{}, {}, { grey: 108 }, {}, { square: 16 }, { square: 16 }];
  expect(await shown(scenes, [["wall"], ["cup"]])).toEqual(["wall 1", "cup 2"]);
});

test("a slow change adds up", async () => {
  const dusk = Array.from({ length: 6 }, (_, step) => ({ grey: 100 - 4 * step }));
  expect(await shown(dusk, [["day"], ["night"]])).toEqual(["day 1", "night 2"]);
});

test("in a moving scene the words stay while they are among the beams, and their numbers are fresh", async () => {
  const answers = [
    ["sits", "stands"],
    ["stands", "sits"],
    ["runs", "stands"],
  ];
  expect(await shown([{}, { square: 16 }, { square: 32 }], answers)).toEqual(["sits 1", "sits 2", "runs 3"]);
});

test("a scene that the steering cannot meet is passed over, and any other failure ends the captions", async () => {
  const answers = [
    () => Promise.reject(new SteeringError("Ask for less.")),
    async () => ({ beams: [{ text: "cup" }] }),
    () => Promise.reject(new Error("The worker has gone.")),
  ];
  const scenes = [{}, {}, { square: 16 }, { square: 32 }];
  const readings = liveReadings(scenes.map(frame), () => answers.shift()());
  expect((await readings.next()).value).toEqual({ refusal: "Ask for less." });
  expect((await readings.next()).value).toEqual({ beam: { text: "cup" } });
  await expect(readings.next()).rejects.toThrow("The worker has gone.");
});
