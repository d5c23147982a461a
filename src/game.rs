//! What the solver and the reader need to know about a game.

use core::fmt::Debug;
use core::hash::Hash;
use core::ops::{Not, Range};

use crate::table::source::Source;
use crate::{Error, PositionError};

/// The largest magnitude of a value or a score, 2^53 - 1. Every value fits a JSON number exactly.
pub const MAX_VALUE: i64 = (1 << 53) - 1;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Wants the result high: O on a board, the first player on a staircase.
    Max,
    /// Wants the result low: X on a board, the second player on a staircase.
    Min,
}

impl Side {
    /// Turns a score from the maximiser's point of view to this side's, or back.
    #[inline]
    pub const fn orient(self, score: i64) -> i64 {
        score.wrapping_mul(1 - 2 * self as i64)
    }
}

impl Not for Side {
    type Output = Side;

    #[inline]
    fn not(self) -> Side {
        match self {
            Side::Max => Side::Min,
            Side::Min => Side::Max,
        }
    }
}

/// Where a position's value is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Index {
    /// The block. Unless the game overrides [`Game::blocks`], this is the position's level.
    pub block: u64,
    /// The place in that block, below [`Game::block_len`].
    pub slot: u64,
}

/// A legal move, as the rules describe it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<Action, Position> {
    /// What the mover does.
    pub action: Action,
    /// What the move adds to the result, from the maximiser's side.
    pub score: i64,
    /// The position after the move.
    pub next: Position,
}

/// A finite two-player game without cycles, and a perfect index of its positions.
///
/// The result of a game is the sum of its moves' scores and the final score. [`Side::Max`] plays
/// for a high result and [`Side::Min`] for a low one.
///
/// Positions fall into *levels*. A move reaches the next level or goes forward within its own,
/// meaning that no run of moves comes back to where it began. The solver holds two levels in
/// memory, so many narrow levels are better than a few wide ones.
///
/// A level is stored as one or more *blocks*. By default each level is one block, with the
/// level's number. A table holds each value from the mover's side, so two positions that differ
/// only by an exchange of the players may share an index.
///
/// The `small` encoding stores the even-numbered blocks only. It needs turns that alternate, and
/// every move from an odd block to reach an even one, as it does when each ply is a level.
pub trait Game {
    /// A state of the game, the side to move included.
    type Position: Copy + Eq + Hash + Debug + Send + Sync + 'static;
    /// What tells one move from another in the same position.
    type Action: Copy + Eq + Debug;
    /// What a probe returns; `i64` unless the game has something better to say.
    type Value: Copy + Debug;

    /// The name that a table records: 1 to 32 printable ASCII characters. Change it whenever the
    /// rules or the index change, and tables of the old game are refused.
    const NAME: &'static str;

    /// The numbers that tell this game from others of the same name, such as its size. A table
    /// records them and refuses a game that gives others.
    fn parameters(&self) -> impl Iterator<Item = i64>;

    /// The side to move. A move may keep the turn.
    fn to_move(&self, position: Self::Position) -> Side;

    /// The legal moves, in the order that breaks ties. A finished position has none.
    fn moves(
        &self,
        position: Self::Position,
    ) -> impl Iterator<Item = Step<Self::Action, Self::Position>>;

    /// What a finished position adds to the result, from the maximiser's side.
    fn final_score(&self, position: Self::Position) -> i64;

    /// Presents `score`, the result of play from `position`, as a value.
    fn value(&self, position: Self::Position, score: i64) -> Self::Value;

    /// The number of levels.
    fn levels(&self) -> u64;

    /// The number of slots in a block. It may be zero.
    fn block_len(&self, block: u64) -> u64;

    /// The index of a position.
    fn index(&self, position: Self::Position) -> Index;

    /// A position that has this index: the inverse of [`Game::index`].
    fn position(&self, index: Index) -> Self::Position;

    /// The number of blocks. Each block has its own base value and bit width, so blocks of like
    /// values make a smaller table.
    fn blocks(&self) -> u64 {
        self.levels()
    }

    /// The level that a block belongs to.
    fn level_of(&self, block: u64) -> u64 {
        block
    }

    /// The number of positions that the index covers.
    fn positions(&self) -> u64 {
        (0..self.blocks()).fold(0, |sum, block| sum.saturating_add(self.block_len(block)))
    }

    /// Checks that a caller's position belongs to this game, and returns it in the form that the
    /// other methods take. Every probe starts here.
    fn admit(&self, position: Self::Position) -> Result<Self::Position, PositionError> {
        let Index { block, slot } = self.index(position);
        if block < self.blocks() && slot < self.block_len(block) {
            Ok(position)
        } else {
            Err(PositionError::NotInGame)
        }
    }

    /// The position of an index, given that of the slot before it.
    #[doc(hidden)]
    #[inline]
    fn following(&self, _: Self::Position, index: Index) -> Self::Position {
        self.position(index)
    }

    /// The positions of some slots of a block, in order.
    #[doc(hidden)]
    #[inline(always)]
    fn positions_in(&self, block: u64, slots: Range<u64>) -> impl Iterator<Item = Self::Position> {
        let mut last = None;
        slots.map(
            #[inline(always)]
            move |slot| {
                *last.insert(match last {
                    Some(last) => self.following(last, Index { block, slot }),
                    None => self.position(Index { block, slot }),
                })
            },
        )
    }

    /// Whether probes try [`Game::quick_index`] first. It pays where an index takes so few
    /// instructions that a probe's time is all in waiting for memory.
    #[doc(hidden)]
    const HAS_QUICK_INDEX: bool = false;

    /// The index of a position that [`Game::admit`] passes unchanged, if it is quick to find.
    #[doc(hidden)]
    fn quick_index(&self, _: Self::Position) -> Option<Index> {
        None
    }

    /// Whether the game has a `tiny` encoding, which is made to its measure.
    #[doc(hidden)]
    const HAS_TINY: bool = false;

    /// The score of an admitted position in a `tiny` table.
    #[doc(hidden)]
    fn tiny_score(&self, _: Source<'_>, _: Self::Position) -> Result<i64, Error> {
        Err(Error::Unsupported)
    }

    /// Gives the scores of those positions that it is quicker to look up together, and leaves the
    /// rest as they are. The positions have not been admitted.
    #[doc(hidden)]
    fn tiny_scores(&self, _: Source<'_>, _: &[Option<Self::Position>], _: &mut [Option<i64>]) {}

    /// The first of an admitted position's best moves, if a `tiny` table stores that.
    #[doc(hidden)]
    fn tiny_best_action(
        &self,
        _: Source<'_>,
        _: Self::Position,
    ) -> Result<Option<Self::Action>, Error> {
        Ok(None)
    }
}
