//! Moves in the one order that everything uses: best first, and ties as the game lists them.

use core::cmp::Reverse;
use core::fmt;

use super::Table;
use super::playable::{Playable, StepOf};
use crate::Error;
use crate::rules::Scoring;
use crate::rules::node::Kind;

/// A legal move and what it is worth, or one outcome of a throw.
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
    /// How likely it is, if it is an outcome of a throw and so nobody's choice.
    pub probability: Option<f64>,
    /// The position after the move.
    pub next: G::Position,
}

impl<G: Playable> Clone for Move<G> {
    fn clone(&self) -> Self {
        let next = self.next.clone();
        Move { next, ..*self }
    }
}

impl<G: Playable<Position: Copy>> Copy for Move<G> {}

impl<G: Playable<Position: fmt::Debug>> fmt::Debug for Move<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Move")
            .field("action", &self.action)
            .field("value", &self.value)
            .field("best", &self.best)
            .field("score", &self.score)
            .field("probability", &self.probability)
            .field("next", &self.next)
            .finish()
    }
}

/// A move, with the score of playing it.
struct Scored<G: Playable> {
    step: StepOf<G>,
    score: i64,
    /// That score for the mover, then the move's place in the game's list. The least comes first.
    rank: (Reverse<i64>, usize),
}

impl<G: Playable> Table<'_, G> {
    /// Every legal move, best first for the mover. Ties keep the game's order, which on a grid is
    /// the top row first and then the left column. At a throw it gives each outcome, in that order.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    pub fn moves(&self, position: G::Position) -> Result<impl Iterator<Item = Move<G>>, Error> {
        let mut moves = Moves {
            table: self,
            position: self.game.accept(position)?,
            page: [const { None }; PAGE],
            taken: 0,
            #[cfg(feature = "alloc")]
            overflow: alloc::vec::Vec::new(),
            best: None,
            total_weight: 0.0,
        };
        moves.fill_page(None)?;
        match &moves.page[0] {
            Some(first) if self.has_best(&moves.position, first) => moves.best = Some(first.score),
            Some(_) => {}
            None => self.check_finished(&moves.position)?,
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

    /// The first of [`Table::best_moves`]. It is `None` if the game is over or dice are to be
    /// thrown, and in a puzzle that is solved or cannot be.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    pub fn best_move(&self, position: G::Position) -> Result<Option<Move<G>>, Error> {
        self.best_move_knowing(position, &mut None)
    }

    /// Where the table stores moves, `known` carries the score from each position of a line to the
    /// next, so that the whole line looks up only one.
    #[inline]
    pub(super) fn best_move_knowing(
        &self,
        position: G::Position,
        known: &mut Option<i64>,
    ) -> Result<Option<Move<G>>, Error> {
        let (game, source) = (&self.game, self.source());
        let (position, score) = (&game.accept(position)?, known.take());
        if let Some(action) = game.stored_best_action(source, position)?
            && let Some(step) = game.steps(position)?.find(|step| step.action == action)
        {
            let score = score.map_or_else(|| game.look_up(source, position), Ok)?;
            *known = Some(score.wrapping_sub(step.score));
            return Ok(Some(self.present(position, step, score, true)));
        }
        let mut best: Option<Scored<G>> = None;
        for scored in self.scored(position)? {
            let scored = scored?;
            if best.as_ref().is_none_or(|best| scored.rank < best.rank) {
                best = Some(scored);
            }
        }
        let Some(best) = best else {
            return self.check_finished(position).map(|()| None);
        };
        let has_best = self.has_best(position, &best);
        Ok(has_best.then(|| self.present(position, best.step, best.score, true)))
    }

    /// With no move to probe, only this can tell whether the table holds the position.
    fn check_finished(&self, position: &G::Position) -> Result<(), Error> {
        self.game.look_up(self.source(), position).map(drop)
    }

    #[inline]
    pub(crate) fn is_throw(&self, position: &G::Position) -> bool {
        self.game.scoring() == Scoring::Expected && self.game.node(position).kind == Kind::Chance
    }

    /// Whether the move that ranks first is worth playing.
    #[inline]
    fn has_best(&self, position: &G::Position, first: &Scored<G>) -> bool {
        match self.game.scoring() {
            Scoring::Puzzle => first.score > 0 && self.game.node(position).kind != Kind::Goal,
            _ => !self.is_throw(position),
        }
    }

    fn scored(
        &self,
        position: &G::Position,
    ) -> Result<impl Iterator<Item = Result<Scored<G>, Error>>, Error> {
        let (mover, is_throw) = (self.game.mover(position), self.is_throw(position));
        let steps = self.game.steps(position)?.enumerate();
        let mut look_up = self.game.look_up_near(self.source(), position);
        Ok(steps.map(move |(place, step)| {
            let rest = look_up(&step.next)?;
            if is_throw {
                let (score, rank) = (rest, (Reverse(0), place));
                return Ok(Scored { step, score, rank });
            }
            let score = self.game.scoring().through(step.score, rest);
            let rank = (Reverse(mover.orient(score)), place);
            Ok(Scored { step, score, rank })
        }))
    }

    #[inline]
    fn present(&self, position: &G::Position, step: StepOf<G>, score: i64, best: bool) -> Move<G> {
        let counts_score = !self.game.scoring().counts_plies();
        Move {
            action: step.action,
            value: self.game.present(position, score),
            best,
            score: if counts_score { step.score } else { 0 },
            probability: None,
            next: step.next,
        }
    }
}

/// No position of a built-in game has more moves than this.
const PAGE: usize = 32;

/// Sorts moves a page at a time, so that one page needs no allocator.
struct Moves<'t, 'a, G: Playable> {
    table: &'t Table<'a, G>,
    position: G::Position,
    page: [Option<Scored<G>>; PAGE],
    taken: usize,
    /// The moves past the first page, the last first. With no allocator they are probed again.
    #[cfg(feature = "alloc")]
    overflow: alloc::vec::Vec<Scored<G>>,
    /// The score of the best moves.
    best: Option<i64>,
    /// The sum of a throw's weights.
    total_weight: f64,
}

impl<G: Playable> Moves<'_, '_, G> {
    /// Fills the page with the moves that rank next after `last`.
    fn fill_page(&mut self, last: Option<(Reverse<i64>, usize)>) -> Result<(), Error> {
        let (mut len, is_throw) = (0, self.table.is_throw(&self.position));
        for scored in self.table.scored(&self.position)? {
            let scored = scored?;
            if is_throw && last.is_none() {
                self.total_weight += scored.step.score as f64;
            }
            if Some(scored.rank) <= last {
                continue;
            }
            let is_ahead =
                |it: &Option<Scored<G>>| it.as_ref().is_some_and(|it| it.rank < scored.rank);
            let place = self.page[..len].partition_point(is_ahead);
            len = PAGE.min(len + 1);
            // Each move from that place on makes way for the one before it.
            let mut displaced = Some(scored);
            for slot in &mut self.page[place..len] {
                core::mem::swap(slot, &mut displaced);
            }
            #[cfg(feature = "alloc")]
            self.overflow.extend(displaced);
        }
        #[cfg(feature = "alloc")]
        self.overflow.sort_unstable_by_key(|it| Reverse(it.rank));
        self.taken = 0;
        Ok(())
    }

    #[cfg(feature = "alloc")]
    fn take(&mut self) -> Option<Scored<G>> {
        self.taken += 1;
        match self.page.get_mut(self.taken - 1) {
            Some(slot) => slot.take(),
            None => self.overflow.pop(),
        }
    }

    #[cfg(not(feature = "alloc"))]
    fn take(&mut self) -> Option<Scored<G>> {
        let scored = self.page.get_mut(self.taken)?.take()?;
        self.taken += 1;
        if self.taken == PAGE {
            // The first page probed these same bytes without an error.
            self.fill_page(Some(scored.rank)).ok()?;
        }
        Some(scored)
    }
}

impl<G: Playable> Iterator for Moves<'_, '_, G> {
    type Item = Move<G>;

    fn next(&mut self) -> Option<Move<G>> {
        let Scored { step, score, .. } = self.take()?;
        let best = Some(score) == self.best;
        let mut each = self.table.present(&self.position, step, score, best);
        if self.table.is_throw(&self.position) {
            let weight = core::mem::take(&mut each.score);
            each.probability = Some(weight as f64 / self.total_weight);
        }
        Some(each)
    }
}
