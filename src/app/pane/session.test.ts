import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { openModel } from "../../captioner/browser/client.ts";
import { usePhoto } from "../photo/store.ts";
import { steer, useSettings } from "../settings/store.ts";
import { startSession } from "./session.ts";

// These need a browser. What is tested is when the model is asked, and what shows until it answers.
vi.hoisted(() => vi.stubGlobal("location", { search: "" }));
vi.mock("../models/site.ts", () => ({ SITE_MODELS: "" }));
vi.mock("../photo/store.ts", async () => ({ usePhoto: (await import("zustand")).create(() => ({})) }));
vi.mock("../../captioner/browser/client.ts", () => ({ openModel: vi.fn() }));

const captionOf = (text) => ({ beams: [{ text, words: text.split(" ").map((word) => ({ word })) }] });
const show = (given) =>
  usePhoto.setState({ photo: { given: { model: "m", caption: captionOf("as given"), ...given } } });

function start(options) {
  let arrive = () => {};
  const ready = new Promise((resolve) => (arrive = resolve));
  const caption = vi.fn(() => ready.then(() => captionOf("as computed")));
  openModel.mockReturnValue({ ready, caption, close() {} });
  const session = startSession({ name: "m" }, options);
  onTestFinished(session.close);
  return { session, arrive, caption, text: () => session.store.getState().result?.caption.beams[0].text };
}

afterEach(() => {
  openModel.mockReset();
  usePhoto.setState({ photo: undefined });
  useSettings.setState({}, true);
});

test("a precomputed caption stands in only while the model loads", async () => {
  const { arrive, text } = start();
  show();
  expect(text()).toBe("as given");
  arrive();
  await expect.poll(text).toBe("as computed");
  show();
  expect(text()).toBeUndefined();
});

test("a caption of another model, or with other settings, does not stand in", () => {
  const { text } = start();
  show({ model: "other" });
  expect(text()).toBeUndefined();
  steer({ never: ["dog"] });
  show();
  expect(text()).toBeUndefined();
});

test.each([
  ["its button", (session) => session.recompute()],
  ["a change of steering", () => steer({ beam: 2 })],
])("a held caption brings its settings, and downloads nothing until %s", async (_, ask) => {
  const { session, arrive, caption, text } = start({ held: true });
  show({ held: true, settings: { gate: 0, word: 1 } });
  expect(session.store.getState().result.selection.getState()).toEqual({ beam: 0, pinned: 1 });
  steer({ panel: "gates" });
  expect(openModel).not.toHaveBeenCalled();

  ask(session);
  expect(text()).toBe("as given");
  arrive();
  await expect.poll(text).toBe("as computed");
  expect(caption).toHaveBeenCalledExactlyOnceWith(undefined, expect.objectContaining({ gate: 0 }));
});

test("a model that failed to load is tried again when it is next needed, but not once closed", async () => {
  openModel.mockReturnValueOnce({ ready: Promise.reject(new Error("offline")), close() {} });
  const { session, arrive } = start();
  await expect.poll(() => session.store.getState().problem).toBe("offline");
  arrive();
  await session.open();
  expect(session.store.getState()).toMatchObject({ isReady: true, problem: undefined });
  session.close();
  expect(session.open).toThrow(expect.objectContaining({ name: "AbortError" }));
});
