//! From solved values to the bytes of a table: a module for each way of coding them.

pub mod packed;
pub mod retrieval;
pub mod shards;
mod tiny_boards;
mod tiny_staircase;

use crate::crew::Crew;
use crate::output::Writer;
use crate::{BuildError, Cost};

/// A game's `tiny` encoding, which is made to its measure.
pub trait Tiny {
    /// What the build takes on so many threads.
    fn cost(&self, threads: usize) -> Cost;

    /// Solves the game, writes its sections and finishes the table.
    fn write(&self, writer: &mut Writer<'_>, crew: Crew<'_>) -> Result<(), BuildError>;
}
