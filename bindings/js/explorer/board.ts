// The grid of cells. It is one stop for the Tab key, and the arrow keys move within it.

import type { Cell } from "../lib/index.js";
import { byId, hasModifier, make } from "./dom.js";
import { type Face, faceOf } from "./faces.js";
import type { Game } from "./game.js";
import { cellInFull } from "./words.js";

const ARROWS: Record<string, Cell | undefined> = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
};

/** Past this many characters across, the page takes the whole width of the window. */
const BROAD = 56;

export class Board {
  readonly #grid = byId("board", HTMLDivElement);
  readonly #frame = byId("frame", HTMLDivElement);
  readonly #play: (cell: Cell) => void;
  #buttons: HTMLButtonElement[][] = [];

  constructor(play: (cell: Cell) => void) {
    this.#play = play;
    const observer = new ResizeObserver(() => this.#tellOfScrolling());
    for (const element of [this.#frame, this.#grid]) observer.observe(element);
  }

  /** Readies the grid for a new table. The buttons then last, and so does the focus. */
  lay(game: Game): void {
    const { rows, columns } = game.table.description;
    this.#buttons = Array.from({ length: rows }, (_, row) =>
      Array.from({ length: columns }, (_, column) => this.#button({ row, column })),
    );
    const lines = this.#buttons.map((buttons) => make("div", "", ...buttons));
    for (const line of lines) line.role = "row";
    this.#grid.replaceChildren(...lines);

    const digits = longestNumber(game);
    for (const [name, value] of Object.entries({ rows, columns, digits })) {
      this.#grid.style.setProperty(`--${name}`, String(value));
    }
    this.#grid.dataset.game = game.table.description.game;
    document.body.classList.toggle("broad", columns * (digits + 2) > BROAD);
    this.#tellOfScrolling();
  }

  draw(game: Game): void {
    this.#buttons.forEach((buttons, row) => {
      buttons.forEach((button, column) => {
        paint(button, { row, column }, faceOf(game, { row, column }));
      });
    });
    if (game.isAtStart) this.#frame.scrollTo(0, 0);
    // The first legal move in reading order, which unlike the best gives nothing away.
    const open = this.#grid.querySelector("[aria-disabled=false]");
    this.#scrollTo(this.#grid.querySelector(".latest") ?? open);
  }

  /** Centres a cell that is near an edge or past it. Only the frame moves, and never the page. */
  #scrollTo(cell: Element | null): void {
    if (!cell) return;
    const [inner, outer] = [cell.getBoundingClientRect(), this.#frame.getBoundingClientRect()];
    const shift = (start: "left" | "top", end: "right" | "bottom", size: number) => {
      const isClear = inner[start] - size >= outer[start] && inner[end] + size <= outer[end];
      return isClear ? 0 : (inner[start] + inner[end] - outer[start] - outer[end]) / 2;
    };
    this.#frame.scrollBy(shift("left", "right", inner.width), shift("top", "bottom", inner.height));
  }

  #tellOfScrolling(): void {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = this.#frame;
    byId("scrolls", HTMLElement).hidden =
      scrollWidth <= clientWidth && scrollHeight <= clientHeight;
  }

  focus(): void {
    this.#grid.querySelector<HTMLElement>("[tabindex='0']")?.focus({ preventScroll: true });
  }

  #button(cell: Cell): HTMLButtonElement {
    const button = make("button", "cell");
    button.role = "gridcell";
    button.tabIndex = cell.row === 0 && cell.column === 0 ? 0 : -1;
    button.addEventListener("click", () => this.#play(cell));
    button.addEventListener("focus", () => {
      for (const each of this.#buttons.flat()) each.tabIndex = each === button ? 0 : -1;
    });
    button.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || hasModifier(event)) return;
      event.preventDefault();
      this.#buttons[cell.row + arrow.row]?.[cell.column + arrow.column]?.focus();
    });
    return button;
  }
}

function paint(button: HTMLButtonElement, cell: Cell, face: Face): void {
  button.className = ["cell", ...face.styles].join(" ");
  button.ariaLabel = `${cellInFull(cell)}: ${face.spoken}`.trim();
  button.ariaDisabled = String(!face.playable);
  button.replaceChildren(
    make("span", "main", face.main),
    ...face.details.map((line) => make("span", "detail", line)),
  );
}

/** Room for the numbers of this game, fixed once so that the grid does not shift during play. */
function longestNumber({ table: { description } }: Game): number {
  if (description.game !== "staircase") return 4;
  const scores = [description.first, description.second].flat(2);
  // A sign, and a digit more for a sum of scores.
  return Math.max(4, String(Math.max(...scores.map(Math.abs))).length + 2);
}
