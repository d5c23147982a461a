// Joins the parts of the page. It holds the games, and the one load under way.

import { buildTicTacToe, type Table } from "../lib/index.js";
import { addressOf, Link } from "./address.js";
import { Board } from "./board.js";
import { byId, setText } from "./dom.js";
import { Game } from "./game.js";
import { Notices, type Place } from "./notice.js";
import { Panel } from "./panel.js";
import type { Recipe } from "./recipe.js";
import { Shelf } from "./shelf.js";
import { onFile, onRecipe, recipeOf, showInForm } from "./sources.js";
import { needsEveryBoard, read, shipped, solve } from "./tables.js";
import { about } from "./words.js";

/** How a game comes to be on show: the games that it takes the place of on the shelf. */
const [AFRESH, GOING_ON, RETURNING] = [0, 1, 2];

const shelf = new Shelf();
let loading = new AbortController();
/** A link whose game could not be solved here. It opens once its table is dropped in. */
let awaited: Link | undefined;
/** Whether the user has typed or moved on since the last load began. */
let isElsewhere = false;

const notices = new Notices(() => loading.abort());
const board = new Board((cell) => {
  act((game) => (game.play(cell) === game ? game : game.play(cell).answered()));
});
const panel = new Panel({ act, undo, restart, jump });

function show(game: Game, how: number, isLinked = false): void {
  const isNewTable = game.table !== shelf.current?.table;
  const isNewEntry = how === AFRESH && !isLinked && shelf.current !== undefined;
  if (isNewEntry) share();
  shelf.put(game, how);
  if (isNewEntry) history.pushState(null, "", addressOf(game));
  share();
  if (isNewTable) {
    byId("play", HTMLDivElement).hidden = false;
    board.lay(game);
    setText("about", about(game.table.description));
  }
  board.draw(game);
  panel.draw(game, shelf.previous !== undefined);
}

function share(): void {
  if (shelf.current) history.replaceState(null, "", addressOf(shelf.current));
}

function act(action: (game: Game) => Game, how = GOING_ON): void {
  if (!shelf.current) return;
  try {
    const next = action(shelf.current);
    show(next, next === shelf.current ? GOING_ON : how);
    notices.dismiss();
  } catch (error) {
    notices.report(error, "jump");
  }
}

function undo(): void {
  const { current, previous } = shelf;
  if (current?.canUndo === false && previous) act(() => previous, RETURNING);
  else act((game) => game.undo());
}

function restart(): void {
  act((game) => game.jump(game.table.start).answered(), AFRESH);
}

function jump(position: string): void {
  const game = shelf.current;
  if (game && needsEveryBoard(game.table, position)) {
    void load("Solving…", "jump", async (signal) => {
      const table = await solved(recipeOf(game.table.description), signal);
      return Game.at(table, position).with(game.setup);
    });
    return;
  }
  const isHere = ({ table, state }: Game) => table.state(position).position === state.position;
  act((game) => (isHere(game) ? game : game.jump(position)), AFRESH);
}

/** Shows the game that `get` gives, unless that fails or is overtaken. */
async function load(
  task: string,
  place: Place,
  get: (signal: AbortSignal) => Promise<Game>,
): Promise<boolean> {
  loading.abort();
  const mine = (loading = new AbortController());
  isElsewhere = false;
  notices.begin(task, place);
  try {
    const next = await get(mine.signal);
    if (!mine.signal.aborted) show(next, AFRESH, place === "play");
    else if (!shelf.tables.includes(next.table)) next.table.free();
    return !mine.signal.aborted;
  } catch (error) {
    if (!mine.signal.aborted) notices.report(error, place);
    return false;
  } finally {
    if (loading === mine) await settle();
    if (loading === mine) notices.end();
  }
}

/** However a load ended, the page has a game, and the address names that one. */
async function settle(): Promise<void> {
  if (shelf.current) return share();
  try {
    const table = await buildTicTacToe({ rule: "classic" });
    if (!shelf.current) show(Game.at(table), AFRESH);
  } catch (error) {
    notices.report(error, "play");
  }
}

function solved(recipe: Recipe, signal: AbortSignal): Promise<Table> {
  return solve(recipe, signal, (progress) => notices.advance(progress));
}

/** What can be followed of a link is, and the rest is reported. */
function linked(table: Table, link: Link): Game {
  return link.gameOn(table, (error) => notices.report(error, "play"));
}

function followLink(): void {
  const link = new Link(location.hash);
  void load("Solving…", "play", async (signal) => {
    awaited = link;
    const recipe = link.recipe();
    showInForm(recipe);
    const ready = shelf.tables.find((table) => link.isOf(table)) ?? (await shipped(recipe));
    const suits = ready && !needsEveryBoard(ready, link.position ?? ready.start);
    const table = suits ? ready : await solved(recipe, signal);
    awaited = undefined;
    return linked(table, link);
  });
}

function begun(table: Table): Game {
  const { reveal = true, level = "perfect" } = shelf.current?.setup ?? {};
  return Game.at(table).with({ reveal, level });
}

/** The forms are below the grid, so a table chosen there is brought into view. */
function present(isLoaded: boolean): void {
  if (!isLoaded || isElsewhere) return;
  scrollTo({ top: 0 });
  board.focus();
}

onRecipe((recipe, form) => {
  void load("Solving…", form, async (signal) => {
    return begun((await shipped(recipe)) ?? (await solved(recipe, signal)));
  }).then(present);
});

onFile((file) => {
  void load(`Reading ${file.name}…`, "drop", async () => {
    const [table, link] = [await read(file), awaited];
    showInForm(recipeOf(table.description));
    if (!link?.isOf(table)) return begun(table);
    awaited = undefined;
    return linked(table, link);
  }).then(present);
});

for (const type of ["input", "focusin"]) addEventListener(type, () => (isElsewhere = true), true);
addEventListener("hashchange", followLink);
followLink();
