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

#[cfg(feature = "alloc")]
pub(crate) mod expansion;
pub(crate) mod fingerprint;
mod key_table;
mod keyed;
pub(crate) mod node;
mod played;
mod puzzle;
mod scoring;
pub(crate) mod stored;
mod summary;
#[cfg(feature = "alloc")]
pub(crate) mod turn;
#[cfg(feature = "alloc")]
mod turn_values;

use core::fmt::Debug;
use core::hash::Hash;
use core::iter::empty;

pub use key_table::KeyTable;
pub use keyed::Keyed;
pub use played::{Played, Reached};
pub use puzzle::Puzzle;
pub use scoring::Scoring;
pub use summary::Summary;

use crate::{Side, Step};

/// A game with finitely many positions. The generator finds those that play can reach.
///
/// The answers must depend only on the position and on the [parameters](Rules::parameters).
pub trait Rules: Sync {
    /// A state of the game, the side to move included.
    type Position: Copy + Eq + Hash + Debug + Send + Sync + 'static;
    /// What tells one move from another in the same position.
    type Action: Copy + Eq + Debug;
    /// An unsigned integer of up to 128 bits. One of up to 64 is solved faster, in half the memory.
    type Key: Copy + Eq + Hash + Into<u128> + TryFrom<u128>;

    /// The name that a table records: 1 to 32 printable ASCII characters. Change it whenever the
    /// rules, the keys or the tiers change, and tables of the old game are refused.
    const NAME: &'static str;
    /// What the players play for.
    const SCORING: Scoring = Scoring::Unstated;

    /// The numbers that tell this game from others of the same name, such as its size. A table
    /// records them and refuses a game that gives others.
    fn parameters(&self) -> impl Iterator<Item = i64> {
        empty()
    }

    /// The position that play starts from.
    fn start(&self) -> Self::Position;

    /// Further positions to solve from, such as every placing of an endgame's pieces.
    fn starts(&self) -> impl Iterator<Item = Self::Position> {
        empty()
    }

    /// The side to move: [`Side::Max`] is the first player. A move may keep the turn.
    fn to_move(&self, position: Self::Position) -> Side;

    /// The legal moves, in the order that breaks ties. A finished position has none.
    fn moves(
        &self,
        position: Self::Position,
    ) -> impl Iterator<Item = Step<Self::Action, Self::Position>>;

    /// The ways in which the dice can fall, or none where a player moves. Where there are some,
    /// [`Rules::moves`] is not asked. The scoring must be [`Scoring::Expected`].
    fn chances(
        &self,
        _: Self::Position,
    ) -> impl Iterator<Item = Chance<Self::Action, Self::Position>> {
        empty()
    }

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
    /// The solver works on one tier at a time, so many narrow tiers are best.
    fn tier(&self, _: Self::Position) -> u64 {
        0
    }

    /// Whether the table leaves a position out, as it can those within a turn of a game with dice.
    /// A probe then works its value out from the positions that follow.
    fn is_transient(&self, _: Self::Position) -> bool {
        false
    }
}

/// One way in which the dice can fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance<Action, Position> {
    /// What is thrown.
    pub action: Action,
    /// How likely that is, against the other weights of the throw. It is at least 1.
    pub weight: u32,
    /// The position after the throw.
    pub next: Position,
}
