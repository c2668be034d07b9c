import { beforeEach, expect, test, vi } from "vitest";
import { usePhoto } from "../photo/store.ts";
import { captionOptions, steer, steeringOptions, useSettings } from "./store.ts";

// The real one needs a browser.
vi.mock("../photo/store.ts", async () => ({ usePhoto: (await import("zustand")).create(() => ({})) }));

const openLink = (settings) => usePhoto.setState({ photo: { given: { held: true, settings } } });
const openPhoto = () => usePhoto.setState({ photo: {} });

beforeEach(() => useSettings.setState({}, true));

test("steering outlasts a photo, and an experiment does not", () => {
  steer({ never: ["dog"], panel: "gates", gate: 1, region: [3], continueFrom: "a", sentence: "a cat", word: 1 });
  openPhoto();
  expect(useSettings.getState()).toEqual({ never: ["dog"], panel: "gates" });
});

test("a link's steering is for its own photo, and not for the camera, an album or the next photo", () => {
  steer({ maxWords: 9 });
  for (const startWith of ["a thief", "a spy"]) {
    openLink({ startWith, people: "as-trained" });
    expect(captionOptions()).toEqual({ startWith, people: "as-trained", detail: true });
    expect(steeringOptions()).toEqual({ maxWords: 9 });
  }
  openPhoto();
  expect(captionOptions()).toEqual({ maxWords: 9, detail: true });
});

test("what the user sets while looking at a link is theirs", () => {
  openLink({ startWith: "a thief" });
  steer({ beam: 5 });
  expect(captionOptions()).toEqual({ startWith: "a thief", beam: 5, detail: true });
  openPhoto();
  expect(steeringOptions()).toEqual({ beam: 5 });
});
