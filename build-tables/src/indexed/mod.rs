//! Solves games that have an index, which gives every position a slot.
//!
//! The [`engine`] walks a game's levels from the last to the first, and asks a [`kernel`] for the
//! values of each. [`board`] and [`staircase`] hold a built-in game's kernel and its `tiny`
//! encoding, and [`general`] is the kernel of any other game. [`packed`] writes the `fast` and
//! `small` encodings of them all.

mod audit;
pub mod board;
pub mod engine;
mod general;
mod kernel;
pub mod packed;
mod solvable;
mod staircase;
mod tiny;

pub use audit::Wording;
pub use solvable::Solvable;
pub use tiny::Tiny;
