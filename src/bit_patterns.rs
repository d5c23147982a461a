//! A built-in game's positions as bits, which lets the proof check a whole block quickly.

use core::fmt::Display;
use core::hash::Hash;

use crate::{Game, Worth};

/// A game in which taking a given cell always changes the same bits of a position, and always has
/// the same score for one mover.
pub trait BitPatterns:
    Game<Action: Hash + Send + Sync, Position: Display, Value: Into<Worth>> + Sync
{
    /// The bits of a position, from its mover's side.
    fn pattern(&self, position: Self::Position) -> u64;

    /// A position of this game that has these bits, if there is one.
    fn with_pattern(&self, pattern: u64) -> Option<Self::Position>;

    /// A bit for each legal move. [`Game::moves`] must list exactly these.
    fn open_places(&self, position: Self::Position) -> u64;

    /// The same bits from the other player's side.
    fn pass_turn(pattern: u64) -> u64;
}
