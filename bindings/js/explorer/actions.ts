// Everything that a user can do, as changes to the page's state.

import type { Progress, Step } from "../lib/index.js";
import { Link } from "./address.js";
import { Game, newSeed, type Setup, type Source } from "./game.js";
import { Problem, problemOf } from "./problem.js";
import { type State, state, update } from "./store.js";

/** What a load is given, so that it can be cancelled and watched. */
export interface Job {
  readonly signal: AbortSignal;
  readonly onProgress: (progress: Progress) => void;
}

/** Where a page gets its tables. */
export interface Catalogue {
  /** The table that a link names. Faults in its fields are noted in the link. */
  find(link: Link, job: Job): Promise<Source>;
  /** A way to a table of the same game that has this position, if the one on show lacks it. */
  fuller?(source: Source, position: string): ((job: Job) => Promise<Source>) | null;
}

/** A table can take hundreds of megabytes, so older games go when their tables do. */
const TABLES_KEPT = 2;

/** The sources of some games, the latest first. */
export function sourcesOf(games: readonly Game[]): Source[] {
  return [...new Set(games.map(({ source }) => source).reverse())];
}

function show(all: readonly Game[], changes: Partial<State> = {}): void {
  const kept = sourcesOf(all).slice(0, TABLES_KEPT);
  const dropped = sourcesOf(state.games).filter((source) => !kept.includes(source));
  const games = all.filter(({ source }) => kept.includes(source));
  state.probing?.controller.abort();
  update({ games, picked: [], probing: null, problem: null, link: null, ...changes });
  for (const { table } of dropped) table.free();
}

/** Shows a new game. Undo and the browser's Back both return to the one before. */
function begin(game: Game): void {
  if (state.games.length > 0) history.pushState(null, "", location.href);
  show([...state.games, game], { setup: { ...state.setup, seed: newSeed() } });
}

/**
 * Runs `work` in place of any task of its kind, and then `finish`, unless the task has been
 * cancelled or overtaken. Gives whether it finished.
 */
async function run<T>(
  kind: "loading" | "probing",
  label: string,
  work: (job: Job) => Promise<T>,
  finish: (result: T) => void,
  retry: () => void,
): Promise<boolean> {
  state[kind]?.controller.abort();
  const controller = new AbortController();
  const { signal } = controller;
  const onProgress = ({ done, total }: Progress) => {
    if (!signal.aborted) update({ [kind]: { label, controller, progress: done / total } });
  };
  update({ [kind]: { label, controller }, problem: null });
  try {
    const result = await work({ signal, onProgress });
    if (signal.aborted) return false;
    finish(result);
    return true;
  } catch (error) {
    if (!signal.aborted) update({ problem: problemOf(error, retry) });
    return false;
  } finally {
    if (state[kind]?.controller === controller) update({ [kind]: null });
  }
}

/** Probes for what comes of the game on show, and by default shows that in its place. */
async function act(
  action: (game: Game) => Promise<Game>,
  { thenAnswer = false, finish = (next: Game) => show(state.games.with(-1, next)) } = {},
): Promise<void> {
  const game = state.games.at(-1);
  if (!game) return;
  const retry = () => void act(action, { thenAnswer, finish });
  const isDone = await run("probing", "Fetching…", () => action(game), finish, retry);
  if (isDone && thenAnswer) answer();
}

/** Lets the table move, if it is to move. Nothing else makes it move. */
export function answer(): void {
  if (state.games.at(-1)?.awaitsTheTable(state.setup)) void act((it) => it.answered(state.setup));
}

/** The table's reply may take a while to fetch, and a click must not make that move for it. */
function isTheTableMoving(): boolean {
  return state.probing !== null && state.games.at(-1)?.awaitsTheTable(state.setup) === true;
}

export function play(steps: readonly Step[]): void {
  if (isTheTableMoving()) return;
  void act((game) => game.play(steps), { thenAnswer: true });
}

/** A click on a point of the board. The last point of a move plays it. */
export function pick(point: number): void {
  const game = state.games.at(-1);
  if (!game || isTheTableMoving()) return;
  const goesOn = game.movesFrom([...state.picked, point]).length > 0;
  const startsAnother = state.picked[0] !== point && game.movesFrom([point]).length > 0;
  const picked = goesOn ? [...state.picked, point] : startsAnother ? [point] : [];
  const moves = game.movesFrom(picked);
  if (picked.length > 0 && moves.length === 1 && moves[0]?.points.length === picked.length) {
    play(moves);
  } else update({ picked });
}

/** The main button: the table's move, a throw of the dice, or the best move. */
export function step(): void {
  const game = state.games.at(-1);
  if (game?.awaitsTheTable(state.setup)) answer();
  else if (game?.isThrow) void act((it) => it.advanced(state.setup), { thenAnswer: true });
  else if (game) play(game.moves.slice(0, 1));
}

export function undo(): void {
  if (state.games.at(-1)?.turns.length) void act((game) => game.undone(state.setup));
  else if (state.games.length > 1) show(state.games.slice(0, -1));
}

export function restart(): void {
  void act(({ source }) => Game.at(source), { thenAnswer: true, finish: begin });
}

export function fetchLine(): void {
  void act((game) => game.withLine());
}

export function jump(position: string, catalogue: Catalogue): void {
  const game = state.games.at(-1);
  const fuller = game && catalogue.fuller?.(game.source, position);
  if (fuller) return void load("Solving…", fuller, position);
  const finish = (next: Game) =>
    next.state.position === game?.state.position ? show(state.games) : begin(next);
  void act(({ source }) => Game.at(source, position), { finish });
}

export function configure(changes: Partial<Setup>): void {
  update({ setup: { ...state.setup, ...changes }, link: state.loading && state.link });
}

export function cancel(): void {
  const { loading, probing, games, link } = state;
  for (const task of [loading, probing]) task?.controller.abort();
  const table = games.at(-1)?.source.table;
  if (table && "abort" in table) table.abort();
  update({ loading: null, probing: null, link: loading && table ? null : link });
}

export function dismiss(): void {
  update({ problem: null, picked: [] });
}

/** What `use` makes of a new table. A table that will not be shown is freed. */
async function withSource<T>(source: Source, job: Job, use: () => Promise<T>): Promise<T> {
  const isNew = !sourcesOf(state.games).includes(source);
  try {
    const result = await use();
    job.signal.throwIfAborted();
    return result;
  } catch (error) {
    if (isNew) source.table.free();
    throw error;
  }
}

/** Begins a game on the table that `get` gives. Gives whether that succeeded. */
export function load(
  label: string,
  get: (job: Job) => Promise<Source>,
  position?: string,
): Promise<boolean> {
  const work = async (job: Job) => {
    const source = await get(job);
    return withSource(source, job, () => Game.at(source, position));
  };
  return run("loading", label, work, begin, () => void load(label, get, position));
}

/** Follows as much of the address as can be followed, and reports the rest. */
export function followLink(catalogue: Catalogue): void {
  const link = new Link(location.hash);
  const asked = link.setup();
  // Whatever else goes wrong, a puzzle's answers stay hidden.
  update({ link, setup: { ...state.setup, reveal: state.setup.reveal && asked.reveal } });
  const retry = () => followLink(catalogue);
  const withFaults = ({ message, remedy }: Problem) =>
    new Problem([message, ...link.faults].filter(Boolean).join("\n"), remedy);

  const work = async (job: Job) => {
    try {
      const source = await catalogue.find(link, job);
      return await withSource(source, job, () => link.gameOn(source));
    } catch (error) {
      throw withFaults(problemOf(error, retry));
    }
  };
  const finish = (game: Game) => {
    const setup = { ...asked, opponent: link.opponent(game.description) };
    const faults = link.faults.length > 0 && { link, problem: withFaults(new Problem("")) };
    show([...state.games, game], { setup, ...faults });
  };
  void run("loading", "Opening the game…", work, finish, retry);
}
