// The forms that choose a game, and files that are chosen or dropped.

import type { Rule } from "../lib/index.js";
import { byId, onSubmit } from "./dom.js";
import type { Recipe } from "./recipe.js";

const rule = byId("rule", HTMLSelectElement);
const rows = byId("rows", HTMLInputElement);
const columns = byId("columns", HTMLInputElement);
const line = byId("length", HTMLInputElement);

const asMatrices = byId("as-matrices", HTMLInputElement);
const staircaseFields = ["contest", "first", "second", "header", "index"].map(
  (id) => byId(id, HTMLElement) as HTMLTextAreaElement | HTMLSelectElement,
);

interface Draft {
  readonly texts: readonly string[];
  readonly asMatrices: boolean;
  /** The matrices of the staircase that was on show. */
  readonly game: string | undefined;
}

/** A browser may refuse all storage, and then a draft lasts only as long as the page. */
function stored(draft?: Draft): Draft | null {
  try {
    if (draft) sessionStorage.setItem("staircase", JSON.stringify(draft));
    return JSON.parse(sessionStorage.getItem("staircase") ?? "null") as Draft | null;
  } catch {
    return draft ?? null;
  }
}

/** The staircase's form, once the user has changed it. It is kept whole, and outlasts a reload. */
let draft = stored();
staircaseFields.forEach((field, nth) => (field.value = draft?.texts[nth] ?? field.value));
if (draft?.asMatrices) asMatrices.checked = true;

function keepDraft(game = draft?.game): void {
  const texts = staircaseFields.map(({ value }) => value);
  draft = stored({ texts, asMatrices: asMatrices.checked, game });
}
byId("staircase-form", HTMLFormElement).addEventListener("input", () => keepDraft());

/** Whether the next staircase comes from the form, and not from a link or a file. */
let isSubmitted = false;
addEventListener("hashchange", () => (isSubmitted = false));

/** A line that is as long as the shorter side stays so when the size changes. */
let shorterSide = 3;
for (const field of [rows, columns]) {
  field.addEventListener("input", () => {
    const side = Math.min(rows.valueAsNumber, columns.valueAsNumber);
    if (Number.isNaN(side)) return;
    if (line.valueAsNumber === shorterSide) line.valueAsNumber = side;
    shorterSide = side;
  });
}

export function onRecipe(solve: (recipe: Recipe) => void): void {
  onSubmit("board-form", () => solve(boardRecipe()));
  onSubmit("staircase-form", () => {
    isSubmitted = true;
    solve(staircaseRecipe());
  });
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
  if (!asMatrices.checked) {
    return { kind: "contest", text: text("contest") };
  }
  const [header, index] = ["header", "index"].map((id) => {
    const choice = byId(id, HTMLSelectElement).value;
    return choice === "detect" ? undefined : choice === "names";
  });
  return { kind: "matrices", first: text("first"), second: text("second"), header, index };
}

/** Makes the forms agree with the game on show, but keeps the text that it was solved from. */
export function showInForm(recipe: Recipe): void {
  if (recipe.kind === "board") {
    const { game } = recipe;
    rule.value = game.rule ?? rule.value;
    rows.valueAsNumber = game.rows ?? 3;
    columns.valueAsNumber = game.columns ?? 3;
    shorterSide = Math.min(rows.valueAsNumber, columns.valueAsNumber);
    line.valueAsNumber = game.line ?? shorterSide;
  } else if (recipe.kind === "matrices") {
    const game = `${recipe.first}\n\n${recipe.second}`;
    if (!isSubmitted && game !== draft?.game) {
      byId("first", HTMLTextAreaElement).value = recipe.first;
      byId("second", HTMLTextAreaElement).value = recipe.second;
      for (const id of ["header", "index"]) byId(id, HTMLSelectElement).value = "detect";
      asMatrices.checked = true;
    }
    keepDraft(game);
  }
  isSubmitted = false;
}

export function onFile(read: (file: File) => void): void {
  const chooser = byId("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    isSubmitted = false;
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
    isSubmitted = false;
    read(file);
  });
}
