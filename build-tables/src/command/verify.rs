//! `retrotab verify`

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};
use retrotab::{AnyTable, Game, Table, TableFile};

use super::bar::Bar;
use super::table_path::TablePath;
use crate::verify_deep;

/// The bytes checked between two steps of the bar. A table no longer than this shows none.
const STRIDE: usize = 1 << 26;

/// Check every byte of a table against its checksums
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab verify grid.rtab
  retrotab verify grid.rtab --deep")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// Also prove every value from the rules of the game, on all cores
    #[arg(long)]
    deep: bool,
}

pub fn run(args: Args) -> Result<()> {
    let finding = match (args.table.open()?, args.deep) {
        (table, false) => check(table.file()),
        (AnyTable::TicTacToe(table), true) => prove(&table),
        (AnyTable::Staircase(table), true) => prove(&table),
        (other, true) => return Err(args.table.not_built_in(other.file())),
    };
    let finding = finding.with_context(|| args.table.to_string())?;
    Ok(writeln!(io::stdout(), "{}: ok, {finding}", args.table)?)
}

fn check(file: &TableFile<'_>) -> Result<String> {
    let len = file.as_bytes().len();
    let bar = match len > STRIDE {
        true => ProgressBar::new(len.div_ceil(STRIDE) as u64),
        false => ProgressBar::hidden(),
    };
    let style = ProgressStyle::with_template("checking {wide_bar} {percent:>3}%  {eta} left")?;
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    for start in (0..len as u64).step_by(STRIDE).progress_with(bar) {
        file.verify_range(start..start + STRIDE as u64)?;
    }
    let bytes = HumanCount(len as u64);
    Ok(format!("{bytes} bytes match their checksums"))
}

fn prove<G: Game + Sync>(table: &Table<'_, G>) -> Result<String> {
    // The proof would check these too, but with no sign of life on a large table.
    let checked = check(table.file())?;
    let mut bar = Bar::new("proving");
    verify_deep(table, |progress| {
        bar.update(progress);
        ControlFlow::Continue(())
    })?;
    Ok(format!("{checked} and every value follows from the rules"))
}
