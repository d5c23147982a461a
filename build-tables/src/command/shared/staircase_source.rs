//! Where `build staircase` finds its scores.

use anyhow::{Context, Result, anyhow};
use clap::error::ErrorKind;
use retrotab::staircase::Staircase;

use super::source::TextInput;
use crate::input::{self, Doubt, Header, InputError, Labels};

#[derive(clap::Args)]
pub struct StaircaseSource {
    /// The contest's format: n and m, matrix A, then matrix B. - is standard input
    #[arg(
        required_unless_present_any = ["first", "second"],
        conflicts_with_all = ["first", "second", "header", "no_header", "index", "no_index"]
    )]
    input: Option<TextInput>,
    /// The first player's matrix, as a spreadsheet, NumPy or pandas saves it
    #[arg(long, value_name = "A.csv", requires = "second")]
    first: Option<TextInput>,
    /// The second player's matrix
    #[arg(long, value_name = "B.csv", requires = "first")]
    second: Option<TextInput>,
    /// The first row of each matrix file is a header [default: if it is a row of names]
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first row of each matrix file is scores
    #[arg(long)]
    no_header: bool,
    /// The first column of each matrix file names the rows [default: if the file shows that]
    #[arg(long, conflicts_with = "no_index")]
    index: bool,
    /// The first column of each matrix file is scores
    #[arg(long)]
    no_index: bool,
}

impl StaircaseSource {
    pub fn sources(&self) -> impl Iterator<Item = &TextInput> {
        self.input.iter().chain(&self.first).chain(&self.second)
    }

    pub fn read(&self) -> Result<Staircase<'static>> {
        let header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Detect,
        };
        let index = (self.index || self.no_index).then_some(self.index);
        let labels = Labels { header, index };
        let matrix = |source: &TextInput| {
            source.read(|text| input::matrix(text, labels).map_err(with_flags))
        };
        match self.sources().collect::<Vec<_>>()[..] {
            [contest] => contest.read(input::staircase),
            [TextInput::Stdin, TextInput::Stdin] => {
                let message = "only one of --first and --second can be standard input\n";
                clap::Error::raw(ErrorKind::ArgumentConflict, message).exit()
            }
            [first, second] => input::staircase_of(&matrix(first)?, &matrix(second)?)
                .with_context(|| format!("{first} and {second}")),
            _ => unreachable!("the command line has INPUT, or --first and --second"),
        }
    }
}

/// Names the flags that settle what a file leaves open.
fn with_flags(error: InputError) -> anyhow::Error {
    match error.doubt() {
        Some(Doubt::Header) => anyhow!("{error}; say which with --header or --no-header"),
        Some(Doubt::Index) => anyhow!("{error}; say which with --index or --no-index"),
        None => error.into(),
    }
}
