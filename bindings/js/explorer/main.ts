// Joins the parts of the page. It holds the one game on show, and the one load under way.

import type { Table } from "../lib/index.js";
import { addressOf, Link } from "./address.js";
import { Board } from "./board.js";
import { byId, setText } from "./dom.js";
import { Game } from "./game.js";
import { Notices } from "./notice.js";
import { type Action, Panel } from "./panel.js";
import type { Recipe } from "./recipe.js";
import { onFile, onRecipe, showInForm } from "./sources.js";
import { read, solve } from "./tables.js";
import { about } from "./words.js";

let game: Game | undefined;
let loading = new AbortController();

const board = new Board((cell) => act((game) => game.play(cell)));
const panel = new Panel(act);
const notices = new Notices(() => loading.abort());

function show(next: Game): void {
  if (next.table !== game?.table) {
    game?.table.free();
    board.lay(next);
    showInForm(next.table.description);
    setText("about", about(next.table.description));
    byId("play", HTMLDivElement).hidden = false;
  }
  game = next;
  board.draw(game, panel.reveal);
  panel.draw(game);
}

function share(): void {
  if (game) history.replaceState(null, "", addressOf(game));
}

function act(action: Action): void {
  if (!game) return;
  try {
    show(action(game));
    notices.dismiss();
    share();
  } catch (error) {
    notices.report(error);
  }
}

/** Replaces the game with the one that `get` gives, unless that fails or is overtaken. */
async function load(task: string, get: (signal: AbortSignal) => Promise<Game>): Promise<boolean> {
  loading.abort();
  const mine = (loading = new AbortController());
  notices.begin(task);
  try {
    const next = await get(mine.signal);
    if (mine.signal.aborted) next.table.free();
    else show(next);
    return !mine.signal.aborted;
  } catch (error) {
    if (!mine.signal.aborted) notices.report(error);
    return false;
  } finally {
    if (loading === mine) notices.end();
  }
}

function solved(recipe: Recipe, signal: AbortSignal): Promise<Table> {
  return solve(recipe, signal, (progress) => notices.advance(progress));
}

/** A link with a bad position still has a good table. */
function linked(table: Table, link: Link): Game {
  try {
    return link.gameOn(table);
  } catch (error) {
    notices.report(error);
    return Game.at(table);
  }
}

function followLink(): void {
  const link = new Link(location.hash);
  void load("Solving…", async (signal) => linked(await solved(link.recipe(), signal), link));
}

/** The forms are below the grid, so a table chosen there is brought into view. */
function present(isLoaded: boolean): void {
  if (!isLoaded) return;
  share();
  scrollTo({ top: 0 });
  board.focus();
}

onRecipe((recipe) => {
  void load("Solving…", async (signal) => Game.at(await solved(recipe, signal))).then(present);
});

onFile((file) => {
  void load(`Reading ${file.name}…`, async () => {
    const [table, link] = [await read(file), new Link(location.hash)];
    // A link to a game too big to solve here opens once its table is dropped in.
    const isAwaited = link.isOf(table) && !(game && link.isOf(game.table));
    return isAwaited ? linked(table, link) : Game.at(table);
  }).then(present);
});

addEventListener("hashchange", followLink);
followLink();
