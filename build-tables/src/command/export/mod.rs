//! `retrotab export`

mod built_in;
mod c_source;
mod own_game;
mod rows;
mod selection;

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use retrotab::with_built_in;

use super::shared::opened::Opened;
use super::shared::table_path::{Opener, TablePath};
use rows::{Format, Rows};
use selection::Selection;

/// Print every position with its value and its best moves
///
/// The columns are position, value and best, and then plies where the game is won or lost. A best
/// move is a fastest win or a slowest loss, so other moves may keep the outcome too. A game that is not
/// built in also has to_move, and those moves as keeps.
#[derive(clap::Args)]
pub struct Args<F: ValueEnum + Send + Sync + 'static = Format> {
    #[command(flatten)]
    table: TablePath,
    #[command(flatten)]
    selection: Selection,
    /// What is written
    #[arg(long, value_enum, ignore_case = true, default_value = "csv")]
    format: F,
}

// The stock command adds what only the built-in games have.
#[derive(clap::Args)]
pub struct StockArgs {
    #[command(flatten)]
    common: Args<Output>,
    /// Keep one board of each symmetry class, among those that play reaches
    #[arg(long)]
    distinct: bool,
    /// With --format c, the function is PREFIX_value [default: retrotab]
    #[arg(long, value_name = "PREFIX", value_parser = c_source::prefix)]
    name: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    /// Comma-separated values, after a line of column names
    Csv,
    /// JSON Lines: an object a row
    Jsonl,
    /// For a built-in game, one C and C++ source with every value and a function that gives them
    C,
}

pub fn run(args: Args, opener: &Opener<'_>) -> Result<()> {
    print_rows(&args.table, opener, args.format, &args.selection)
}

pub fn run_stock(args: StockArgs) -> Result<()> {
    let Args {
        table,
        mut selection,
        format,
    } = args.common;
    let name = args.name;
    selection.distinct = args.distinct;
    let format = match format {
        Output::Csv => Format::Csv,
        Output::Jsonl => Format::Jsonl,
        Output::C if selection.reachable || selection.goes_by_ply() => {
            bail!("--format c holds every position, so it takes no flag that selects some")
        }
        Output::C => return print_source(&table, name.as_deref().unwrap_or("retrotab")),
    };
    ensure!(name.is_none(), "--name is only for --format c");
    print_rows(&table, &Opener::STOCK, format, &selection)
}

fn print_source(path: &TablePath, prefix: &str) -> Result<()> {
    path.open(&Opener::STOCK, |Opened { table, .. }| {
        let Ok(game) = table.built_in().cloned() else {
            bail!("--format c is only for the built-in games; the C library opens this table")
        };
        let source = with_built_in!(game, game => c_source::source(&table.typed(game)?, prefix)?);
        Ok(path
            .watch
            .guard(io::stdout().lock())
            .write_all(source.as_bytes())?)
    })
}

fn print_rows(
    path: &TablePath,
    opener: &Opener<'_>,
    format: Format,
    selection: &Selection,
) -> Result<()> {
    path.open(opener, |opened| {
        let (table, mut out) = (&opened.table, path.watch.guard(io::stdout().lock()));
        if selection.sample.is_none() {
            table.file().expect_a_sweep();
        }
        let rows = Rows::new(opened, format);
        match opened.built_in().cloned() {
            Some(game) => with_built_in!(game, game => {
                built_in::print(&table.typed(game)?, selection, &rows, &mut out)?;
            }),
            None => own_game::print(opened, selection, &rows, &mut out)?,
        }
        Ok(out.flush()?)
    })
}
