//! What a built-in game provides for its `tiny` encoding.

use crate::context::BuildContext;
use crate::output::Writer;
use crate::{BuildError, Cost};

/// A game's `tiny` encoding, which is made to its measure.
pub trait Tiny {
    /// What the build takes on so many threads.
    fn cost(&self, threads: usize) -> Cost;

    /// Solves the game, writes its sections and finishes the table.
    fn write(&self, writer: &mut Writer<'_>, context: BuildContext<'_>) -> Result<(), BuildError>;
}
