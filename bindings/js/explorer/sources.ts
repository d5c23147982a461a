// The forms that choose a game, and files that are chosen or dropped.

import type { Description, Matrix, Rule } from "../lib/index.js";
import { byId, onSubmit } from "./dom.js";
import type { Place } from "./notice.js";
import type { Recipe } from "./recipe.js";

const rule = byId("rule", HTMLSelectElement);
const rows = byId("rows", HTMLInputElement);
const columns = byId("columns", HTMLInputElement);
const line = byId("length", HTMLInputElement);

/** What is typed in these outlasts a reload, and is never overwritten. */
const KEPT = ["contest", "first", "second", "header", "index"];

for (const id of KEPT) {
  const field = byId(id, HTMLElement) as HTMLTextAreaElement | HTMLSelectElement;
  field.value = stored(id) ?? field.value;
  field.addEventListener("input", () => stored(id, field.value));
}
for (const id of ["as-contest", "as-matrices"]) {
  const choice = byId(id, HTMLInputElement);
  choice.checked ||= stored("format") === id;
  choice.addEventListener("input", () => stored("format", id));
}

/** A browser may refuse all storage, and then nothing is kept. */
function stored(key: string, value?: string): string | null {
  try {
    if (value !== undefined) sessionStorage.setItem(key, value);
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

export function onRecipe(solve: (recipe: Recipe, form: Place) => void): void {
  onSubmit("board-form", () => solve(boardRecipe(), "board-form"));
  onSubmit("staircase-form", () => solve(staircaseRecipe(), "staircase-form"));
}

export function recipeOf(description: Description): Recipe {
  if (description.game === "staircase") {
    const written = (matrix: Matrix) => matrix.map((row) => row.join(",")).join("\n");
    const [first, second] = [written(description.first), written(description.second)];
    return { kind: "matrices", first, second, header: false, index: false };
  }
  const { rows, columns, line, rule } = description;
  return { kind: "board", game: { rows, columns, line, rule } };
}

function boardRecipe(): Recipe {
  const game = {
    rows: rows.valueAsNumber,
    columns: columns.valueAsNumber,
    line: line.valueAsNumber,
    rule: rule.value as Rule,
  };
  return { kind: "board", game };
}

function staircaseRecipe(): Recipe {
  const text = (id: string) => byId(id, HTMLTextAreaElement).value;
  if (byId("as-contest", HTMLInputElement).checked) {
    return { kind: "contest", text: text("contest") };
  }
  const [header, index] = ["header", "index"].map((id) => {
    const choice = byId(id, HTMLSelectElement).value;
    return choice === "detect" ? undefined : choice === "names";
  });
  return { kind: "matrices", first: text("first"), second: text("second"), header, index };
}

/** Makes the forms agree with a game that came from a link or a file. */
export function showInForm(recipe: Recipe): void {
  if (recipe.kind === "board") {
    const { game } = recipe;
    if (rule.querySelector(`[value="${CSS.escape(game.rule ?? "")}"]`))
      rule.value = game.rule ?? "";
    rows.valueAsNumber = game.rows ?? 3;
    columns.valueAsNumber = game.columns ?? 3;
    line.valueAsNumber = game.line ?? Math.min(rows.valueAsNumber, columns.valueAsNumber);
  } else if (recipe.kind === "matrices" && KEPT.every((id) => stored(id) === null)) {
    byId("first", HTMLTextAreaElement).value = recipe.first;
    byId("second", HTMLTextAreaElement).value = recipe.second;
    byId("as-matrices", HTMLInputElement).checked = true;
  }
}

export function onFile(read: (file: File) => void): void {
  const chooser = byId("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) read(file);
    // Or choosing the same file again, once it is rebuilt, would do nothing.
    chooser.value = "";
  });

  const highlight = (on: boolean) => document.documentElement.classList.toggle("dragging", on);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    highlight(false);
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    read(file);
  });
}
