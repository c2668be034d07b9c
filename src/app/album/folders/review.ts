import { ChangedError, type Folder } from "../../../album/folder.ts";
import { type Listing, REVIEW_PATH } from "../../../album/review.ts";

const ABSENT = 404;
const CHANGED = 412;

/** The folder that `trigate review` serves. */
export async function reviewFolder(key: string): Promise<Folder & { about: Omit<Listing, "files"> }> {
  async function ask(file?: string, { headers, ...options }: RequestInit = {}): Promise<Response> {
    const address = file === undefined ? REVIEW_PATH : `${REVIEW_PATH}?${new URLSearchParams({ file })}`;
    const response = await fetch(address, {
      ...options,
      headers: { ...headers, Authorization: `Bearer ${key}` },
    }).catch((cause) => Promise.reject(new Error("“trigate review” has stopped. Run it again.", { cause })));
    if (response.status === CHANGED) throw new ChangedError(file as string);
    if (!response.ok && response.status !== ABSENT) throw new Error(await response.text());
    return response;
  }
  const versionOf = ({ headers }: Response) => headers.get("ETag") as string;

  const listing = await ask();
  if (!listing.ok) throw new Error("This address works only with “trigate review”.");
  const { files, ...about }: Listing = await listing.json();
  return {
    about,
    list: async () => files,
    async read(name) {
      const response = await ask(name);
      if (!response.ok) return undefined;
      return { bytes: new Uint8Array(await response.arrayBuffer()), version: versionOf(response) };
    },
    async write(name, bytes, version) {
      const headers = version === undefined ? undefined : { "If-Match": version };
      return versionOf(await ask(name, { method: "PUT", headers, body: new Blob([bytes]) }));
    },
    async remove(name, version) {
      await ask(name, { method: "DELETE", headers: { "If-Match": version } });
    },
  };
}
