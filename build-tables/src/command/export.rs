//! `retrotab export`

use std::io::{self, Write};

use anyhow::Result;

use super::face::Face;
use super::rows::{Format, Rows};
use super::table_path::{Games, TablePath, View};

use crate::workers::Workers;

/// This bounds the text in memory to a few megabytes a thread.
const RUNS_A_THREAD: usize = 16;

/// Print every position with its value and its best moves
///
/// The columns are position, value and best, and then plies under classic and misere.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab export grid.rtab > grid.csv
  retrotab export ttt.rtab --reachable --format jsonl > ttt.jsonl")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// Keep only what play from the empty board reaches when X starts
    #[arg(long)]
    reachable: bool,
    /// How a row is written
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Csv)]
    format: Format,
}

pub fn run(args: Args, games: &impl Games) -> Result<()> {
    args.table.visit(games, &args)
}

impl View for &Args {
    fn view(self, face: &impl Face) -> Result<()> {
        let mut out = self.table.watch.guard(io::stdout().lock());
        face.table().file().expect_a_sweep();
        let (rows, workers) = (Rows::new(face, self.format), Workers::new(None));
        out.write_all(rows.header().as_bytes())?;
        let (runs, text) = (
            face.list(self.reachable || face.table().file().encoding() == retrotab::Encoding::Tiny),
            |run: Result<_>| rows.text(run?),
        );
        let print = |text: Result<String>| anyhow::Ok(out.write_all(text?.as_bytes())?);
        workers.stream(runs, RUNS_A_THREAD, text, print)?;
        Ok(out.flush()?)
    }
}
