// Everything that the page says about a game. People count rows and columns from 1.

import type { AnyDescription, NamedMove, Side } from "../lib/index.js";
import type { Game, Role } from "./game.js";
import type { Scene } from "./store.js";

const NAMES = { O: "O", X: "X", first: "the first player", second: "the second player" };
export const SHORT_NAMES = { O: "O", X: "X", first: "1st", second: "2nd" };
const RESULTS = { ahead: "Win", level: "Draw", behind: "Loss" };

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** An expected value is cut to four significant digits, or to four decimals if those are fewer. */
export function plain(value: number): string {
  const decimals = Math.max(0, 4 - Math.max(0, Math.ceil(Math.log10(Math.abs(value)))));
  return (Number.isInteger(value) ? String(value) : value.toFixed(decimals)).replace("-", "−");
}

export function signed(value: number): string {
  return value > 0 ? `+${plain(value)}` : plain(value);
}

export function percent(probability: number): string {
  return `${Number((100 * probability).toPrecision(3))}%`;
}

export function role(description: AnyDescription, side: Side): Role {
  return side === description.maximiser ? "maximiser" : "minimiser";
}

function favoured({ maximiser, minimiser }: AnyDescription, value: number): Side {
  return value > 0 ? maximiser : minimiser;
}

export function title(description: AnyDescription): string {
  if (description.game === "rules") return capital(description.name.replace(/[-_]/g, " "));
  const size = `${description.rows}×${description.columns}`;
  if (description.game === "staircase") return `${size} staircase`;
  return `${size} ${description.rule}, ${description.line} in a line`;
}

export function about(description: AnyDescription): string {
  return `${title(description)} · ${counted(description.positions, "position")} solved`;
}

/** What a move is worth to the side that plays it. */
export interface Worth {
  readonly styles: readonly string[];
  readonly main: string;
  readonly detail: string;
  /** Both, in a few characters. */
  readonly brief: string;
  readonly spoken: string;
}

export function worth(game: Game, { value, winner, plies, side, best }: NamedMove): Worth {
  const isAhead = favoured(game.description, value) === side;
  let standing: keyof typeof RESULTS = value === 0 ? "level" : isAhead ? "ahead" : "behind";
  let [main, detail, brief] = [signed(value), "", signed(value)];
  let spoken = `${main}, ${standing}`;
  if (game.scoring === "puzzle") {
    standing = !value ? "behind" : best ? "ahead" : "level";
    main = brief = !value ? "Never" : String(plies);
    detail = !value ? "solved" : plies === 1 ? "move" : "moves";
    spoken = !value ? "never solved" : `solved in ${main} ${detail}`;
  } else if (game.scoring === "outcome") {
    main = RESULTS[standing];
    detail = winner && plies ? `in ${counted(plies, "ply", "plies")}` : "";
    brief = detail ? `${main} ${plies}` : main;
    spoken = `${main} ${detail}`.trim();
  }
  if (!best) return { styles: [standing], main, detail, brief, spoken };
  return { styles: [standing, "best"], main, detail, brief, spoken: `${spoken}, best` };
}

export function turn(game: Game): string {
  const { state, turns, description } = game;
  if (game.scoring === "puzzle") return `${counted(turns.length, "move")} played`;
  const mover = description.game === "rules" ? `${state.toMove} player` : NAMES[state.toMove];
  const now = game.isOver ? "Game over" : `${capital(mover)} to ${game.isThrow ? "throw" : "move"}`;
  const latest = turns.at(-1);
  if (!latest) return now;
  // A side's turn may be several steps, such as a throw and a move.
  const steps = turns.slice(turns.findLastIndex(({ side }) => side !== latest.side) + 1).slice(-3);
  const verb = description.game === "rules" ? ":" : " took";
  return `${now} · ${SHORT_NAMES[latest.side]}${verb} ${steps.map(({ move }) => move).join(", ")}`;
}

/** The result of perfect play from here. */
export function verdict(game: Game): string {
  const { description, scoring, isOver } = game;
  const { value, winner, plies } = game.state;
  const leader = (lead: number) => capital(NAMES[favoured(description, lead)]);
  if (scoring === "puzzle") {
    if (!value || plies === null) return "There is no solution";
    return plies === 0 ? "Solved" : `Solved in ${counted(plies, "more move")}`;
  }
  if (scoring === "outcome") {
    if (!winner) return isOver ? "Drawn" : "Best play draws";
    return `${leader(value)} ${isOver ? "has won" : `wins in ${counted(plies ?? 0, "ply", "plies")}`}`;
  }
  if (description.game === "tictactoe") {
    if (value === 0) return isOver ? "Drawn" : "Best play ends level";
    return `${leader(value)} ${isOver ? "has won" : "wins"} by ${counted(Math.abs(value), "line")}`;
  }
  if (!isOver) {
    if (scoring === "expected") return `Expected: ${signed(value)}`;
    return value === 0 ? "Neither player gains" : `${leader(value)} gains ${Math.abs(value)} more`;
  }
  // A position does not say what was scored on the way to it, so only a whole game has a result.
  if (game.origin !== game.source.table.start) {
    return description.game === "staircase" ? "The grid is full" : `It ends with ${signed(value)}`;
  }
  const result = game.scored + value;
  if (scoring === "expected") return `The result is ${signed(result)}`;
  return result === 0 ? "Drawn" : `${leader(result)} has won by ${Math.abs(result)}`;
}

/** What is left of a move that has been begun, or else the score so far in a game that has one. */
export function tally({ game, picked }: Scene): string {
  const { state, scored, origin, scoring, source } = game;
  if (picked.length > 0) return "Finish the move on the board or in the list.";
  if (scoring === "outcome" || scoring === "puzzle") return "";
  if ("lines" in state) return `Lines so far: O ${state.lines.O}, X ${state.lines.X}`;
  return `Score ${origin === source.table.start ? "so far" : "since the set position"}: ${signed(scored)}`;
}

export function legend({ game, setup }: Scene): string {
  const { description, scoring, state } = game;
  const isStaircase = description.game === "staircase";
  const scores = isStaircase ? "The first player scores a cell’s A, and the second its B." : "";
  if (game.isOver || !setup.reveal) return scores;
  if (scoring === "puzzle")
    return "A number counts the moves to the goal, itself included. ★\u00a0best.";
  const key = `For ${NAMES[state.toMove]}: ▲\u00a0ahead, =\u00a0level, ▼\u00a0behind, ★\u00a0best.`;
  if (scoring === "outcome") return `${key} A ply is one side's move.`;
  if (description.game === "tictactoe") return `${key} Values are O's lines minus X's.`;
  const points = scoring === "expected" ? "expected points" : "points";
  return `${key} Values are the ${points} to come, first player minus second. ${scores}`;
}

export function notation({ game }: AnyDescription): string {
  if (game === "rules")
    return "A position is in the game’s own notation, or the moves from the start.";
  const position =
    game === "staircase"
      ? "A position is the count of taken cells in each row, from the top."
      : "A position is the rows from the top, with . for an empty cell, and after : the side to move.";
  return `${position} r2c3 is row 2, column 3.`;
}
