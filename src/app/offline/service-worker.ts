/// <reference lib="webworker" />
// Serves one release, whatever the host has by now: every file is stored and fetched by the hash that the build gave it.

import { SITE_HEADERS } from "../../captioner/browser/headers.ts";
import { store, storedFiles } from "../../weights/stored.ts";
import type { Release } from "./release.ts";

declare const self: ServiceWorkerGlobalScope;
/** The build writes it in, so the browser sees a new worker exactly when some file has changed. */
declare const RELEASE: Release;

const { hashes, essentials, models } = RELEASE;
const { scope } = self.registration;
/** One origin may hold several sites. */
const CACHE = `trigate-site ${scope}`;
/** The page downloads and stores these itself, with progress. */
const SHARD = /^models\/.*\.bin$/;

/** Two releases share the entries of the files that they have in common, and no others. */
const keyOf = (file: string) => `${scope}${file}?${encodeURIComponent(hashes[file])}`;
const fileAt = (url: string) => url.slice(scope.length).split(/[?#]/)[0];
const stored = (file: string) => caches.match(keyOf(file), { cacheName: CACHE, ignoreVary: true });
const download = (file: string) => fetch(scope + file, { integrity: hashes[file], cache: "no-cache" });

/** A file is known by its hash, whatever the host says that it varies with. A cache would refuse `Vary: *`. */
async function keep(file: string, response: Response): Promise<void> {
  const headers = new Headers(response.headers);
  headers.delete("Vary");
  await (await caches.open(CACHE)).put(keyOf(file), new Response(response.body, { headers }));
}

/** A bundled file's name has a hash, which the next release may change. */
const lastingNameOf = (file: string) => file.replace(/^(assets\/.*)-[\w-]{8}\./, "$1.");

/** The files of this release that an earlier one had stored, in whatever version. */
async function usedBefore(): Promise<string[]> {
  const keys = await (await caches.open(CACHE)).keys();
  const names = new Set(keys.map(({ url }) => lastingNameOf(fileAt(url))));
  return Object.keys(hashes).filter((file) => names.has(lastingNameOf(file)));
}

/** What worked offline before this release must work offline after it. */
async function install(): Promise<void> {
  const downloads = (await storedFiles(`${scope}models/`)).filter(({ isWhole }) => isWhole);
  const paths = downloads.map(({ path }) => `models/${path}`);
  const used = models.filter(({ folder }, position) => paths.some((path) => position === 0 || path.startsWith(folder)));

  const files = new Set([...essentials, ...(await usedBefore()), ...used.flatMap(({ manifests }) => manifests)]);
  await Promise.all(Array.from(files, async (file) => (await stored(file)) ?? keep(file, await download(file))));
  // On a first visit the page is downloading them already.
  if (!self.registration.active) return;
  for (const shard of new Set(used.flatMap((model) => model.shards))) {
    if (paths.includes(shard)) continue;
    await store(new URL(shard, scope), new Uint8Array(await (await download(shard)).arrayBuffer()));
  }
}

async function activate(): Promise<void> {
  // So that what a first visit goes on to use is kept too.
  await self.clients.claim();
  const cache = await caches.open(CACHE);
  const keys = await cache.keys();
  // Activation does not wait for a still newer release, whose files are in this cache too. That one will tidy up.
  if (self.registration.installing ?? self.registration.waiting) return;
  const current = new Set(Object.keys(hashes).map(keyOf));
  await Promise.all(keys.filter(({ url }) => !current.has(url)).map((key) => cache.delete(key)));
}

async function respond(file: string, event: FetchEvent): Promise<Response> {
  let response = await stored(file).catch(() => undefined);
  if (!response) {
    response = await download(file);
    event.waitUntil(keep(file, response.clone()));
  }
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(SITE_HEADERS)) headers.set(name, value);
  return new Response(response.body, { headers });
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));

self.addEventListener("fetch", (event) => {
  const { url, method, mode } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const path = fileAt(url);
  const file = path === "index.html" ? "" : path;
  if (!Object.hasOwn(hashes, file) || SHARD.test(file)) return;
  const answer = respond(file, event);
  // If storage was emptied and the host has moved on, only the host's page can lead to the new release.
  event.respondWith(mode === "navigate" ? answer.catch(() => fetch(event.request)) : answer);
});

// A page asks this waiting worker to take over. That would hand any other tab the files of a release not its own.
self.addEventListener("message", (event) => {
  const takeOver = async () => {
    const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
    const isAlone = tabs.filter(({ url }) => url.startsWith(scope)).length <= 1;
    event.ports[0].postMessage(isAlone);
    if (isAlone) await self.skipWaiting();
  };
  event.waitUntil(takeOver());
});
