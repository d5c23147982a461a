//! Games for one player, who wants to reach a goal in the fewest moves.

use core::fmt::Debug;
use core::hash::Hash;
use core::iter::empty;

use super::{Rules, Scoring};
use crate::{Side, Step};

/// A puzzle with finitely many positions. It is solved and probed as any other [`Rules`] are, and
/// the items that the two traits share mean the same.
///
/// A position that can be solved is a win for [`Side::Max`], whose plies are the fewest moves to a
/// goal. Any other is a draw.
#[allow(missing_docs, reason = "`Rules` documents the items that both have")]
pub trait Puzzle: Sync {
    type Position: Copy + Eq + Hash + Debug + Send + Sync + 'static;
    type Action: Copy + Eq + Debug;
    type Key: Copy + Eq + Hash + Into<u128> + TryFrom<u128>;

    const NAME: &'static str;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        empty()
    }

    fn start(&self) -> Self::Position;

    fn starts(&self) -> impl Iterator<Item = Self::Position> {
        empty()
    }

    /// Each legal move and the position after it. A move need not be reversible.
    fn moves(
        &self,
        position: Self::Position,
    ) -> impl Iterator<Item = (Self::Action, Self::Position)>;

    /// Whether a position is solved. A goal may have moves, so it can be the start.
    fn is_goal(&self, position: Self::Position) -> bool;

    fn key(&self, position: Self::Position) -> Self::Key;

    fn position(&self, key: Self::Key) -> Self::Position;

    fn tier(&self, _: Self::Position) -> u64 {
        0
    }
}

impl<P: Puzzle> Rules for P {
    type Position = P::Position;
    type Action = P::Action;
    type Key = P::Key;

    const NAME: &'static str = P::NAME;
    const SCORING: Scoring = Scoring::Puzzle;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        Puzzle::parameters(self)
    }

    fn start(&self) -> P::Position {
        Puzzle::start(self)
    }

    fn starts(&self) -> impl Iterator<Item = P::Position> {
        Puzzle::starts(self)
    }

    fn to_move(&self, _: P::Position) -> Side {
        Side::Max
    }

    fn moves(&self, position: P::Position) -> impl Iterator<Item = Step<P::Action, P::Position>> {
        Puzzle::moves(self, position).map(|(action, next)| Step {
            action,
            score: 0,
            next,
        })
    }

    fn result(&self, position: P::Position) -> i64 {
        self.is_goal(position).into()
    }

    fn key(&self, position: P::Position) -> P::Key {
        Puzzle::key(self, position)
    }

    fn position(&self, key: P::Key) -> P::Position {
        Puzzle::position(self, key)
    }

    fn tier(&self, position: P::Position) -> u64 {
        Puzzle::tier(self, position)
    }
}
