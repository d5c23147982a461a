//! Where `build staircase` finds its scores.

use anyhow::{Context, Result};
use clap::error::ErrorKind;
use retrotab::staircase::Staircase;

use super::source::TextInput;
use crate::input::{self, Header};

#[derive(clap::Args)]
pub struct StaircaseSource {
    /// The contest's format: n and m, matrix A, then matrix B. - is standard input
    #[arg(
        required_unless_present_any = ["first", "second"],
        conflicts_with_all = ["first", "second", "header", "no_header"]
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
        let matrix = |source: &TextInput| source.read(|text| input::matrix(text, header));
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
