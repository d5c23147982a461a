//! The JSON that the command prints.

use std::io::{self, Write};

use retrotab::play::Playable;
use retrotab::{Error, Move, Worth};
use serde::Serialize;

use super::face::Face;
use super::notation::from_one;

/// Writes one object on one line.
pub fn write_line(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    out.write_all(b"\n")
}

/// All that a table says of a position.
#[derive(Serialize)]
pub struct Answer {
    position: String,
    to_move: &'static str,
    value: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: UnlessSum<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: UnlessSum<u32>,
    moves: Vec<RatedMove>,
    line: Vec<Step>,
}

/// A move has a row and a column, or else a name.
#[derive(Serialize)]
struct RatedMove {
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    value: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: UnlessSum<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: UnlessSum<u32>,
    best: bool,
}

/// Absent from a game that is played for points, and null where a draw has none.
type UnlessSum<T> = Option<Option<T>>;

#[derive(Serialize)]
#[serde(untagged)]
enum Step {
    Cell([usize; 2]),
    Named(String),
}

impl Answer {
    pub fn new<F: Face>(face: &F, position: F::Position) -> Result<Answer, Error> {
        let name = |side| face.side_name(side);
        let winner = |worth: Worth| (!worth.is_sum()).then(|| worth.winner().map(name));
        let plies = |worth: Worth| (!worth.is_sum()).then(|| worth.plies());
        let step = |each: Move<F::Game>| match face.cell(each.action) {
            Some(cell) => Step::Cell(from_one(cell)),
            None => Step::Named(face.move_name(each.action)),
        };
        let rate = |each: Move<F::Game>| {
            let (cell, worth) = (face.cell(each.action).map(from_one), each.value.into());
            RatedMove {
                row: cell.map(|[row, _]| row),
                column: cell.map(|[_, column]| column),
                name: cell.is_none().then(|| face.move_name(each.action)),
                value: worth.number(),
                winner: winner(worth),
                plies: plies(worth),
                best: each.best,
            }
        };
        let worth = face.worth(position)?;
        let line = face.table().best_line(position).map(|each| each.map(step));
        Ok(Answer {
            position: face.position_name(position),
            to_move: name(face.game().to_move(position)),
            value: worth.number(),
            winner: winner(worth),
            plies: plies(worth),
            moves: face.table().moves(position)?.map(rate).collect(),
            line: line.collect::<Result<_, _>>()?,
        })
    }
}
