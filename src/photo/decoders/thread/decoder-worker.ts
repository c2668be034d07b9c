import { SHARED_DECODERS } from "../index.ts";
import { answering } from "./answer.ts";

const utif = () => import("../utif-browser.ts");
const answer = answering(
  { ...SHARED_DECODERS, tiff: async () => (await utif()).decodeTiff, jpeg: async () => (await utif()).decodeCmykJpeg },
  (reply) => postMessage(reply),
);
addEventListener("message", ({ data }) => answer(data));
