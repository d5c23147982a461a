//! The JSON that the command prints.

use std::io::{self, Write};

use retrotab::tictactoe::Outcome;
use retrotab::{Error, GridGame, Move, Table};
use serde::Serialize;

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
    winner: Winner,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    moves: Vec<RatedMove>,
    line: Vec<[usize; 2]>,
}

#[derive(Serialize)]
struct RatedMove {
    row: usize,
    column: usize,
    value: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Winner,
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    best: bool,
}

/// Absent where the rule has no winners, and null for a draw.
type Winner = Option<Option<&'static str>>;

impl Answer {
    pub fn new<G: GridGame>(table: &Table<'_, G>, position: G::Position) -> Result<Answer, Error> {
        let game = table.game();
        let winner = |outcome: Outcome| {
            let name = outcome.winner().map(|mark| game.side_name(mark.side()));
            outcome.plies().map(|_| name)
        };
        let rate = |each: Move<G>| {
            let ([row, column], outcome): (_, Outcome) = (from_one(each.action), each.value.into());
            RatedMove {
                row,
                column,
                value: outcome.number(),
                winner: winner(outcome),
                plies: outcome.plies(),
                best: each.best,
            }
        };
        let outcome: Outcome = table.value(position)?.into();
        let line = table.best_line(position);
        Ok(Answer {
            position: position.to_string(),
            to_move: game.side_name(game.to_move(position)),
            value: outcome.number(),
            winner: winner(outcome),
            plies: outcome.plies(),
            moves: table.moves(position)?.map(rate).collect(),
            line: line
                .map(|step| Ok(from_one(step?.action)))
                .collect::<Result<_, Error>>()?,
        })
    }
}
