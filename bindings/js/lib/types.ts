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

/** How a game ends under perfect play. `W` is the type of a side that can win. */
export interface Outcome<W extends Side = Mark> {
  /**
   * From the side of O or the first player, whoever is to move. In a game that is won or lost it is
   * 1, 0 or -1, and in a puzzle 1 or 0. In a game for points it is the difference still to be
   * scored, and with dice it is the expected difference.
   */
  readonly value: number;
  /** Who wins. Null for a draw, and in a game for points. */
  readonly winner: W | null;
  /** The moves left. Null in a game for points, and for a draw that has no fixed length. */
  readonly plies: number | null;
}

/** A legal move, or one outcome of a throw, as the rules alone describe it. */
export interface Step {
  /** Its name. In the built-in games, `r2c3` is row 2 and column 3, counted from 1. */
  readonly move: string;
  /** The side that moves or throws. */
  readonly side: Side;
  /** The points of the {@link Diagram} that it touches, in order. */
  readonly points: readonly number[];
  /** What the move itself adds to the result, from the first player's side. */
  readonly score: number;
  /** The position after the move. */
  readonly next: string;
}

/** A move with its outcome, which is the position's if it is played, the move itself included. */
export interface NamedMove<W extends Side = Side> extends Step, Outcome<W> {
  /** Whether no other move is better for the mover: a fastest win, or a slowest loss. */
  readonly best: boolean;
  /** The chance of this outcome of a throw. Null where a player chooses. */
  readonly probability: number | null;
}

/** A move of a built-in game, which takes a cell. */
export interface Move extends Cell, NamedMove<Mark> {}

/** A place on a board. Points that are 1 apart are neighbours in a grid. */
export interface Point {
  /** Its distance from the left. */
  readonly x: number;
  /** Its distance from the top. */
  readonly y: number;
  /** Whose piece stands on it. */
  readonly owner: Side | null;
  /** A few characters to write on it. */
  readonly label: string;
}

/** A board and its pieces. Every position of a game has the same points, in the same order. */
export interface Diagram {
  /** Squares as in chess, holes as in Connect Four, or dots where lines meet. */
  readonly look: "squares" | "holes" | "dots";
  readonly points: readonly Point[];
  /** The pairs of points that a line joins, by their places in `points`. */
  readonly lines: readonly (readonly [number, number])[];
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

/** A position of a built-in game. */
export type State = TicTacToeState | StaircaseState;

/** A position of a game whose table carries its rules, and its outcome. */
export interface RulesState extends Outcome<Player> {
  /** A text that the table reads as this position. */
  readonly position: string;
  readonly toMove: Player;
  /** What happens next. A puzzle's `goal` is solved, but still has moves. */
  readonly kind: "choice" | "chance" | "finished" | "goal";
}

export type AnyState = State | RulesState;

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
  readonly rows: number;
  readonly columns: number;
}

/** The description of a built-in game's table. */
export type Description = TicTacToeDescription | StaircaseDescription;

/** What a game is played for: a win, points, a puzzle's goal, or points with dice. */
export type Scoring = "outcome" | "sum" | "puzzle" | "expected";

export interface RulesDescription extends CommonDescription<Player> {
  readonly game: "rules";
  /** The name that the rules give their game. */
  readonly name: string;
  /** The numbers that tell it from other games of that name. */
  readonly parameters: readonly bigint[];
  readonly scoring: Scoring;
  /** Under `expected`, a proven bound on the error of every value. Otherwise 0. */
  readonly error: number;
  /** How the table carries the rules: as a WebAssembly module, or as a record of every move. */
  readonly rules: "module" | "record";
}

export type AnyDescription = Description | RulesDescription;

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
export interface Opponent<M extends NamedMove = Move> {
  /** Its move, or at a throw the outcome of the dice. Otherwise null where `bestMove` is. */
  choose(position: string): M | null;
}

/** Bytes, as `readFile` or `Response.arrayBuffer` gives them. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/** The table of any solved game. Positions are texts, and moves have names. */
export interface AnyTable<
  D extends AnyDescription = AnyDescription,
  S extends AnyState = AnyState,
  M extends NamedMove = NamedMove,
> {
  /** The game, its size and its file. */
  readonly description: D;
  /** The position that play starts from. */
  readonly start: string;
  /** The result of perfect play, from the side of O or the first player. */
  value(position: string): number;
  /** The value of each position, in order. */
  values(positions: Iterable<string>): Float64Array;
  /** The position in full notation, the side to move and the outcome. */
  state(position: string): S;
  /** Every legal move, best first for the mover. Ties are in the order of the rules. */
  moves(position: string): M[];
  /** The moves that tie for best. */
  bestMoves(position: string): M[];
  /** The first best move. Null if the game is over, at a throw, and in a puzzle that needs or has no solution. */
  bestMove(position: string): M | null;
  /** The best move of each side in turn, until the game ends, dice are thrown or play comes round. */
  bestLine(position: string): M[];
  /** A player of either side, which lasts as long as the table. */
  opponent(options?: OpponentOptions): Opponent<M>;
  /** The move of this name, without its value. */
  step(position: string, move: string): Step;
  /** The position after the move of this name. */
  play(position: string, move: string): string;
  /** The position drawn as lines of text. */
  draw(position: string): string;
  /** The board and its pieces, or null if the game describes none. */
  diagram(position: string): Diagram | null;
  /** The cells of the lines that have been made, in reading order. Only tic-tac-toe has any. */
  inLines(position: string): Cell[];
  /** Checks every byte, and throws at the first damaged part. A probe checks only what it reads. */
  verify(): void;
  /** Proves every value from the rules, on the calling thread, and rejects at the first wrong one. */
  prove(): Promise<void>;
  /** A copy of the table's file. */
  toBytes(): Uint8Array;
  /** Gives the table's memory back now, rather than when it is collected. Later probes throw. */
  free(): void;
}

/** The table of a built-in game. Positions are strings such as `.OO/X.O/OXO:x` and `3,1`. */
export interface Table<
  D extends Description = Description,
  S extends State = State,
> extends AnyTable<D, S, Move> {
  /** The position after the side to move takes a cell, or plays the move of this name. */
  play(position: string, move: Cell | string): string;
}

export type TicTacToeTable = Table<TicTacToeDescription, TicTacToeState>;
export type StaircaseTable = Table<StaircaseDescription, StaircaseState>;
/** The table of a game whose rules it carries. */
export type RulesTable = AnyTable<RulesDescription, RulesState, NamedMove<Player>>;
