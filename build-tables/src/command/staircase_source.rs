//! Where `build staircase` finds its scores.

use anyhow::Result;
use retrotab::staircase::Staircase;
use retrotab_build::input;

use crate::source::Source;

#[derive(clap::Args)]
pub struct StaircaseSource {
    /// The contest's format: n and m, matrix A, then matrix B. - is standard input
    input: Source,
}

impl StaircaseSource {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&self.input)
    }

    pub fn read(&self) -> Result<Staircase<'static>> {
        self.input.read(input::staircase)
    }
}
