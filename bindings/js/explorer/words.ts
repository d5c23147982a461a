// Everything that the page says about a game. People count rows and columns from 1.

import type { Cell, Description, Move, Side } from "../lib/index.js";
import type { Game } from "./game.js";

const NAMES = { O: "O", X: "X", first: "the first player", second: "the second player" };
export const SHORT_NAMES = { O: "O", X: "X", first: "1st", second: "2nd" };

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function plain(value: number): string {
  return String(value).replace("-", "−");
}

export function signed(value: number): string {
  return value > 0 ? `+${value}` : plain(value);
}

export function cellName({ row, column }: Cell): string {
  return `r${row + 1}c${column + 1}`;
}

export function cellInFull({ row, column }: Cell): string {
  return `row ${row + 1}, column ${column + 1}`;
}

export function role(description: Description, side: Side): "maximiser" | "minimiser" {
  return side === description.maximiser ? "maximiser" : "minimiser";
}

function favoured({ maximiser, minimiser }: Description, value: number): Side {
  return value > 0 ? maximiser : minimiser;
}

export type Standing = "ahead" | "level" | "behind";

/** Where a move leaves the side that plays it. */
export function standing({ table, state }: Game, { value }: Move): Standing {
  if (value === 0) return "level";
  return favoured(table.description, value) === state.toMove ? "ahead" : "behind";
}

export function about(description: Description): string {
  const size = `${description.rows}×${description.columns}`;
  const game =
    description.game === "staircase"
      ? `${size} staircase`
      : `${size} ${description.rule}, ${description.line} in a line`;
  return `${game} · ${counted(description.positions, "position")} solved`;
}

export function opponent(side: Side): string {
  return `Plays ${side}`;
}

export function turn(game: Game): string {
  const latest = game.turns.at(-1);
  const now = game.isOver ? "Game over" : `${capital(NAMES[game.state.toMove])} to move`;
  return latest ? `${now} · ${SHORT_NAMES[latest.side]} took ${cellName(latest.move)}` : now;
}

/** The result of perfect play from here. */
export function verdict(game: Game): string {
  const { value, winner, plies } = game.state;
  const { description } = game.table;
  const leader = (lead: number) => capital(NAMES[favoured(description, lead)]);
  if (plies !== null) {
    if (game.isOver) return winner ? `${winner} has won` : "Drawn";
    return winner ? `${winner} wins in ${counted(plies, "ply", "plies")}` : "Best play draws";
  }
  if (description.game === "tictactoe") {
    if (value === 0) return game.isOver ? "Drawn" : "Best play ends level";
    const margin = counted(Math.abs(value), "line");
    return `${leader(value)} ${game.isOver ? "has won" : "wins"} by ${margin}`;
  }
  if (!game.isOver) {
    return value === 0 ? "Neither player gains" : `${leader(value)} gains ${Math.abs(value)} more`;
  }
  // A profile does not say who took its cells, so only a whole game has a known winner.
  if (game.origin !== game.table.start) return "The grid is full";
  return game.scored === 0 ? "Drawn" : `${leader(game.scored)} has won by ${Math.abs(game.scored)}`;
}

/** The score so far, in a game that has one. */
export function tally({ state, scored, origin, table }: Game): string {
  if (state.plies !== null) return "";
  if ("lines" in state) return `Lines so far: O ${state.lines.O}, X ${state.lines.X}`;
  return `Score ${origin === table.start ? "so far" : `since ${origin}`}: ${signed(scored)}`;
}

export function legend({ state, table, setup, isOver }: Game): string {
  const isStaircase = table.description.game === "staircase";
  const scores = isStaircase ? "The first player scores a cell’s A, and the second its B." : "";
  if (isOver || !setup.reveal) return scores;
  const mover = NAMES[state.toMove];
  const key = `For ${mover}: ▲\u00a0ahead, =\u00a0level, ▼\u00a0behind, ★\u00a0best.`;
  if (state.plies !== null) return `${key} A ply is one side's move.`;
  if (!isStaircase) return `${key} Values are O's lines minus X's.`;
  return `${key} Values are the points to come, first player minus second. ${scores}`;
}

export function notation({ table }: Game): string {
  const position =
    table.description.game === "staircase"
      ? "A position is the count of taken cells in each row, from the top."
      : "A position is the rows from the top, with . for an empty cell, and after : the side to move.";
  return `${position} r2c3 is row 2, column 3.`;
}

export const RESULTS = { ahead: "Win", level: "Draw", behind: "Loss" };

export function distance({ winner, plies }: Move): string {
  return winner && plies ? `in ${counted(plies, "ply", "plies")}` : "";
}
