// The page's whole state. Only actions.ts changes it, and everything on show is drawn from it.

import type { Link } from "./address.js";
import { type Game, newSeed, type Setup } from "./game.js";
import type { Problem } from "./problem.js";

/** Work that is under way. */
export interface Task {
  readonly label: string;
  /** The share that is done, where that is known. */
  readonly progress?: number;
  readonly controller: AbortController;
}

export interface State {
  /** The last is on show. The others were set aside for it, and Undo returns to them. */
  readonly games: readonly Game[];
  readonly setup: Setup;
  /** The points that have been clicked so far, of a move that takes several. */
  readonly picked: readonly number[];
  /** Getting a table. The game on show stays playable meanwhile. */
  readonly loading: Task | null;
  /** Probing the table on show. */
  readonly probing: Task | null;
  readonly problem: Problem | null;
  /** A link that has not been followed in full. The address keeps it until the user moves on. */
  readonly link: Link | null;
}

export type View = (state: State, before: State) => void;

const views: View[] = [];

export let state: State = {
  games: [],
  setup: { opponent: null, level: "perfect", seed: newSeed(), reveal: true },
  picked: [],
  loading: null,
  probing: null,
  problem: null,
  link: null,
};

export function update(changes: Partial<State>): void {
  const before = state;
  state = { ...state, ...changes };
  for (const view of views) view(state, before);
}

export function watch(view: View): void {
  views.push(view);
}

/** The game on show, and what else decides how it looks. */
export interface Scene extends Pick<State, "setup" | "picked"> {
  readonly game: Game;
}

/** Calls `draw` whenever the scene changes, with the game that it drew last. */
export function watchScene(draw: (scene: Scene, drawn: Game | undefined) => void): void {
  watch(({ games, setup, picked }, before) => {
    const game = games.at(-1);
    const isSame = games === before.games && setup === before.setup && picked === before.picked;
    if (game && !isSame) draw({ game, setup, picked }, before.games.at(-1));
  });
}
