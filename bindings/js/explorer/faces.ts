// What each cell of the grid shows.

import type { Cell, Move } from "../lib/index.js";
import { type Game, sameCell } from "./game.js";
import * as words from "./words.js";

export interface Face {
  /** Classes of board.css. */
  readonly styles: readonly string[];
  readonly main: string;
  readonly detail: string;
  /** The same, for a screen reader. */
  readonly spoken: string;
  readonly playable?: boolean;
}

export function faceOf(game: Game, cell: Cell, reveal: boolean): Face {
  const move = game.moves.find((each) => sameCell(each, cell));
  if (move && reveal) return valued(game, move);
  const detail = stakes(game, cell);
  if (move) return { styles: ["open"], main: "", detail, spoken: `open ${detail}`, playable: true };
  return taken(game, cell) ?? { styles: ["waiting"], main: "", detail, spoken: `closed ${detail}` };
}

function valued(game: Game, move: Move): Face {
  const standing = words.standing(game, move);
  const [main, detail] =
    move.plies === null
      ? [words.signed(move.value), stakes(game, move)]
      : [words.RESULTS[standing], words.distance(move)];
  const worth = move.plies === null ? `${main}, ${standing}` : `${main} ${detail}`.trim();
  return {
    styles: move.best ? [standing, "best"] : [standing],
    main,
    detail,
    spoken: move.best ? `${worth}, best` : worth,
    playable: true,
  };
}

function taken({ state, turns, table }: Game, cell: Cell): Face | null {
  const turn = turns.find(({ move }) => sameCell(move, cell));
  const styles = turn && turn === turns.at(-1) ? ["taken", "latest"] : ["taken"];
  if ("cells" in state) {
    const mark = state.cells[cell.row]?.[cell.column];
    if (!mark) return null;
    styles.push("mark", words.role(table.description, mark));
    return { styles, main: mark, detail: "", spoken: mark };
  }
  if (cell.column >= (state.lengths[cell.row] ?? 0)) return null;
  if (!turn) return { styles, main: "", detail: "taken", spoken: "taken" };
  styles.push(words.role(table.description, turn.side));
  const [main, detail] = [words.SHORT_NAMES[turn.side], words.signed(turn.move.score)];
  return { styles, main, detail, spoken: `taken by ${turn.side}, ${detail}` };
}

/** A staircase cell's entries in both matrices. */
function stakes({ table: { description } }: Game, { row, column }: Cell): string {
  if (description.game !== "staircase") return "";
  const matrices = [description.first, description.second];
  return matrices.map((matrix) => words.plain(matrix[row]?.[column] ?? 0)).join(" | ");
}
