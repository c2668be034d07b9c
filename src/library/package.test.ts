import { execFile } from "node:child_process";
import { cp, mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import path from "node:path";
import { promisify } from "node:util";
import { parseAst } from "vite";
import { beforeAll, expect, test } from "vitest";
import { sandbox } from "../training/testing/sandbox.ts";

const scratch = sandbox();
const installed = (...parts) => scratch("app", "node_modules", "trigate", ...parts);
const filesIn = async (folder) => (await readdir(folder, { recursive: true })).sort();
const { scripts: _, ...packageJson } = JSON.parse(await readFile("package.json", "utf8"));
const command = installed(packageJson.bin.trigate);
const DOG = path.resolve("public/samples/dog.jpg");

const userFolders = { HOME: scratch("home"), XDG_DATA_HOME: scratch("home"), LOCALAPPDATA: scratch("home") };
const env = { ...process.env, TRIGATE_MODELS: "", TRIGATE_CACHE: scratch("cache"), ...userFolders };
const execute = (file, args, cwd = scratch("app")) => promisify(execFile)(file, args, { cwd, env });
const node = async (...args) => (await execute(process.execPath, args)).stdout;

/** Unpacks the tarball as npm would, and links in its declared dependencies alone, which needs no network. */
beforeAll(async () => {
  // From a copy with no scripts, since some versions of npm would build again under the other tests' feet.
  for (const part of ["bin", "build", "lib", "public", "examples", "LICENSE"]) {
    await cp(part, scratch("source", part), { recursive: true });
  }
  await writeFile(scratch("source", "package.json"), JSON.stringify(packageJson));
  const { stdout } = await execute("npm", ["pack", "--silent"], scratch("source"));
  await mkdir(installed(), { recursive: true });
  await execute("tar", ["-xzf", scratch("source", stdout.trim()), "--strip-components=1"], installed());
  for (const name of [...Object.keys(packageJson.dependencies), "@types/node"]) {
    await mkdir(path.dirname(installed("..", name)), { recursive: true });
    await symlink(path.resolve("node_modules", name), installed("..", name));
  }
  await cp("public/models/encoders", scratch("cache", "models", "encoders"), { recursive: true });
});

test("the tarball has no encoder, and imports only what it declares", async () => {
  expect((await filesIn(installed("public"))).filter((file) => file.includes("encoders"))).toEqual([]);
  for (const file of await readdir(installed("build"))) {
    const names = parseAst(await readFile(installed("build", file), "utf8"))
      .body.flatMap(({ source }) => source?.value ?? [])
      .filter((name) => !name.startsWith(".") && !isBuiltin(name))
      .map((name) => name.match(/^(@[^/]+\/)?[^/]+/)[0]);
    expect(Object.keys(packageJson.dependencies), file).toEqual(expect.arrayContaining(names));
  }
});

test("no module imports a worker's first file, which a dev server would then run twice", async () => {
  const files = (await readdir(installed("lib", "browser"))).filter((file) => file.endsWith(".js"));
  const code = (await Promise.all(files.map((file) => readFile(installed("lib", "browser", file), "utf8")))).join();
  const workers = [...code.matchAll(/new Worker\(new URL\(.([^"`]+)/g)].map(([, file]) => file);
  expect(workers.length).toBeGreaterThan(3);
  const imported = [...code.matchAll(/(?:from|import\(?)["`]([^"`]+)/g)].map(([, file]) => file);
  expect(workers.filter((file) => imported.includes(file))).toEqual([]);
});

test("a copy that was never built says so", async () => {
  await cp(installed("bin"), scratch("unbuilt", "bin"), { recursive: true });
  await cp(installed("package.json"), scratch("unbuilt", "package.json"));
  await expect(node(scratch("unbuilt", packageJson.bin.trigate))).rejects.toThrow("has not been built");
});

test("the command and the import caption a photo, and write nothing into the package", async () => {
  const before = await filesIn(installed());
  const line = await node(command, "caption", DOG, "--model", "flickr8k");
  expect(line).toMatch(/\bdog\b/);

  // This kind is decoded in a thread, which has a file of its own.
  expect(await node(command, "caption", path.resolve("src/photo/testing/fixtures/turned.jxl"))).toMatch(/\.\n$/);

  await node(command, "models", "--model", "flickr8k", "--out", "hosted");
  const [encoder] = await readdir(scratch("app", "hosted", "encoders"));
  for (const folder of ["flickr8k", `encoders/${encoder}`]) {
    expect(await filesIn(scratch("app", "hosted", folder))).toEqual(await filesIn(`public/models/${folder}`));
  }

  // It never calls `dispose`, and must exit all the same.
  const script = `import { loadCaptioner } from "trigate";
    const captioner = await loadCaptioner({ model: "hosted/flickr8k" });
    console.log((await captioner.caption(process.argv[1])).text);`;
  expect(await node("--input-type=module", "--eval", script, DOG)).toBe(line);
  expect(await filesIn(installed())).toEqual(before);
});

test("a trained model goes in the user's folder, has its language, and embeds photos beside their sentences", async () => {
  const sentences = { dog: "A dog sits on the grass.", street: "Buildings on a city street." };
  for (const [name, sentence] of Object.entries(sentences)) {
    await cp(`public/samples/${name}.jpg`, scratch("app", "data", `${name}.jpg`));
    await writeFile(scratch("app", "data", `${name}.txt`), sentence);
  }
  const train = (name) =>
    node(command, ..."train --from flickr8k --epochs 0 --data data --language en_gb --name".split(" "), name);
  await expect(train("m-rnn")).rejects.toThrow("already holds a model");
  await train("mine");
  expect((await filesIn(scratch("home"))).join()).toContain(path.join("mine", "manifest.json"));

  const script = `import { openAsBlob } from "node:fs";
    import { loadCaptioner } from "trigate";
    const mine = await loadCaptioner({ model: "mine" });
    const inputs = [{ text: "a dog qwzx on the grass" }, await openAsBlob("data/dog.jpg"), "data/street.jpg"];
    const [query, ...photos] = await Promise.all(inputs.map((input) => mine.embed(input)));
    const [dog, street] = photos.map(({ vector }) => vector.reduce((sum, value, at) => sum + value * query.vector[at], 0));
    console.log(JSON.stringify({ dog, street, unknown: query.unknown, ...(await mine.caption(inputs[1])) }));`;
  const { dog, street, unknown, language } = JSON.parse(await node("--input-type=module", "--eval", script));
  expect({ unknown, language }).toEqual({ unknown: ["qwzx"], language: "en-GB" });
  expect(dog).toBeGreaterThan(street);
});

test.each([
  ["Node", '"a.jpg"', ["--module", "nodenext", "--types", "node"]],
  ["a bundler", "new Image()", ["--module", "preserve"]],
])("the types hold for %s", async (_, photo, options) => {
  const source = `import { type CaptionResult, loadCaptioner } from "trigate";
    const captioner = await loadCaptioner({ onProgress: ({ done, total }) => done / total });
    const result: CaptionResult = await captioner.caption(${photo}, { never: ["a"], signal: AbortSignal.abort() });
    export const fields: [string, boolean, string] = [result.text, result.unsure, result.language];
    export const vector: Float32Array = (await captioner.embed({ text: "a dog" })).vector;
    // @ts-expect-error
    await captioner.caption(${photo}, { people: "other" });`;
  await writeFile(scratch("app", "use.mts"), source);
  const checking = execute(path.resolve("node_modules/.bin/tsc"), ["--strict", "--noEmit", ...options, "use.mts"]);
  expect((await checking.catch((failure) => failure)).stdout).toBe("");
});
