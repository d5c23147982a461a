//! The moves of a game against the table, and what the player's cost.

use std::io::{self, Write};

use retrotab::play::Playable;
use retrotab::{Error, Move, PositionError, Side, Worth};

use super::face::Face;
use super::words;

pub struct Record<'t, F: Face> {
    face: &'t F,
    start: F::Position,
    you: Side,
    plies: Vec<Ply<F>>,
}

struct Ply<F: Face> {
    is_yours: bool,
    played: Move<F::Game>,
    best: Move<F::Game>,
}

impl<'t, F: Face> Record<'t, F> {
    pub fn new(face: &'t F, start: F::Position, you: Side) -> Self {
        Record {
            face,
            start,
            you,
            plies: Vec::new(),
        }
    }

    pub fn position(&self) -> F::Position {
        self.plies.last().map_or(self.start, |ply| ply.played.next)
    }

    /// Makes a legal move for the side whose turn it is.
    pub fn play(&mut self, action: F::Action) -> Result<(), Error> {
        let position = self.position();
        let moves: Vec<_> = self.face.table().moves(position)?.collect();
        let played = moves.iter().find(|each| each.action == action);
        self.plies.push(Ply {
            is_yours: self.face.game().to_move(position) == self.you,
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

    /// Whether the table, keeping the turn, has come back to a position.
    pub fn goes_round(&self) -> bool {
        let run = self.plies.iter().rev().take_while(|ply| !ply.is_yours);
        let repeats = |ply: &Ply<F>| self.face.game().repeats(ply.played.next, self.position());
        run.skip(1).any(repeats)
    }

    /// From the maximiser's side, unless the rule keeps no score.
    pub fn running_score(&self) -> Option<i64> {
        let scored: i64 = self.plies.iter().map(|ply| ply.played.score).sum();
        let score = || self.face.standing(self.position()) + scored;
        self.face.keeps_score().then(score)
    }

    /// The result, once the game is over.
    pub fn result(&self) -> Result<Worth, Error> {
        match self.running_score() {
            Some(score) => Ok(score.into()),
            None => self.face.worth(self.position()),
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
                let [played, best] = [played, best].map(|each| self.face.move_name(each.action));
                writeln!(
                    out,
                    "Your move {number}, {played}, {loss}; {best} was best."
                )?;
            }
        }
        Ok(())
    }
}
