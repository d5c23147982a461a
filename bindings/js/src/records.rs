//! The plain objects that JavaScript receives. `lib/types.ts` documents each field.

use retrotab::host::{AnyMove, AnyPosition, Form, GridTable};
use retrotab::{Cell, Side, TableFile, Worth};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

use crate::error::{Failure, Result};

pub fn to_js(record: impl Serialize) -> Result<JsValue> {
    let value = record.serialize(&Serializer::json_compatible());
    value.map_err(|error| Failure::Thrown(error.into()))
}

#[derive(Serialize)]
pub struct Matrices {
    first: Vec<Vec<i64>>,
    second: Vec<Vec<i64>>,
}

impl Matrices {
    pub fn new(columns: usize, matrix: impl Fn(Side) -> Option<Vec<i64>>) -> Option<Matrices> {
        Some(Matrices {
            first: rows(&matrix(Side::Max)?, columns),
            second: rows(&matrix(Side::Min)?, columns),
        })
    }
}

fn rows<T: Clone>(cells: &[T], columns: usize) -> Vec<Vec<T>> {
    cells.chunks(columns).map(Vec::from).collect()
}

pub fn description(table: &dyn GridTable, file: &TableFile<'_>) -> Result<JsValue> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Description<'f> {
        game: &'f str,
        rows: usize,
        columns: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rule: Option<&'static str>,
        #[serde(flatten)]
        matrices: Option<Matrices>,
        maximiser: &'static str,
        minimiser: &'static str,
        positions: f64,
        encoding: &'static str,
        bytes: usize,
        format_version: u32,
    }
    let grid = table.grid();
    to_js(Description {
        game: file.game_name(),
        rows: grid.rows,
        columns: grid.columns,
        line: grid.line,
        rule: grid.rule,
        matrices: Matrices::new(grid.columns, |side| table.matrix(side)),
        maximiser: table.side_name(Side::Max),
        minimiser: table.side_name(Side::Min),
        positions: file.positions() as f64,
        encoding: file.encoding().name(),
        bytes: file.as_bytes().len(),
        format_version: file.format_version(),
    })
}

pub fn state(table: &dyn GridTable, position: AnyPosition) -> Result<JsValue> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct State {
        position: String,
        to_move: &'static str,
        #[serde(flatten)]
        outcome: Outcome,
        #[serde(flatten)]
        taken: Taken,
    }
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Taken {
        Cells {
            cells: Vec<Vec<Option<&'static str>>>,
            lines: Lines,
        },
        Rows {
            lengths: Vec<i8>,
        },
    }
    #[derive(Serialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Lines {
        o: usize,
        x: usize,
    }
    let (grid, numbers) = (table.grid(), table.numbers(position)?);
    let [max, min] = [Side::Max, Side::Min].map(|side| Some(table.side_name(side)));
    let mark = |&sign: &i8| [min, None, max][(sign + 1) as usize];
    to_js(State {
        position: position.to_string(),
        to_move: table.side_name(table.to_move(position)?),
        outcome: Outcome::new(table, table.value(position)?),
        taken: match grid.form {
            Form::Cells => Taken::Cells {
                cells: rows(&Vec::from_iter(numbers.iter().map(mark)), grid.columns),
                lines: Lines {
                    o: table.lines_of(Side::Max, position)?,
                    x: table.lines_of(Side::Min, position)?,
                },
            },
            Form::RowLengths => Taken::Rows { lengths: numbers },
        },
    })
}

pub fn cells(cells: Vec<Cell>) -> Result<JsValue> {
    #[derive(Serialize)]
    struct Place {
        row: usize,
        column: usize,
    }
    let place = |Cell { row, column }| Place { row, column };
    to_js(Vec::from_iter(cells.into_iter().map(place)))
}

pub fn legal_move(table: &dyn GridTable, each: AnyMove) -> impl Serialize {
    #[derive(Serialize)]
    struct LegalMove {
        row: usize,
        column: usize,
        #[serde(flatten)]
        outcome: Outcome,
        best: bool,
        score: i64,
        next: String,
    }
    LegalMove {
        row: each.cell.row,
        column: each.cell.column,
        outcome: Outcome::new(table, each.value),
        best: each.best,
        score: each.score,
        next: each.next.to_string(),
    }
}

pub fn legal_moves(table: &dyn GridTable, moves: Vec<AnyMove>) -> Result<JsValue> {
    let record = |each| legal_move(table, each);
    to_js(Vec::from_iter(moves.into_iter().map(record)))
}

/// Exact, as no value is past [`retrotab::MAX_VALUE`].
pub fn number(worth: Worth) -> f64 {
    worth.number() as f64
}

#[derive(Serialize)]
struct Outcome {
    value: f64,
    winner: Option<&'static str>,
    plies: Option<u32>,
}

impl Outcome {
    fn new(table: &dyn GridTable, worth: Worth) -> Outcome {
        Outcome {
            value: number(worth),
            winner: worth.winner().map(|side| table.side_name(side)),
            plies: worth.plies(),
        }
    }
}
