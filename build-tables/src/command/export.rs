//! `retrotab export`

use std::io::{self, Write};

use anyhow::{Result, ensure};

use super::c_source;
use super::face::Face;
use super::rows::{Format, Rows};
use super::table_path::{Games, TablePath, View};

/// Print every position with its value and its best moves
///
/// The columns are position, value and best, and then plies under classic and misere. A best move
/// is a fastest win or a slowest loss, so other moves may keep the outcome too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab export grid.rtab > grid.csv
  retrotab export ttt.rtab --reachable --format jsonl > ttt.jsonl
  retrotab export ttt.rtab --ply 4 --distinct
  retrotab export grid.rtab --sample 1000 --seed 7
  retrotab export ttt.rtab --format c --name ttt > ttt.c")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    #[command(flatten)]
    selection: Selection,
    /// What is written
    #[arg(long, value_enum, ignore_case = true, default_value_t = Output::Csv)]
    format: Output,
    /// With --format c, the function is PREFIX_value [default: retrotab]
    #[arg(long, value_name = "PREFIX", value_parser = c_source::prefix)]
    name: Option<String>,
}

/// The positions that get a row.
#[derive(clap::Args, Default, PartialEq, Eq)]
pub struct Selection {
    /// Keep only what play from the empty board reaches when X starts
    #[arg(long)]
    pub reachable: bool,
    /// Of those, keep the ones with so many cells taken
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,
    /// Of those, keep one board of each symmetry class
    #[arg(long)]
    pub distinct: bool,
    /// Of those, draw so many uniformly, with repeats
    #[arg(long, value_name = "N")]
    pub sample: Option<usize>,
    /// The same seed gives the same draws [default: 0]
    #[arg(long, value_name = "S", requires = "sample")]
    pub seed: Option<u64>,
}

impl Selection {
    /// Whether it needs the positions of a built-in game to be numbered ply by ply.
    pub fn goes_by_ply(&self) -> bool {
        self.ply.is_some() || self.distinct || self.sample.is_some()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Output {
    /// Comma-separated values, after a line of column names
    Csv,
    /// JSON Lines: an object a row
    Jsonl,
    /// One C and C++ source with every value, and a function that gives them
    C,
}

pub fn run(args: Args, games: &impl Games) -> Result<()> {
    match args.format {
        Output::C => ensure!(
            args.selection == Selection::default(),
            "--format c holds every position, so it takes no flag that selects some"
        ),
        _ => ensure!(args.name.is_none(), "--name is only for --format c"),
    }
    args.table.visit(games, &args)
}

impl View for &Args {
    fn view(self, face: &impl Face) -> Result<()> {
        let mut out = self.table.watch.guard(io::stdout().lock());
        if self.selection.sample.is_none() {
            face.table().file().expect_a_sweep();
        }
        let mut print = |format| face.export(&self.selection, Rows::new(face, format, &mut out));
        match self.format {
            Output::Csv => print(Format::Csv)?,
            Output::Jsonl => print(Format::Jsonl)?,
            Output::C => {
                let source = face.c_source(self.name.as_deref().unwrap_or("retrotab"))?;
                out.write_all(source.as_bytes())?;
            }
        }
        Ok(out.flush()?)
    }
}
