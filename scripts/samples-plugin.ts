import { existsSync } from "node:fs";
import path from "node:path";
import type { Plugin, ResolvedConfig } from "vite";
import { KEPT_FOLDER, keeping, keptFile, packKept } from "../src/app/share/kept.ts";
import { precomputedFile, SAMPLES } from "../src/app/sources/samples.ts";
import { sampleCaptions } from "./cached-captions.ts";
import { publicCatalogue } from "./catalogue-plugin.ts";

interface Output {
  fileName: string;
  contents(): Promise<string | Uint8Array>;
}

/** The files of each model that can run. Its captions for links are among them only until they have been kept. */
async function outputsOf(config: ResolvedConfig): Promise<Output[][]> {
  const { models } = await publicCatalogue(config);
  return models.flatMap(({ name, revision, bytes }) => {
    if (bytes === undefined || revision === undefined) return [];
    const folder = path.join(config.publicDir, "models", name);
    let captions: ReturnType<typeof sampleCaptions> | undefined;
    const precomputed = SAMPLES.map(({ id }) => ({
      fileName: `models/${precomputedFile(name, id)}`,
      async contents() {
        captions ??= sampleCaptions(folder, "this-device");
        return JSON.stringify((await captions)[id]);
      },
    }));
    const forLinks = {
      fileName: keptFile(name, revision),
      contents: async () => packKept(keeping({}, await sampleCaptions(folder, "any-device"))),
    };
    return [existsSync(path.join(config.publicDir, forLinks.fileName)) ? precomputed : [...precomputed, forLinks]];
  });
}

/** Runs the site's real models on the samples: for a build, or when the dev server is first asked. */
export function precomputedSamples(): Plugin {
  let config: ResolvedConfig;
  return {
    name: "precomputed-samples",
    configResolved(resolved) {
      config = resolved;
    },
    configureServer(server) {
      const contentsOf = async (address: string) =>
        (await outputsOf(config))
          .flat()
          .find(({ fileName }) => encodeURI(config.base + fileName) === address)
          ?.contents();
      server.middlewares.use(({ url = "" }, response, next) => {
        if (!/\/samples\/.*\.json$/.test(url) && !url.includes(`/${KEPT_FOLDER}/`)) return next();
        contentsOf(url).then((contents) => (contents ? response.end(contents) : next()), next);
      });
    },
    async generateBundle() {
      const emitting = (await outputsOf(config)).map(async (outputs) => {
        for (const { fileName, contents } of outputs)
          this.emitFile({ type: "asset", fileName, source: await contents() });
      });
      await Promise.all(emitting);
    },
  };
}
