import type { Clerk } from "../../../album/clerk.ts";
import type { Folder } from "../../../album/folder.ts";
import { type Call, type Listing, REVIEW_PATH } from "../../../album/review.ts";

const ABSENT = 404;

/** The album that `trigate review` serves. */
export async function reviewedAlbum(key: string): Promise<Listing & Clerk & Pick<Folder, "read">> {
  async function ask(query: { file?: string; call?: Call }, options?: RequestInit): Promise<Response> {
    const response = await fetch(`${REVIEW_PATH}?${new URLSearchParams(query)}`, {
      ...options,
      headers: { Authorization: `Bearer ${key}` },
    }).catch((cause) => Promise.reject(new Error("“trigate review” has stopped. Run it again.", { cause })));
    if (!response.ok && response.status !== ABSENT) throw new Error(await response.text());
    return response;
  }
  const calling =
    (call: Call) =>
    async (...given: unknown[]) =>
      (await ask({ call }, { method: "POST", body: JSON.stringify(given) })).json();

  const listing = await ask({});
  if (!listing.ok) throw new Error("This address works only with “trigate review”.");
  return {
    ...((await listing.json()) as Listing),
    survey: calling("survey"),
    save: calling("save"),
    async read(file) {
      const response = await ask({ file });
      if (!response.ok) return undefined;
      const version = (response.headers.get("ETag") as string).slice(1, -1);
      return { bytes: new Uint8Array(await response.arrayBuffer()), version };
    },
  };
}
