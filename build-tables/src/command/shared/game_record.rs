//! The moves of a game that is being played.

use retrotab::any::Position;
use retrotab::{Error, Side, Worth};

use super::opened::Opened;
use crate::analysis::Ply;

pub struct GameRecord<'t> {
    opened: &'t Opened<'t>,
    start: Position,
    plies: Vec<Ply<'t>>,
    /// The sum of the moves' scores.
    scored: i64,
}

impl<'t> GameRecord<'t> {
    pub fn new(opened: &'t Opened<'t>, start: Position) -> Self {
        GameRecord {
            opened,
            start,
            plies: Vec::new(),
            scored: 0,
        }
    }

    pub fn plies(&self) -> &[Ply<'t>] {
        &self.plies
    }

    pub fn position(&self) -> &Position {
        self.plies
            .last()
            .map_or(&self.start, |ply| &ply.played.next)
    }

    /// Makes the legal move that has this action.
    pub fn play(&mut self, action: usize) -> Result<(), Error> {
        let ply = Ply::new(&self.opened.table, self.position().clone(), action)?;
        self.scored = self.scored.wrapping_add(ply.played.score);
        self.plies.push(ply);
        Ok(())
    }

    /// Takes back a side's last move and all that followed it. False if it has made none.
    pub fn undo(&mut self, side: Side) -> bool {
        let Some(last) = self
            .plies
            .iter()
            .rposition(|ply| ply.chooser() == Some(side))
        else {
            return false;
        };
        for ply in self.plies.drain(last..) {
            self.scored = self.scored.wrapping_sub(ply.played.score);
        }
        true
    }

    /// From the first player's side, unless the game keeps no score.
    pub fn running_score(&self) -> Option<i64> {
        let score = || {
            self.opened
                .standing(self.position())
                .wrapping_add(self.scored)
        };
        self.opened.keeps_score().then(score)
    }

    /// The result, once the game is over.
    pub fn result(&self) -> Result<Worth, Error> {
        match self.running_score() {
            Some(score) => Ok(score.into()),
            None => self.opened.table.value(self.position().clone()),
        }
    }
}
