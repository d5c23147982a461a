// The explorer's tables, and the fields of a link that name each. A built-in game's link holds the
// whole game, matrices included, so whoever opens it solves the same table afresh.

import type { AnyDescription, AnyTable, Matrix, Rule } from "../lib/index.js";
import { type Catalogue, type Job, sourcesOf } from "./actions.js";
import type { Link } from "./address.js";
import type { Source } from "./game.js";
import { Problem } from "./problem.js";
import { type Recipe, recipeOf } from "./recipe.js";
import { state } from "./store.js";
import { download, needsEveryBoard, solve } from "./tables.js";

const RULES: readonly Rule[] = ["classic", "misere", "difference"];

/** The files that come with the page: games that carry their rules, and classic square boards. */
const SHELF = { tapatan: "tapatan.rtab", "connect-four": "connect-four-5x4.rtab" };
const SOLVED_BOARDS: Record<number, string | undefined> = {
  3: "tictactoe-classic.rtab",
  4: "tictactoe-classic-4x4.rtab",
};

const FIELDS = {
  tictactoe: ["size", "line", "rule"],
  staircase: ["first", "second"],
  tapatan: [],
  "connect-four": [],
  file: ["name", "parameters"],
};

export const catalogue: Catalogue = {
  async find(link, job) {
    const earlierFaults = link.faults.length;
    const game = link.choice("game", Object.keys(FIELDS) as (keyof typeof FIELDS)[]) ?? "tictactoe";
    const recipe = game === "staircase" ? matrices(link) : game === "tictactoe" && board(link);
    const isNamed = link.faults.length === earlierFaults;
    link.expectOnly(["game", ...FIELDS[game]]);
    if (!isNamed) throw new Problem("The link names no game that the page can open.");

    const suits = (source: Source) => !link.origin || !needsEveryBoard(source.table, link.origin);
    const kept = sourcesOf(state.games).find((source) => link.isOf(source) && suits(source));
    if (kept) return kept;
    if (recipe) {
      const source = await sourceOfRecipe(recipe, job);
      if (suits(source)) return source;
      source.table.free();
      return sourceOf(await solve(recipe, job));
    }
    if (game === "tapatan" || game === "connect-four") {
      return { table: await download(SHELF[game], job), fields: { game } };
    }
    const name = JSON.stringify(link.get("name")?.slice(0, 32) ?? "");
    throw new Problem(`The link is of a table file, of the game ${name}. Drop it on the page.`);
  },

  fuller({ table }, position) {
    const recipe = needsEveryBoard(table, position) && recipeOf(table.description);
    return recipe ? async (job) => sourceOf(await solve(recipe, job)) : null;
  },
};

export function sourceOf(table: AnyTable): Source {
  return { table, fields: fieldsOf(table.description) };
}

export async function sourceOfRecipe(recipe: Recipe, job: Job): Promise<Source> {
  const { rows = 3, columns = 3, line = rows, rule } = recipe.kind === "board" ? recipe.game : {};
  const file = rule === "classic" && rows === columns && line === rows && SOLVED_BOARDS[rows];
  return sourceOf(await (file ? download(file, job) : solve(recipe, job)));
}

function fieldsOf(description: AnyDescription): Record<string, string> {
  switch (description.game) {
    case "tictactoe": {
      const { game, rows, columns, line, rule } = description;
      return { game, size: `${rows}x${columns}`, line: String(line), rule };
    }
    case "staircase": {
      const written = (matrix: Matrix) => matrix.map((row) => row.join(",")).join("/");
      const { game, first, second } = description;
      return { game, first: written(first), second: written(second) };
    }
    case "rules":
      return { game: "file", name: description.name, parameters: description.parameters.join(",") };
  }
}

/** What the link leaves out is as in 3×3 classic tic-tac-toe. */
function board(link: Link): Recipe {
  const size = /^(\d{1,9})x(\d{1,9})$/i;
  const [rows, columns] = link.numbers("size", size, "rows x columns, such as 3x4,");
  const [line] = link.numbers("line", /^(\d{1,9})$/);
  const rule = link.choice("rule", RULES) ?? "classic";
  return { kind: "board", game: { rows, columns, line, rule } };
}

function matrices(link: Link): Recipe {
  const matrix = (name: string) => (link.get(name) ?? "").replaceAll("/", "\n");
  return {
    kind: "matrices",
    first: matrix("first"),
    second: matrix("second"),
    header: false,
    index: false,
  };
}
