//! The moves of a played game, and what each one cost.

use anyhow::Result;
use retrotab::any::{AnyMove, Position};
use retrotab::{Error, PositionError, Side, Worth};

use super::opened::Opened;
use super::words;

pub struct GameRecord<'t> {
    opened: &'t Opened<'t>,
    start: Position,
    plies: Vec<Ply<'t>>,
    /// The sum of the moves' scores.
    scored: i64,
}

/// A move, or a throw of the dice.
pub struct Ply<'t> {
    pub from: Position,
    pub played: AnyMove<'t>,
    /// There is none at a throw, or once a puzzle cannot be solved.
    pub best: Option<AnyMove<'t>>,
}

impl Ply<'_> {
    /// The side that chose it. Nobody chooses a throw.
    pub fn chooser(&self) -> Option<Side> {
        self.played
            .probability
            .is_none()
            .then(|| self.from.node().mover)
    }

    /// If it lost value, the words "r3c1, turned a win into a loss; r1c3 was best".
    pub fn mistake(&self, opened: &Opened) -> Result<Option<String>> {
        let Some(best) = self.best.as_ref().filter(|_| !self.played.best) else {
            return Ok(None);
        };
        let loss = words::loss(
            opened,
            self.from.node().mover,
            best.value,
            self.played.value,
        );
        let played = opened.move_name(&self.from, self.played.action)?;
        let best = opened.move_name(&self.from, best.action)?;
        Ok(Some(format!("{played}, {loss}; {best} was best")))
    }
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
        let from = self.position().clone();
        let mut moves = self.opened.table.moves(from.clone())?.peekable();
        let best = moves.peek().filter(|first| first.best).cloned();
        let played = moves.find(|each| each.action == action);
        let played = played.ok_or(PositionError::NotInGame)?;
        self.scored = self.scored.wrapping_add(played.score);
        self.plies.push(Ply { from, played, best });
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
