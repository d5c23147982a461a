// Starts the explorer, which adds the shelf, the forms and dropped files to the shared page.

import { type Job, load } from "./actions.js";
import { Link } from "./address.js";
import { focusBoard } from "./board.js";
import { catalogue, sourceOf, sourceOfRecipe } from "./catalogue.js";
import { onFile, onRecipe, showInForm } from "./forms.js";
import { start } from "./page.js";
import { recipeOf } from "./recipe.js";
import { state, watchScene } from "./store.js";
import { read } from "./tables.js";

/** The forms are below the board, so the board is brought into view, unless the user has moved on. */
async function present(loaded: Promise<boolean>): Promise<void> {
  const movedOn = new AbortController();
  const options = { capture: true, signal: movedOn.signal };
  for (const type of ["input", "focusin"]) addEventListener(type, () => movedOn.abort(), options);
  if ((await loaded) && !movedOn.signal.aborted) {
    scrollTo({ top: 0 });
    focusBoard();
  }
  movedOn.abort();
}

for (const button of document.querySelectorAll<HTMLElement>("#shelf button")) {
  const find = (job: Job) => catalogue.find(new Link(`#${button.dataset.link}`), job);
  button.addEventListener("click", () => void present(load("Opening the game…", find)));
}

onRecipe((recipe) => void present(load("Solving…", (job) => sourceOfRecipe(recipe, job))));

onFile((file) => {
  const [{ link }, { hash }] = [state, location];
  const reading = load(`Reading ${file.name}…`, async () => sourceOf(await read(file)));
  void present(reading);
  // A link whose table could not be had here opens once that table is dropped in.
  void reading.then((isRead) => {
    const game = state.games.at(-1);
    if (isRead && game && link?.isOf(game.source)) location.replace(hash);
  });
});

watchScene(({ game }, drawn) => {
  const recipe = game.source !== drawn?.source && recipeOf(game.description);
  if (recipe) showInForm(recipe);
});

start(catalogue);
