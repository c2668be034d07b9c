import { create } from "zustand";
import { CATALOGUE_FILE, type Catalogue, type ListedModel } from "../../captioner/browser/catalogue.ts";
import type { PickedFolder } from "../../weights/picked.ts";
import { showModel, usePanes } from "../pane/store.ts";
import { notify } from "../ui/Notice.tsx";
import { SITE_MODELS } from "./site.ts";

export interface MenuModel extends ListedModel {
  /** Where the files are, if not on the site. */
  folder?: PickedFolder;
}

export const useModels = create<{ models: MenuModel[] }>(() => ({ models: [] }));

export async function loadCatalogue(): Promise<void> {
  try {
    const response = await fetch(new URL(CATALOGUE_FILE, SITE_MODELS), { cache: "no-cache" });
    if (!response.ok) throw new Error(`status ${response.status}`);
    const { models }: Catalogue = await response.json();
    useModels.setState({ models });
    if (models.length === 0) notify("This site has no model. Run “npx trigate train” to make one.");
  } catch {
    notify("The list of models could not be downloaded. Check the connection and reload the page.");
  }
}

/** Unless a model is open already. The catalogue lists the default first. */
export function openDefaultModel(): void {
  const [model] = useModels.getState().models;
  if (model && usePanes.getState().sessions.length === 0) showModel(0, model);
}

/** Puts a folder in the menu, in place of an earlier one of its name. Rejects if it holds no model. */
export async function addFolder(files: File[]): Promise<MenuModel> {
  const { describeFolder } = await import("./folder.ts");
  const model = await describeFolder(files);
  useModels.setState(({ models }) => ({
    models: [...models.filter(({ folder, name }) => !folder || name !== model.name), model],
  }));
  return model;
}
