//! What a built-in game provides for its `tiny` encoding.

use crate::context::BuildContext;
use crate::output::Writer;
use crate::{BuildError, Cost};

/// A `tiny` encoding, which is designed for one game.
pub trait Tiny {
    /// Estimates what the build takes on this number of threads.
    fn cost(&self, threads: usize) -> Cost;

    /// Solves the game, writes its sections and finishes the table.
    fn write(&self, writer: &mut Writer<'_>, context: BuildContext<'_>) -> Result<(), BuildError>;
}
