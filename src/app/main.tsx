import "./ui/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App.tsx";
import { showReviewedFolder } from "./album/show.ts";
import { pruneDownloads } from "./models/downloads.ts";
import { loadCatalogue, openDefaultModel } from "./models/store.ts";
import { keepForOffline } from "./offline/store.ts";
import { followAddress } from "./share/address.ts";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
showReviewedFolder();
// A share link brings its own caption and model, so it goes before the default model starts to download.
const opening = loadCatalogue().then(followAddress).then(openDefaultModel);
void Promise.all([opening, keepForOffline()]).then(async ([, isLatest]) => {
  // A newer release stores its own shards ahead, and this one's catalogue does not know them.
  if (isLatest) await pruneDownloads();
});
