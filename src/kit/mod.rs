//! Small tools that shorten a game's keys, symmetries and notation.

mod fields;
mod grid;

pub use fields::Fields;
pub use grid::Grid;

pub use crate::bits::places;
