//! What the reader needs of a game: its moves, and how to find the score of a position.
//!
//! The order of moves, best lines and the opponent are written once over [`Playable`]. So they are
//! the same for a game with an index, for rules, and for a game whose types are erased.

use core::fmt::Debug;

use super::source::Source;
use crate::rules::Scoring;
use crate::rules::node::{Kind, Node};
use crate::{Error, Game, PositionError, Side, Step, Table, TableFile};

/// A move of a game, as its rules give it.
pub type StepOf<G> = Step<<G as Playable>::Action, <G as Playable>::Position>;

/// A game that a [`Table`] can hold: a [`Game`], [`Keyed`](crate::rules::Keyed) or
/// [`Played`](crate::rules::Played) rules, or that of an `AnyTable`. Only this crate implements it.
pub trait Playable: Sized {
    /// A state of the game, the side to move included.
    type Position: Clone;
    /// What tells one move from another in the same position.
    type Action: Copy + Eq + Debug;
    /// What a probe returns.
    type Value: Copy + Debug;

    /// How its scores add up. That of a game with an index is [`Scoring::Sum`].
    fn scoring(&self) -> Scoring;

    /// Whether play can come back to a position.
    #[inline(always)]
    fn may_repeat(&self) -> bool {
        false
    }

    /// The side to move.
    fn mover(&self, position: &Self::Position) -> Side;

    /// What happens next in a position. Only a game given by its rules has keys and tiers.
    fn node(&self, position: &Self::Position) -> Node;

    /// The legal moves in the order that breaks ties, or the outcomes of a throw with their weights
    /// in place of scores.
    fn steps(&self, position: &Self::Position)
    -> Result<impl Iterator<Item = StepOf<Self>>, Error>;

    /// Presents `score`, the result of play from `position`, as a value.
    fn present(&self, position: &Self::Position, score: i64) -> Self::Value;

    /// Checks that a caller's position belongs to this game, and returns it in the form that the
    /// other methods take.
    fn accept(&self, position: Self::Position) -> Result<Self::Position, PositionError>;

    /// Refuses a file that this game did not make.
    fn check_file(&self, file: &TableFile<'_>) -> Result<(), Error>;

    /// The score of a position that has been accepted.
    fn look_up(&self, source: Source<'_>, position: &Self::Position) -> Result<i64, Error>;

    /// [`Playable::look_up`] for an accepted position and its successors, which may share work.
    #[inline(always)]
    fn look_up_near(
        &self,
        source: Source<'_>,
        _: &Self::Position,
    ) -> impl FnMut(&Self::Position) -> Result<i64, Error> {
        move |near| self.look_up(source, near)
    }

    /// The first of an accepted position's best moves, if the table stores that.
    #[inline(always)]
    fn stored_best_action(
        &self,
        _: Source<'_>,
        _: &Self::Position,
    ) -> Result<Option<Self::Action>, Error> {
        Ok(None)
    }

    /// Accepts a position, looks it up, and hands both to `present`.
    #[inline(always)]
    fn probe<T>(
        table: &Table<'_, Self>,
        position: Self::Position,
        present: impl Fn(&Self, &Self::Position, i64) -> T,
    ) -> Result<T, Error> {
        table.full_probe(position, present)
    }

    /// Probes many positions, overlapping their waits for memory if it can.
    fn probe_each(
        table: &Table<'_, Self>,
        positions: impl Iterator<Item = Self::Position>,
    ) -> impl Iterator<Item = Result<Self::Value, Error>> {
        positions.map(|position| table.value(position))
    }

    /// Hands `work` the same table with its types erased.
    #[cfg(feature = "std")]
    fn with_erased<T>(
        table: &Table<'_, Self>,
        work: impl FnOnce(&crate::AnyTable<'_>) -> T,
    ) -> Result<T, Error>
    where
        Self: Sync;
}

impl<G: Game> Playable for G {
    type Position = G::Position;
    type Action = G::Action;
    type Value = G::Value;

    #[inline(always)]
    fn scoring(&self) -> Scoring {
        Scoring::Sum
    }

    #[inline(always)]
    fn mover(&self, &position: &G::Position) -> Side {
        self.to_move(position)
    }

    #[inline]
    fn node(&self, &position: &G::Position) -> Node {
        let (kind, result) = match self.moves(position).next() {
            Some(_) => (Kind::Choice, 0),
            None => (Kind::Finished, self.final_score(position)),
        };
        Node {
            key: 0,
            tier: 0,
            result,
            mover: self.to_move(position),
            kind,
            is_transient: false,
        }
    }

    #[inline(always)]
    fn steps(&self, &position: &G::Position) -> Result<impl Iterator<Item = StepOf<G>>, Error> {
        Ok(self.moves(position))
    }

    #[inline(always)]
    fn present(&self, &position: &G::Position, score: i64) -> G::Value {
        self.value(position, score)
    }

    #[inline(always)]
    fn accept(&self, position: G::Position) -> Result<G::Position, PositionError> {
        self.admit(position)
    }

    fn check_file(&self, file: &TableFile<'_>) -> Result<(), Error> {
        file.expect_game::<G>()?;
        let has_my_blocks = match file.regions.stored {
            Some(_) => file.header.entries == self.blocks(),
            None if G::HAS_TINY && file.encoding() == crate::Encoding::Tiny => true,
            None => return Err(Error::Unsupported),
        };
        if !has_my_blocks || !file.parameters().eq(self.parameters()) {
            return Err(Error::WrongParameters { game: G::NAME });
        }
        // Only the built-in games have `tiny`, and their rules do not change.
        match G::HAS_TINY {
            true => Ok(()),
            false => super::recompute::check_sample(self, file),
        }
    }

    #[inline(always)]
    fn look_up(&self, source: Source<'_>, &position: &G::Position) -> Result<i64, Error> {
        match source.file.regions.stored {
            Some(stored) => source.packed_score(self, stored, position, self.index(position)),
            None => self.tiny_score(source, position),
        }
    }

    #[inline(always)]
    fn stored_best_action(
        &self,
        source: Source<'_>,
        &position: &G::Position,
    ) -> Result<Option<G::Action>, Error> {
        match source.file.regions.stored {
            Some(_) => Ok(None),
            None => self.tiny_best_action(source, position),
        }
    }

    #[inline(always)]
    fn probe<T>(
        table: &Table<'_, G>,
        position: G::Position,
        present: impl Fn(&G, &G::Position, i64) -> T,
    ) -> Result<T, Error> {
        table.finish_probe(position, table.quick_score(position), present)
    }

    fn probe_each(
        table: &Table<'_, G>,
        positions: impl Iterator<Item = G::Position>,
    ) -> impl Iterator<Item = Result<G::Value, Error>> {
        table.read_ahead_of(positions, G::present)
    }

    #[cfg(feature = "std")]
    fn with_erased<T>(
        table: &Table<'_, G>,
        work: impl FnOnce(&crate::AnyTable<'_>) -> T,
    ) -> Result<T, Error>
    where
        G: Sync,
    {
        Ok(work(&crate::any::erase_indexed(table)?))
    }
}
