//! The plain objects that JavaScript receives. `lib/types.ts` documents each field.

use retrotab::staircase::{Profile, Staircase};
use retrotab::tictactoe::{Board, Mark, Outcome, TicTacToe};
use retrotab::{Cell, GridGame, Move, Side, Table};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

use crate::error::{Failure, Result};

pub fn to_js(record: impl Serialize) -> Result<JsValue> {
    let value = record.serialize(&Serializer::json_compatible());
    value.map_err(|error| Failure::Thrown(error.into()))
}

/// What one game adds to the records that both share.
pub trait Particulars: GridGame {
    fn of_game(&self) -> impl Serialize;
    fn of_position(&self, position: Self::Position) -> impl Serialize;
}

impl Particulars for TicTacToe {
    fn of_game(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Rules {
            line: usize,
            rule: &'static str,
        }
        Rules {
            line: self.line(),
            rule: self.rule().name(),
        }
    }

    fn of_position(&self, board: Board) -> impl Serialize {
        #[derive(Serialize)]
        struct Marks {
            cells: Vec<Vec<Option<&'static str>>>,
            lines: Lines,
        }
        #[derive(Serialize)]
        #[serde(rename_all = "UPPERCASE")]
        struct Lines {
            o: usize,
            x: usize,
        }
        let name = |mark: Mark| self.side_name(mark.side());
        let cells: Vec<_> = board.cells().map(|cell| cell.map(name)).collect();
        Marks {
            cells: cells.chunks(self.columns()).map(Vec::from).collect(),
            lines: Lines {
                o: self.lines(board, Mark::O),
                x: self.lines(board, Mark::X),
            },
        }
    }
}

impl Particulars for Staircase<'_> {
    fn of_game(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Matrices {
            first: Vec<Vec<i64>>,
            second: Vec<Vec<i64>>,
        }
        let row_of = |side, row| {
            let cells = (0..self.columns()).map(|column| Cell { row, column });
            cells.filter_map(|cell| self.score(side, cell)).collect()
        };
        let matrix_of = |side| (0..self.rows()).map(|row| row_of(side, row)).collect();
        Matrices {
            first: matrix_of(Side::Max),
            second: matrix_of(Side::Min),
        }
    }

    fn of_position(&self, profile: Profile) -> impl Serialize {
        #[derive(Serialize)]
        struct Rows {
            lengths: Vec<usize>,
        }
        Rows {
            lengths: profile.lengths().collect(),
        }
    }
}

pub fn description<G: Particulars>(table: &Table<'_, G>) -> impl Serialize {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Description<P> {
        game: &'static str,
        rows: usize,
        columns: usize,
        #[serde(flatten)]
        particulars: P,
        maximiser: &'static str,
        minimiser: &'static str,
        positions: f64,
        encoding: &'static str,
        bytes: usize,
        format_version: u32,
    }
    let (game, file) = (table.game(), table.file());
    Description {
        game: G::NAME,
        rows: game.rows(),
        columns: game.columns(),
        particulars: game.of_game(),
        maximiser: game.side_name(Side::Max),
        minimiser: game.side_name(Side::Min),
        positions: file.positions() as f64,
        encoding: file.encoding().name(),
        bytes: file.as_bytes().len(),
        format_version: file.format_version(),
    }
}

pub fn state<G: Particulars>(game: &G, position: G::Position, value: G::Value) -> impl Serialize {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct State<O, P> {
        position: String,
        to_move: &'static str,
        #[serde(flatten)]
        outcome: O,
        #[serde(flatten)]
        particulars: P,
    }
    State {
        position: position.to_string(),
        to_move: game.side_name(game.to_move(position)),
        outcome: outcome(game, value),
        particulars: game.of_position(position),
    }
}

pub fn legal_move<G: GridGame>(game: &G, each: Move<G>) -> impl Serialize {
    #[derive(Serialize)]
    struct LegalMove<O> {
        row: usize,
        column: usize,
        #[serde(flatten)]
        outcome: O,
        best: bool,
        score: i64,
        next: String,
    }
    LegalMove {
        row: each.action.row,
        column: each.action.column,
        outcome: outcome(game, each.value),
        best: each.best,
        score: each.score,
        next: each.next.to_string(),
    }
}

fn outcome<G: GridGame>(game: &G, value: G::Value) -> impl Serialize {
    #[derive(Serialize)]
    struct Worth {
        value: f64,
        winner: Option<&'static str>,
        plies: Option<u32>,
    }
    let outcome: Outcome = value.into();
    Worth {
        value: outcome.number() as f64,
        winner: outcome.winner().map(|mark| game.side_name(mark.side())),
        plies: outcome.plies(),
    }
}
