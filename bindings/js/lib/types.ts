export type Rule = "difference" | "classic" | "misere";
/** Later releases may add to these. */
export type Encoding = "fast" | "small" | "tiny";
export type Mark = "O" | "X";
export type Player = "first" | "second";
export type Side = Mark | Player;

/** A cell, counted from 0 at the top left. */
export interface Cell {
  readonly row: number;
  readonly column: number;
}

/** How a game ends under perfect play. */
export interface Outcome {
  /**
   * From the side of O or the first player, whoever is to move. Under `classic` and `misere` it is
   * 1, 0 or -1. On a staircase it is the difference still to be scored.
   */
  readonly value: number;
  /** Who wins, under `classic` and `misere`. Null for a draw, and in the other games. */
  readonly winner: Mark | null;
  /** The moves left, under `classic` and `misere`. Null in the other games. */
  readonly plies: number | null;
}

/** A legal move. Its outcome is the position's if it is played, the move itself included. */
export interface Move extends Cell, Outcome {
  /** Whether no other move is better for the mover: a fastest win, or a slowest loss. */
  readonly best: boolean;
  /** What the move itself adds to the result, from the first player's side. On a board, 0. */
  readonly score: number;
  /** The position after the move. */
  readonly next: string;
}

/** A board and its outcome. */
export interface TicTacToeState extends Outcome {
  /** The position in full notation. */
  readonly position: string;
  readonly toMove: Mark;
  /** The rows, from the top. An empty cell is null. */
  readonly cells: readonly (readonly (Mark | null)[])[];
  /** The lines that each side has made. */
  readonly lines: Readonly<Record<Mark, number>>;
}

/** A profile and its outcome. */
export interface StaircaseState extends Outcome {
  /** The position in full notation. */
  readonly position: string;
  readonly toMove: Player;
  /** The number of taken cells in each row, from the top. */
  readonly lengths: readonly number[];
}

export type State = TicTacToeState | StaircaseState;

export interface TicTacToeGame {
  readonly rows: number;
  readonly columns: number;
  /** The number of cells in a line. */
  readonly line: number;
  readonly rule: Rule;
}

/** Rows of whole numbers, from the top. */
export type Matrix = readonly (readonly number[])[];

export interface StaircaseGame {
  /** What the first player scores on each cell: matrix A. */
  readonly first: Matrix;
  /** What the second player scores on each cell: matrix B. */
  readonly second: Matrix;
}

interface CommonDescription<S extends Side> {
  readonly rows: number;
  readonly columns: number;
  /** The side that wants values high. */
  readonly maximiser: S;
  /** The side that wants values low. */
  readonly minimiser: S;
  /** The number of positions that the table answers. */
  readonly positions: number;
  readonly encoding: Encoding;
  /** The length of the table's file. */
  readonly bytes: number;
  readonly formatVersion: number;
}

export interface TicTacToeDescription extends CommonDescription<Mark>, TicTacToeGame {
  readonly game: "tictactoe";
}

export interface StaircaseDescription extends CommonDescription<Player>, StaircaseGame {
  readonly game: "staircase";
}

export type Description = TicTacToeDescription | StaircaseDescription;

/** How far a build has come, in positions. */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

export interface BuildOptions {
  /** The default is `fast`, or `tiny` for a board that has no other. */
  readonly encoding?: Encoding;
  /** A build that would need more memory than this is refused before it starts. The default is 1e9. */
  readonly maxBytes?: number;
  /** Called as the build goes on. What it throws stops the build, and is the build's rejection. */
  readonly onProgress?: (progress: Progress) => void;
}

/** Below `perfect`, an opponent misses deep wins and threats before shallow ones. */
export type Level = "easy" | "medium" | "hard" | "perfect";

export interface OpponentOptions {
  /** The default is `perfect`. */
  readonly level?: Level;
  /** The same seed and positions give the same moves, in every language. The default is 0. */
  readonly seed?: number | bigint;
}

/** A player that varies its moves. */
export interface Opponent {
  /** Its move, or null if the game is over. */
  choose(position: string): Move | null;
}

/** Bytes, as `readFile` or `Response.arrayBuffer` gives them. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** A solved game. Positions are strings such as `.OO/X.O/OXO:x` and `3,1`. */
export interface Table<D extends Description = Description, S extends State = State> {
  /** The game, its size and its file. */
  readonly description: D;
  /** The empty grid, with X or the first player to move. */
  readonly start: string;
  /** The result of perfect play, from the side of O or the first player. */
  value(position: string): number;
  /** The value of each position, in order. */
  values(positions: Iterable<string>): Float64Array;
  /** The position in full notation, its cells, the side to move and the outcome. */
  state(position: string): S;
  /** Every legal move, best first for the mover. Ties go to the top row, then the left column. */
  moves(position: string): Move[];
  /** The moves that tie for best. */
  bestMoves(position: string): Move[];
  /** The first of {@link Table.moves}, or null if the game is over. */
  bestMove(position: string): Move | null;
  /** The best move of each side in turn, to the end of the game. */
  bestLine(position: string): Move[];
  /** A player of either side, which lasts as long as the table. */
  opponent(options?: OpponentOptions): Opponent;
  /** The cells of the lines that have been made, in reading order. A staircase has none. */
  inLines(position: string): Cell[];
  /** The position after the side to move takes `cell`. */
  play(position: string, cell: Cell): string;
  /** Checks every byte, and throws at the first damaged part. A probe checks only what it reads. */
  verify(): void;
  /** A copy of the table's file. */
  toBytes(): Uint8Array;
  /** Gives the table's memory back now, rather than when it is collected. Later probes throw. */
  free(): void;
}

export type TicTacToeTable = Table<TicTacToeDescription, TicTacToeState>;
export type StaircaseTable = Table<StaircaseDescription, StaircaseState>;
