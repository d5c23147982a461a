//! Best play, followed to its end or until it goes round.

use super::playable::Playable;
use super::{Move, Table};
use crate::Error;

impl<G: Playable> Table<'_, G> {
    /// The best move of each side in turn, to the end of the game or to the next throw of the dice.
    /// An error ends the line.
    ///
    /// Where best play goes on for ever, the line ends once it has come round: its last move leads
    /// to a position with the key and the mover of an earlier one.
    pub fn best_line(&self, position: G::Position) -> impl Iterator<Item = Result<Move<G>, Error>> {
        let round = (self.game.may_repeat()).then(|| self.moves_to_come_round(&position));
        let (mut position, mut known) = (Some(position), None);
        let line = core::iter::from_fn(move || {
            let best = self
                .best_move_knowing(position.take()?, &mut known)
                .transpose()?;
            position = best.as_ref().ok().map(|best| best.next.clone());
            Some(best)
        });
        line.take(round.flatten().unwrap_or(usize::MAX))
    }

    /// Whether play that has led from `earlier` to `later` has come round.
    pub fn repeats(&self, earlier: &G::Position, later: &G::Position) -> bool {
        let [earlier, later] = [earlier, later].map(|position| self.game.node(position));
        self.game.may_repeat() && (earlier.key, earlier.mover) == (later.key, later.mover)
    }

    /// `None` if the line ends. Brent's method finds the length of the cycle with no memory of the
    /// positions, and two walks that far apart then meet where it begins.
    fn moves_to_come_round(&self, start: &G::Position) -> Option<usize> {
        let after = |position: &G::Position| Some(self.best_move(position.clone()).ok()??.next);
        let (mut mark, mut ahead) = (start.clone(), after(start)?);
        let (mut cycle, mut patience) = (1, 1_usize);
        while !self.repeats(&mark, &ahead) {
            if cycle == patience {
                (mark, cycle, patience) = (ahead.clone(), 0, patience.saturating_mul(2));
            }
            (ahead, cycle) = (after(&ahead)?, cycle + 1);
        }
        let ahead = (0..cycle).try_fold(start.clone(), |position, _| after(&position))?;
        let (mut behind, mut ahead, mut moves) = (start.clone(), ahead, cycle);
        while !self.repeats(&behind, &ahead) {
            (behind, ahead, moves) = (after(&behind)?, after(&ahead)?, moves + 1);
        }
        Some(moves)
    }
}
