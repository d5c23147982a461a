//! `retrotab verify`

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};
use retrotab::{AnyTable, TableFile};

use super::bar::Bar;
use super::face::Face;
use super::table_path::{Games, TablePath, View};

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

pub fn run(args: Args, games: &impl Games) -> Result<()> {
    match args.deep {
        true => args.table.visit(games, &args),
        false => (args.table).with_file(|file| args.report(&check(AnyTable::new(file)?.file())?)),
    }
}

impl View for &Args {
    fn view(self, face: &impl Face) -> Result<()> {
        // The proof would check these too, but with no sign of life on a large table.
        let checked = check(face.table().file())?;
        let mut bar = Bar::new("proving");
        face.prove(&mut move |progress| {
            bar.update(progress);
            ControlFlow::Continue(())
        })?;
        self.report(&format!("{checked} and every value follows from the rules"))
    }
}

impl Args {
    fn report(&self, finding: &str) -> Result<()> {
        let mut out = self.table.watch.guard(io::stdout());
        Ok(out.write_all(format!("{}: ok, {finding}\n", self.table).as_bytes())?)
    }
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
