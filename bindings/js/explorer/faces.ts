// What each cell of the grid shows.

import type { Cell, Move } from "../lib/index.js";
import { type Game, sameCell } from "./game.js";
import * as words from "./words.js";

export interface Face {
  /** Classes of board.css. */
  readonly styles: readonly string[];
  readonly main: string;
  readonly details: readonly string[];
  /** The same, for a screen reader. */
  readonly spoken: string;
  readonly playable?: boolean;
}

export function faceOf(game: Game, cell: Cell): Face {
  const move = game.moves.find((each) => sameCell(each, cell));
  if (move && game.setup.reveal) return valued(game, move);
  const details = stakes(game, cell);
  const spoken = details.join(", ");
  if (move)
    return { styles: ["open"], main: "", details, spoken: `open ${spoken}`, playable: true };
  return (
    taken(game, cell) ?? { styles: ["waiting"], main: "", details, spoken: `closed ${spoken}` }
  );
}

function valued(game: Game, move: Move): Face {
  const standing = words.standing(game, move);
  const [main, details] =
    move.plies === null
      ? [words.signed(move.value), stakes(game, move)]
      : [words.RESULTS[standing], [words.distance(move)]];
  const worth = move.plies === null ? `${main}, ${standing}` : [main, ...details].join(" ").trim();
  return {
    styles: move.best ? [standing, "best"] : [standing],
    main,
    details,
    spoken: move.best ? `${worth}, best` : worth,
    playable: true,
  };
}

function taken({ state, turns, table, inLines }: Game, cell: Cell): Face | null {
  const turn = turns.find(({ move }) => sameCell(move, cell));
  const styles = turn && turn === turns.at(-1) ? ["taken", "latest"] : ["taken"];
  if ("cells" in state) {
    const mark = state.cells[cell.row]?.[cell.column];
    if (!mark) return null;
    styles.push("mark", words.role(table.description, mark));
    const isInLine = inLines.some((each) => sameCell(each, cell));
    if (isInLine) styles.push("lined");
    return { styles, main: mark, details: [], spoken: isInLine ? `${mark}, in a line` : mark };
  }
  if (cell.column >= (state.lengths[cell.row] ?? 0)) return null;
  if (!turn) return { styles, main: "", details: ["taken"], spoken: "taken" };
  styles.push(words.role(table.description, turn.side));
  const [main, detail] = [words.SHORT_NAMES[turn.side], words.signed(turn.move.score)];
  return { styles, main, details: [detail], spoken: `taken by ${turn.side}, ${detail}` };
}

/** A staircase cell's entries in both matrices. */
function stakes({ table: { description } }: Game, { row, column }: Cell): string[] {
  if (description.game !== "staircase") return [];
  const matrices = Object.entries({ A: description.first, B: description.second });
  return matrices.map(([name, matrix]) => `${name} ${words.plain(matrix[row]?.[column] ?? 0)}`);
}
