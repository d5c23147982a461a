//! `retrotab judge`

use std::io::{self, Write};

use anyhow::Result;
use retrotab::GridGame;
use retrotab_build::{Builder, input};

use crate::source::Source;

/// Answer a contest input
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = ["staircase"])]
    game: String,
    #[arg(default_value = "-")]
    input: Source,
}

pub fn run(args: Args) -> Result<()> {
    let game = args.input.read(input::staircase)?;
    let value = Builder::new().value(&game, game.start())?;
    Ok(writeln!(io::stdout(), "{value}")?)
}
