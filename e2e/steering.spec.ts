import type { Page } from "@playwright/test";
import { onlyModel } from "./testing/album.ts";
import { captionIn, clickSample, expect, expectAccessible, openWithDog, test, wordsIn } from "./testing/page.ts";

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const table = (page: Page) => page.getByRole("table", { name: "Each word’s figures" });
const announcement = (page: Page) => page.getByTestId("pane").getByRole("status");

async function column(page: Page, heading: string) {
  const position = (await table(page).getByRole("columnheader").allTextContents()).indexOf(heading) + 1;
  return table(page).locator(`tbody td:nth-child(${position})`).allTextContents();
}

async function explore(page: Page, panel: string) {
  if ((await button(page, "Explore").getAttribute("aria-expanded")) === "false") await button(page, "Explore").click();
  await button(page, panel).click();
}

async function enter(page: Page, label: string, text: string) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press("Enter");
}

// These tests know this model's words.
test.beforeEach(({ page }) => onlyModel(page));

test("the tools load on demand, and each kind of steering holds and can be undone", async ({ page, requests }) => {
  await openWithDog(page);
  const original = await captionIn(page).textContent();
  expect(requests.filter((request) => request.includes("Explorer"))).toEqual([]);
  await explore(page, "Steer");

  await enter(page, "Never say", "Dog");
  await expect(captionIn(page)).not.toHaveText(/\bdog\b/);
  await enter(page, "Start with", "two");
  await enter(page, "Mention", "snow, red");
  await page.getByLabel("Most words").selectOption("9");
  await page.getByLabel("Fewest words").selectOption("9");
  await page.getByLabel("Beam width").selectOption("5");
  const beams = page.getByTestId("beams").locator("button > :first-child");
  await expect(beams).toHaveText(Array(5).fill(/^(?=.*\bsnow\b)(?=.*\bred\b)(?!.*\bdog\b)Two( \S+){8}$/));
  await expect(announcement(page)).toContainText(await captionIn(page).textContent());

  await enter(page, "Mention", "frisbeee");
  await expect(page.getByRole("alert").filter({ hasText: "“frisbeee”. It knows “frisbee”" })).toBeVisible();
  const undo = button(page, /^Undo/);
  await expect(undo).toHaveCount(6);
  for (let left = 6; left > 0; left--) await undo.first().click();
  await expect(captionIn(page)).toHaveText(original);
  await expect(page.getByText("frisbeee")).toHaveCount(0);
  await expect(page.getByLabel("Start with")).toHaveValue("");
});

test("people are neutral until the switch is turned off", async ({ page }) => {
  await page.goto("./");
  await clickSample(page, "Photographer");
  await expect(page.getByTestId("backend")).toBeVisible();
  await expect(captionIn(page)).toHaveText(/^A person /);
  await explore(page, "Steer");
  await page.getByRole("switch", { name: "Neutral words for people" }).uncheck();
  await expect(captionIn(page)).toHaveText(/^A man /);
});

test("a runner-up can be picked by keyboard, and a new photo forgets it", async ({ page }) => {
  await openWithDog(page);
  await wordsIn(page).first().focus();
  await page.keyboard.press("ArrowRight");
  const best = page.getByTestId("runners-up").getByRole("button").first();
  const word = await best.locator("span").first().textContent();
  await page.keyboard.press("Tab");
  await expect(best).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(captionIn(page)).toHaveText(new RegExp(`^A ${word} `));
  await expect(wordsIn(page).nth(1)).toBeFocused();
  await expect(wordsIn(page).nth(1)).toHaveAttribute("aria-pressed", "true");
  await clickSample(page, "Street");
  await expect(button(page, /^Undo/)).toHaveCount(0);
});

test("a brushed region holds the attention, by mouse or by keyboard", async ({ page }) => {
  await openWithDog(page);
  await explore(page, "Brush");
  const brush = page.getByRole("application");
  await expect(brush).toBeFocused();
  const places = async () => [...new Set(await column(page, "Looked most at"))];
  for (const key of [...Array(5).fill("ArrowLeft"), ...Array(5).fill("ArrowUp"), "Space"])
    await page.keyboard.press(key);
  await expect(brush).toContainText("Row 2, column 2 of 14, brushed");
  await expect.poll(places).toEqual(["top left"]);
  await page.keyboard.press("Delete");
  await expect(page.getByTestId("region")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await expect(button(page, "Brush")).toBeFocused();

  await brush.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await brush.boundingBox();
  await page.mouse.move(x + 0.85 * width, y + 0.85 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.95 * width, y + 0.9 * height);
  await page.mouse.up();
  await expect.poll(places).toEqual(["bottom right"]);
});

test("the global gate can be held, and the feedback gates charted", async ({ page }) => {
  await openWithDog(page);
  await explore(page, "Gates");
  const gates = async () => [...new Set(await column(page, "Global gate"))];
  const scores = [];
  for (const [key, held] of [
    ["Home", "0.00"],
    ["End", "1.00"],
  ]) {
    await page.getByRole("slider", { name: "Global gate" }).press(key);
    await expect.poll(gates).toEqual([held]);
    scores.push(await page.getByTestId("beams").textContent());
  }
  expect(scores[0]).not.toBe(scores[1]);
  await page.getByRole("switch", { name: "Hold the global gate" }).uncheck();
  await expect.poll(async () => (await gates()).length).toBeGreaterThan(2);

  await page.getByRole("switch", { name: "Chart the feedback gates" }).check();
  await expect(page.getByTestId("feedback").locator("circle")).toHaveCount(4 * (await wordsIn(page).count()));
  const [, second] = await column(page, "Layer 2 to 1");
  await explore(page, "How it works");
  await wordsIn(page).nth(1).click();
  await expect(page.getByTestId("network")).toContainText(`Layer 2 to 1: ${second}`);
  await expect(page.getByTestId("network").getByRole("img")).toContainText((await column(page, "Global gate"))[1]);
});

test("a typed sentence gets its tiles, and is likelier if it fits the photo", async ({ page }) => {
  await openWithDog(page);
  await explore(page, "Your sentence");
  const chances = [];
  for (const sentence of ["A brown dog has a ball.", "A blue car has a wheel."]) {
    await enter(page, "A sentence", sentence);
    await expect(captionIn(page)).toHaveText(sentence);
    await expect(page.getByTestId("tile")).toHaveCount(6);
    chances.push(Number((await page.getByTestId("likelihood").textContent()).match(/(\d+)% a word/)[1]));
  }
  expect(chances[0]).toBeGreaterThan(chances[1]);
  await enter(page, "A sentence", "a <b>quokka</b>");
  await expect(announcement(page)).toContainText("“quokka”.");
});

for (const [doubt, message] of [
  [{ unreadable: { weights: Array(384).fill(0), bias: 1 } }, "The model cannot read"],
  [{ leastConfidence: 0.99 }, "its caption is a guess"],
] as const) {
  test(`an unsure caption says "${message}"`, async ({ page, context }) => {
    await context.route("**/models/flickr8k/manifest.json", async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), doubt } }),
    );
    await openWithDog(page);
    await expect(page.getByTestId("unsure")).toContainText(message);
    await expect(announcement(page)).toContainText(message);
  });
}

test("every tool fits a phone, and axe finds nothing wrong with it", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openWithDog(page);
  await wordsIn(page).nth(1).click();
  await explore(page, "Gates");
  await page.getByRole("switch", { name: "Chart the feedback gates" }).check();
  await page.getByRole("switch", { name: "Hold the global gate" }).check();
  for (const [at, panel] of ["Gates", "Steer", "Brush", "How it works", "Your sentence"].entries()) {
    await page.emulateMedia({ colorScheme: at % 2 ? "dark" : "light" });
    await explore(page, panel);
    await expectAccessible(page);
  }
});
