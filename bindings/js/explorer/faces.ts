// What each point of the board shows.

import type { Diagram, NamedMove, Point } from "../lib/index.js";
import type { Game } from "./game.js";
import type { Scene } from "./store.js";
import * as words from "./words.js";

export interface Face {
  /** Classes of board.css. */
  readonly styles: readonly string[];
  /** The label of a piece that is drawn beneath the text. */
  readonly piece?: string;
  readonly main: string;
  readonly details: readonly string[];
  /** The same, for a screen reader. */
  readonly spoken: string;
  readonly playable?: boolean;
}

export function facesOf(scene: Scene, diagram: Diagram): Face[] {
  const { game, picked } = scene;
  // A point shows the best of the moves that a click on it would go on with.
  const moves = game.movesFrom(picked).reverse();
  const bestThrough = new Map(moves.map((move) => [move.points[picked.length], move]));
  return diagram.points.map((point, index) => {
    const resting = restingFace(game, point, index);
    const move = bestThrough.get(index);
    const { styles, spoken, ...face } = move ? playable(scene, resting, move) : resting;
    const isLatest = game.turns.at(-1)?.points.at(-1) === index;
    const isPicked = picked.includes(index);
    const place = `row ${point.y + 1}, column ${point.x + 1}`;
    return {
      ...face,
      styles: [...styles, ...(isLatest ? ["latest"] : []), ...(isPicked ? ["picked"] : [])],
      spoken: `${place}: ${spoken}${isPicked ? ", picked" : ""}`,
    };
  });
}

function playable({ game, setup }: Scene, resting: Face, move: NamedMove): Face {
  const isHeld = resting.piece !== undefined;
  const styles = isHeld ? resting.styles : [];
  const said = (text: string) => (isHeld ? `${resting.spoken}, ${text}` : text);
  if (!setup.reveal) {
    const spoken = said(["open", ...resting.details].join(", "));
    return { ...resting, styles: [...styles, "open"], spoken, playable: true };
  }
  const worth = words.worth(game, move);
  return {
    piece: resting.piece,
    styles: [...styles, ...worth.styles],
    main: isHeld ? worth.brief : worth.main,
    details: isHeld ? [] : worth.detail ? [worth.detail] : resting.details,
    spoken: said(worth.spoken),
    playable: true,
  };
}

/** The face of a point that cannot be clicked. */
function restingFace(game: Game, point: Point, index: number): Face {
  const { description, state, turns, inLines } = game;
  const { x, y, owner, label } = point;
  const role = owner ? [words.role(description, owner)] : [];

  if (description.game === "staircase" && "lengths" in state) {
    if (x >= (state.lengths[y] ?? 0)) {
      const matrices = Object.entries({ A: description.first, B: description.second });
      const details = matrices.map(
        ([name, matrix]) => `${name} ${words.plain(matrix[y]?.[x] ?? 0)}`,
      );
      return { styles: ["waiting"], main: "", details, spoken: ["closed", ...details].join(", ") };
    }
    // A profile does not say who took a cell, but the turns do.
    const turn = turns.find(({ points }) => points.includes(index));
    if (!turn) return { styles: ["taken"], main: "", details: ["taken"], spoken: "taken" };
    const [styles, score] = [
      ["taken", words.role(description, turn.side)],
      words.signed(turn.score),
    ];
    const spoken = `taken by ${turn.side}, ${score}`;
    return { styles, main: words.SHORT_NAMES[turn.side], details: [score], spoken };
  }
  if (description.game === "tictactoe" && owner) {
    const isInLine = inLines.some(({ row, column }) => row === y && column === x);
    const styles = ["taken", "mark", ...role, ...(isInLine ? ["lined"] : [])];
    return { styles, main: owner, details: [], spoken: isInLine ? `${owner}, in a line` : owner };
  }
  if (!owner && !label) return { styles: ["waiting"], main: "", details: [], spoken: "empty" };
  const spoken = [owner && `${owner} player’s`, label || "piece"].filter(Boolean).join(" ");
  return { styles: ["held", ...role], piece: label, main: "", details: [], spoken };
}
