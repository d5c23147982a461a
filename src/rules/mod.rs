//! A game from its rules alone: no index, no levels and no backward moves.
//!
//! Implement [`Rules`], and wrap the game in [`Keyed`] to build and probe a `fast` table. A `tiny`
//! table has no keys and so cannot tell a stray position; [`Played`] opens it, and takes only
//! positions that were [`Reached`] from the start. [`KeyTable`] probes either without the rules.
//!
//! ```
//! use retrotab::rules::{Keyed, Rules};
//! use retrotab::{Side, Step, Table, TableFile, Worth};
//!
//! /// Take one to three of 21 stones. Whoever takes the last wins.
//! struct Stones;
//!
//! impl Rules for Stones {
//!     type Position = (u8, Side);
//!     type Action = u8;
//!     type Key = u8;
//!     const NAME: &'static str = "stones";
//!
//!     fn start(&self) -> (u8, Side) { (21, Side::Max) }
//!     fn to_move(&self, (_, side): (u8, Side)) -> Side { side }
//!     fn moves(&self, (left, side): (u8, Side)) -> impl Iterator<Item = Step<u8, (u8, Side)>> {
//!         (1..=left.min(3)).map(move |action| Step { action, score: 0, next: (left - action, !side) })
//!     }
//!     fn result(&self, (_, side): (u8, Side)) -> i64 { side.orient(-1) }
//!     fn key(&self, (left, _): (u8, Side)) -> u8 { left }
//!     fn position(&self, left: u8) -> (u8, Side) { (left, Side::Max) }
//! }
//!
//! let bytes = retrotab_build::Builder::new().to_vec(&Keyed(Stones))?;
//! let table = Table::new(TableFile::from_bytes(&bytes)?, Keyed(Stones))?;
//! assert_eq!(table.value(table.start())?, Worth::Win { winner: Side::Max, plies: 11 });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod keyed;
mod played;
mod summary;

use core::fmt::Debug;
use core::hash::Hash;

pub use keyed::Keyed;
pub use played::{Played, Reached};
pub use summary::Summary;

pub use crate::table::KeyTable;
use crate::{Side, Step, Worth};

/// A two-player game with finitely many positions. The generator finds those that play can reach.
pub trait Rules {
    /// A state of the game, the side to move included.
    type Position: Copy + Eq + Hash + Debug;
    /// What tells one move from another in the same position.
    type Action: Copy + Eq + Debug;
    /// An unsigned integer of up to 128 bits. One of up to 64 is solved faster, in half the memory.
    type Key: Copy + Eq + Hash + Into<u128> + TryFrom<u128>;

    /// The name that a table records: 1 to 32 printable ASCII characters. Change it whenever the
    /// rules, the keys or the tiers change, and tables of the old game are refused.
    const NAME: &'static str;
    /// What the players play for.
    const SCORING: Scoring = Scoring::Outcome;

    /// In place of [`Rules::NAME`], for rules that come from another language.
    #[doc(hidden)]
    fn name_at_run_time(&self) -> &str {
        Self::NAME
    }

    /// The numbers that tell this game from others of the same name, such as its size. A table
    /// records them and refuses a game that gives others.
    fn parameters(&self) -> impl Iterator<Item = i64> {
        core::iter::empty()
    }

    /// The position that play starts from.
    fn start(&self) -> Self::Position;

    /// The side to move: [`Side::Max`] is the first player. A move may keep the turn.
    fn to_move(&self, position: Self::Position) -> Side;

    /// The legal moves, in the order that breaks ties. A finished position has none.
    fn moves(
        &self,
        position: Self::Position,
    ) -> impl Iterator<Item = Step<Self::Action, Self::Position>>;

    /// The result of a finished position, from the first player's side.
    fn result(&self, position: Self::Position) -> i64;

    /// The number under which a position is solved and stored.
    ///
    /// Positions share a key if they are the same game to their movers: mirror images, say, or a
    /// position and the one with the colours and the turn exchanged. Their moves then lead to the
    /// same keys.
    fn key(&self, position: Self::Position) -> Self::Key;

    /// Any position that has this key.
    fn position(&self, key: Self::Key) -> Self::Position;

    /// A number that no move lowers, such as the pieces placed, and that depends only on the key.
    /// Memory holds one tier and those that its moves reach, so many narrow tiers are best.
    fn tier(&self, _: Self::Position) -> u64 {
        0
    }
}

/// What the players of a game play for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scoring {
    /// To win, as fast as they can, or else to lose as late as they can. The sign of the result
    /// names the winner, and the moves' scores do not count. Endless play is a draw.
    ///
    /// The [score](crate::Table::score) of a win is 2^32 less its plies, with the winner's sign.
    Outcome = 0,
    /// The sum of the moves' scores and the result. Play may not come back to a position.
    Sum = 1,
}

/// The score of a game that is won already.
const WON: i64 = 1 << 32;

impl Scoring {
    const ALL: [Scoring; 2] = [Scoring::Outcome, Scoring::Sum];

    /// `outcome` or `sum`.
    pub fn name(self) -> &'static str {
        match self {
            Scoring::Outcome => "outcome",
            Scoring::Sum => "sum",
        }
    }

    /// The score of a finished position.
    #[doc(hidden)]
    #[inline]
    pub fn of_result(self, result: i64) -> i64 {
        match self {
            Scoring::Outcome => result.signum() * WON,
            Scoring::Sum => result,
        }
    }

    /// The score of a move that itself scores `step`, where `rest` is the score after it.
    #[doc(hidden)]
    #[inline]
    pub fn through(self, step: i64, rest: i64) -> i64 {
        match self {
            Scoring::Outcome => rest - rest.signum(),
            Scoring::Sum => step.wrapping_add(rest),
        }
    }

    /// What a score says.
    #[doc(hidden)]
    #[inline]
    pub fn worth(self, score: i64) -> Worth {
        let winner = match (self, score) {
            (Scoring::Sum, _) => return Worth::Sum(score),
            (_, 0) => return Worth::Draw { plies: None },
            (_, 1..) => Side::Max,
            _ => Side::Min,
        };
        let plies = WON.wrapping_sub(winner.orient(score)) as u32;
        Worth::Win { winner, plies }
    }
}
