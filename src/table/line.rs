//! Best play, followed to its end or until it goes round.

use super::{Move, Table};
use crate::Error;
use crate::play::Playable;

impl<G: Playable> Table<'_, G> {
    /// The best move of each side in turn, to the end of the game. An error ends the line.
    ///
    /// Where best play goes on for ever, the line ends once it has come round: its last move leads
    /// to a position with the key and the mover of an earlier one.
    pub fn best_line(&self, position: G::Position) -> impl Iterator<Item = Result<Move<G>, Error>> {
        let round = G::MAY_REPEAT.then(|| self.moves_to_come_round(position));
        let (mut position, mut known) = (Some(position), None);
        let line = core::iter::from_fn(move || {
            let best = self
                .best_move_knowing(position.take()?, &mut known)
                .transpose()?;
            position = best.as_ref().ok().map(|best| best.next);
            Some(best)
        });
        line.take(round.flatten().unwrap_or(usize::MAX))
    }

    /// `None` if the line ends. Brent's method finds the length of the cycle with no memory of the
    /// positions, and two walks that far apart then meet where it begins.
    fn moves_to_come_round(&self, start: G::Position) -> Option<usize> {
        let after = |position| Some(self.best_move(position).ok()??.next);
        let (mut mark, mut ahead) = (start, after(start)?);
        let (mut cycle, mut patience) = (1, 1_usize);
        while !self.game.repeats(mark, ahead) {
            if cycle == patience {
                (mark, cycle, patience) = (ahead, 0, patience.saturating_mul(2));
            }
            (ahead, cycle) = (after(ahead)?, cycle + 1);
        }
        let ahead = (0..cycle).try_fold(start, |position, _| after(position))?;
        let (mut behind, mut ahead, mut moves) = (start, ahead, cycle);
        while !self.game.repeats(behind, ahead) {
            (behind, ahead, moves) = (after(behind)?, after(ahead)?, moves + 1);
        }
        Some(moves)
    }
}
