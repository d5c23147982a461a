//! The JSON that the command prints.

use std::io::{self, Write};

use anyhow::Result;
use retrotab::any::{Position, Written};
use retrotab::built_in::BuiltInGame;
use retrotab::{AnyTable, Side, Worth};
use serde::{Serialize, Serializer};

use super::cells::from_one;
use super::opened::{Number, Opened};
use crate::analysis::Outcome;

/// Writes one object on one line.
pub fn write_line(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    out.write_all(b"\n")
}

/// A value's keys.
#[derive(Serialize)]
pub struct Value {
    value: Number,
    /// Absent from a puzzle and from a game for points, and null for a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<Option<&'static str>>,
    /// Absent from a game for points, and null where play need not end.
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<Option<u32>>,
}

impl Value {
    pub fn new(opened: &Opened, worth: Worth) -> Value {
        let winner = worth.winner().map(|side| opened.side_name(side));
        Value {
            value: opened.number(worth),
            winner: (!worth.is_sum() && !opened.is_puzzle()).then_some(winner),
            plies: (!worth.is_sum()).then(|| worth.plies()),
        }
    }
}

/// The keys of a value [for the mover](crate::analysis::for_mover).
#[derive(Serialize)]
#[serde(untagged)]
pub enum ForMover {
    Outcome {
        outcome: &'static str,
        plies: Option<u32>,
    },
    Points {
        value: Number,
    },
}

impl ForMover {
    pub fn new(opened: &Opened, value: Worth) -> ForMover {
        match value.is_sum() {
            true => ForMover::Points {
                value: opened.number(value),
            },
            false => ForMover::Outcome {
                outcome: Outcome::of(value).name(),
                plies: value.plies(),
            },
        }
    }
}

/// A side's name. A puzzle has no sides.
pub fn side(opened: &Opened, side: Side) -> Option<&'static str> {
    (!opened.is_puzzle()).then(|| opened.side_name(side))
}

/// All that a table says of a position.
#[derive(Serialize)]
pub struct Answer {
    position: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_move: Option<&'static str>,
    #[serde(flatten)]
    value: Value,
    moves: Vec<RatedMove>,
    line: Line,
}

#[derive(Serialize)]
#[serde(untagged)]
enum RatedMove {
    Cell {
        row: usize,
        column: usize,
        #[serde(flatten)]
        value: Value,
        best: bool,
    },
    Named {
        #[serde(rename = "move")]
        name: String,
        #[serde(flatten)]
        value: Value,
        best: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        probability: Option<f64>,
        next: String,
    },
}

enum Line {
    Cells(Vec<[usize; 2]>),
    /// A name on each line of the text, which takes little memory even for a million moves.
    Names(String),
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Line::Cells(cells) => cells.serialize(serializer),
            Line::Names(names) => serializer.collect_seq(names.lines()),
        }
    }
}

impl Answer {
    /// For a built-in game, whose moves are cells.
    pub fn with_cells(opened: &Opened, game: &BuiltInGame<'_>, at: &Position) -> Result<Answer> {
        let (table, cells) = (&opened.table, game.cells(at)?);
        let moves = table.moves(at.clone())?.map(|each| {
            let [row, column] = from_one(cells[each.action]);
            let (value, best) = (Value::new(opened, each.value), each.best);
            RatedMove::Cell {
                row,
                column,
                value,
                best,
            }
        });
        let mut line = Vec::new();
        follow_line(table, at, |from, action| {
            line.push(from_one(game.cells(from)?[action]));
            Ok(())
        })?;
        Answer::new(opened, at, moves.collect(), Line::Cells(line))
    }

    /// For any other game.
    pub fn with_names(opened: &Opened, at: &Written) -> Result<Answer> {
        let moves = opened
            .table
            .named_moves(at)?
            .into_iter()
            .map(|each| RatedMove::Named {
                name: each.name,
                value: Value::new(opened, each.value),
                best: each.best,
                probability: each.probability,
                next: each.next.text,
            });
        let mut line = String::new();
        follow_line(&opened.table, &at.position, |from, action| {
            line.extend([opened.move_name(from, action)?.as_str(), "\n"]);
            Ok(())
        })?;
        Answer::new(opened, &at.position, moves.collect(), Line::Names(line))
    }

    fn new(opened: &Opened, at: &Position, moves: Vec<RatedMove>, line: Line) -> Result<Answer> {
        Ok(Answer {
            position: opened.table.rules().line(at)?,
            to_move: side(opened, at.node().mover),
            value: Value::new(opened, opened.table.value(at.clone())?),
            moves,
            line,
        })
    }
}

/// Visits each position of the best line, with the action that is played there.
fn follow_line(
    table: &AnyTable<'_>,
    start: &Position,
    mut visit: impl FnMut(&Position, usize) -> Result<()>,
) -> Result<()> {
    let mut from = start.clone();
    table.best_line(start.clone()).try_for_each(|each| {
        let each = each?;
        visit(&std::mem::replace(&mut from, each.next), each.action)
    })
}
