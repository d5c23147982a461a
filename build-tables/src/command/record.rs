//! The moves of a game against the table, and what the player's cost.

use std::io::{self, Write};

use retrotab::tictactoe::Outcome;
use retrotab::{Cell, Error, Move, PositionError, Side, Table};

use super::built_in::BuiltIn;
use super::notation::cell_name;
use super::words;

pub struct Record<'t, G: BuiltIn> {
    table: &'t Table<'t, G>,
    start: G::Position,
    you: Side,
    plies: Vec<Ply<G>>,
}

struct Ply<G: BuiltIn> {
    is_yours: bool,
    played: Move<G>,
    best: Move<G>,
}

impl<'t, G: BuiltIn> Record<'t, G> {
    pub fn new(table: &'t Table<'t, G>, start: G::Position, you: Side) -> Self {
        Record {
            table,
            start,
            you,
            plies: Vec::new(),
        }
    }

    pub fn position(&self) -> G::Position {
        self.plies.last().map_or(self.start, |ply| ply.played.next)
    }

    /// Makes a legal move for the side whose turn it is.
    pub fn play(&mut self, cell: Cell) -> Result<(), Error> {
        let position = self.position();
        let moves: Vec<_> = self.table.moves(position)?.collect();
        let played = moves.iter().find(|each| each.action == cell);
        self.plies.push(Ply {
            is_yours: self.table.game().to_move(position) == self.you,
            played: *played.ok_or(PositionError::NotInGame)?,
            best: moves[0],
        });
        Ok(())
    }

    /// Takes back your last move and the reply to it. False if you have made none.
    pub fn undo(&mut self) -> bool {
        let last = self.plies.iter().rposition(|ply| ply.is_yours);
        last.map(|last| self.plies.truncate(last)).is_some()
    }

    /// From the maximiser's side, unless the rule keeps no score.
    pub fn running_score(&self) -> Option<i64> {
        let shown = self.table.game().standing(self.position())?;
        Some(shown + self.plies.iter().map(|ply| ply.played.score).sum::<i64>())
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Result<Outcome, Error> {
        match self.running_score() {
            Some(score) => Ok(score.into()),
            None => Ok(self.table.value(self.position())?.into()),
        }
    }

    /// Lists your moves that lost value.
    pub fn review(&self, out: &mut impl Write) -> io::Result<()> {
        let yours: Vec<_> = self.plies.iter().filter(|ply| ply.is_yours).collect();
        if !yours.is_empty() && yours.iter().all(|ply| ply.played.best) {
            return writeln!(out, "None of your moves lost value.");
        }
        for (number, Ply { played, best, .. }) in (1..).zip(yours) {
            if !played.best {
                let loss = words::loss(self.you, best.value.into(), played.value.into());
                let [played, best] = [played, best].map(|each| cell_name(each.action));
                writeln!(
                    out,
                    "Your move {number}, {played}, {loss}; {best} was best."
                )?;
            }
        }
        Ok(())
    }
}
