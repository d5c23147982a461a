// The forms that choose a game, and files that are chosen or dropped.

import type { Description, Rule } from "../lib/index.js";
import { byId, onSubmit } from "./dom.js";
import type { Recipe } from "./recipe.js";

const rule = byId("rule", HTMLSelectElement);
const rows = byId("rows", HTMLInputElement);
const columns = byId("columns", HTMLInputElement);
const line = byId("length", HTMLInputElement);

export function onRecipe(solve: (recipe: Recipe) => void): void {
  onSubmit("board-form", () => solve(boardRecipe()));
  onSubmit("staircase-form", () => solve(staircaseRecipe()));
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
  const firstRow = byId("header", HTMLSelectElement).value;
  const header = firstRow === "detect" ? undefined : firstRow === "names";
  return { kind: "matrices", first: text("first"), second: text("second"), header };
}

/** Makes the board's form agree with a table that came from a link or a file. */
export function showInForm(description: Description): void {
  if (description.game !== "tictactoe") return;
  rule.value = description.rule;
  rows.valueAsNumber = description.rows;
  columns.valueAsNumber = description.columns;
  line.valueAsNumber = description.line;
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
