//! Moves in the one order that everything uses: best first, and ties as the game lists them.

use core::cmp::Reverse;
use core::fmt;

use super::Table;
use crate::play::Playable;
use crate::{Error, Step};

/// A legal move and what it is worth.
#[non_exhaustive]
pub struct Move<G: Playable> {
    /// What the mover does: for the built-in games, the [`Cell`](crate::Cell) taken.
    pub action: G::Action,
    /// The value of the position if this move is played, the move's own score included.
    pub value: G::Value,
    /// Whether no other move is better for the mover. Where a game is won or lost, that is a
    /// fastest win or a slowest loss, so a move that is not best may still keep the outcome.
    pub best: bool,
    /// What the move itself adds to the result, from the maximiser's side.
    pub score: i64,
    /// The position after the move.
    pub next: G::Position,
}

impl<G: Playable> Clone for Move<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Playable> Copy for Move<G> {}

impl<G: Playable> fmt::Debug for Move<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Move")
            .field("action", &self.action)
            .field("value", &self.value)
            .field("best", &self.best)
            .field("score", &self.score)
            .field("next", &self.next)
            .finish()
    }
}

/// A move's worth to the mover, then its place in the game's list. The least comes first.
type Rank = (Reverse<i64>, usize);
type Ranked<G> = (
    Rank,
    Step<<G as Playable>::Action, <G as Playable>::Position>,
);

impl<G: Playable> Table<'_, G> {
    /// Every legal move, best first for the mover. Ties keep the game's order, which on a grid is
    /// the top row first and then the left column.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    pub fn moves(&self, position: G::Position) -> Result<impl Iterator<Item = Move<G>>, Error> {
        let mut moves = Moves {
            table: self,
            position: self.game.admit(position)?,
            page: [None; PAGE],
            taken: 0,
            best: None,
        };
        moves.turn_page(None)?;
        if moves.page[0].is_none() {
            self.check_finished(moves.position)?;
        }
        Ok(moves)
    }

    /// The moves that tie for best.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    pub fn best_moves(
        &self,
        position: G::Position,
    ) -> Result<impl Iterator<Item = Move<G>>, Error> {
        Ok(self.moves(position)?.take_while(|each| each.best))
    }

    /// The first of [`Table::moves`], or `None` if the game is over.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    pub fn best_move(&self, position: G::Position) -> Result<Option<Move<G>>, Error> {
        self.best_move_knowing(position, &mut None)
    }

    /// Where the table stores moves, `known` carries the score from each position of a line to the
    /// next, so that the whole line looks up one.
    #[inline]
    pub(super) fn best_move_knowing(
        &self,
        position: G::Position,
        known: &mut Option<i64>,
    ) -> Result<Option<Move<G>>, Error> {
        let (position, score) = (self.game.admit(position)?, known.take());
        if let Some(action) = G::stored_best_action(self, position)?
            && let Some(step) = self.game.moves(position).find(|step| step.action == action)
        {
            let score = score.map_or_else(|| G::look_up(self, position), Ok)?;
            *known = Some(score.wrapping_sub(step.score));
            return Ok(Some(self.present(position, score, step, score)));
        }
        let mut best: Option<Ranked<G>> = None;
        for ranked in self.ranked(position) {
            let ranked = ranked?;
            if best.is_none_or(|best| ranked.0 < best.0) {
                best = Some(ranked);
            }
        }
        match best {
            Some(best) => Ok(Some(self.present_ranked(position, best, best.0.0))),
            None => self.check_finished(position).map(|()| None),
        }
    }

    /// With no move to probe, only this can tell whether the table holds the position.
    fn check_finished(&self, position: G::Position) -> Result<(), Error> {
        G::look_up(self, position).map(drop)
    }

    fn ranked(&self, position: G::Position) -> impl Iterator<Item = Result<Ranked<G>, Error>> {
        let mover = self.game.to_move(position);
        self.game
            .moves(position)
            .enumerate()
            .map(move |(place, step)| {
                let rest = G::look_up(self, step.next)?;
                let score = self.game.score_through(step.score, rest);
                Ok(((Reverse(mover.orient(score)), place), step))
            })
    }

    fn present_ranked(
        &self,
        position: G::Position,
        ranked: Ranked<G>,
        top: Reverse<i64>,
    ) -> Move<G> {
        let (((Reverse(worth), _), step), mover) = (ranked, self.game.to_move(position));
        self.present(position, mover.orient(top.0), step, mover.orient(worth))
    }

    /// One move, for a caller that has the scores of `position` and of what follows the move.
    #[doc(hidden)]
    #[inline]
    pub fn rate(
        &self,
        position: G::Position,
        score: i64,
        step: Step<G::Action, G::Position>,
        rest: i64,
    ) -> Move<G> {
        self.present(
            position,
            score,
            step,
            self.game.score_through(step.score, rest),
        )
    }

    /// The one definition of a best move: playing through it keeps the position's score.
    #[inline]
    fn present(
        &self,
        position: G::Position,
        score: i64,
        step: Step<G::Action, G::Position>,
        through: i64,
    ) -> Move<G> {
        Move {
            action: step.action,
            value: self.game.value(position, through),
            best: through == score,
            score: step.score,
            next: step.next,
        }
    }
}

/// No position of a built-in game has more moves than this.
const PAGE: usize = 32;

/// Sorts any number of moves without an allocator, a page at a time.
struct Moves<'t, 'a, G: Playable> {
    table: &'t Table<'a, G>,
    position: G::Position,
    page: [Option<Ranked<G>>; PAGE],
    taken: usize,
    best: Option<Reverse<i64>>,
}

impl<G: Playable> Moves<'_, '_, G> {
    /// Fills the page with the moves that come next after `last`.
    fn turn_page(&mut self, last: Option<Rank>) -> Result<(), Error> {
        let mut len = 0;
        for ranked in self.table.ranked(self.position) {
            let ranked = ranked?;
            if Some(ranked.0) <= last {
                continue;
            }
            let mut at = len;
            while at > 0 && self.page[at - 1].is_some_and(|(rank, _)| ranked.0 < rank) {
                if at < PAGE {
                    self.page[at] = self.page[at - 1];
                }
                at -= 1;
            }
            if at < PAGE {
                self.page[at] = Some(ranked);
            }
            len = PAGE.min(len + 1);
        }
        self.taken = 0;
        Ok(())
    }
}

impl<G: Playable> Iterator for Moves<'_, '_, G> {
    type Item = Move<G>;

    fn next(&mut self) -> Option<Move<G>> {
        let ranked = self.page.get_mut(self.taken)?.take()?;
        self.taken += 1;
        if self.taken == PAGE {
            // The first page probed these same bytes without an error.
            self.turn_page(Some(ranked.0)).ok()?;
        }
        let (worth, _) = ranked.0;
        let top = *self.best.get_or_insert(worth);
        Some(self.table.present_ranked(self.position, ranked, top))
    }
}
