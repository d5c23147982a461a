//! `retrotab verify`

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};
use retrotab::{AnyTable, TableFile};

use super::shared::bar::Bar;
use super::shared::flags::memory_size;
use super::shared::table_path::{Opener, TablePath};
use crate::graph::Exchange;
use crate::prove::{prove_all, verify_sample};

/// The bytes checked between two steps of the bar. A table no longer than this shows none.
const STRIDE: usize = 1 << 26;

/// Check every byte of a table against its checksums
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// Also prove every value from the rules of the game, on all cores
    #[arg(long)]
    deep: bool,
    /// Also prove so many values, drawn from random games: a quick part of --deep
    #[arg(long, value_name = "N", conflicts_with = "deep", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// The most memory for --deep on a game from rules, as 800M or 2G. The rest goes to the temporary folder [default: what is free]
    #[arg(long, value_name = "SIZE", requires = "deep", value_parser = memory_size)]
    memory: Option<u64>,
}

pub fn run(args: Args, opener: &Opener<'_>, exchange: &dyn Exchange) -> Result<()> {
    match args.deep || args.sample.is_some() {
        true => args
            .table
            .open(opener, |opened| args.prove(&opened.table, exchange)),
        false => {
            (args.table).with_file(|file| args.report(&check(AnyTable::try_from(file)?.file())?))
        }
    }
}

impl Args {
    fn prove(&self, table: &AnyTable<'_>, exchange: &dyn Exchange) -> Result<()> {
        // A table that lacks its rules is refused before its bytes are read.
        table.start()?;
        let checked = check(table.file())?;
        let memory = self.memory;
        if exchange.rank().number > 0 {
            let go_on = &mut |_| ControlFlow::Continue(());
            return Ok(prove_all(table, memory, exchange, go_on)?);
        }
        let mut watcher = Bar::watcher("proving");
        let proved = match self.sample {
            Some(count) => verify_sample(table, count, &mut watcher)
                .map(|()| format!("a sample of {} values", HumanCount(count))),
            None => prove_all(table, memory, exchange, &mut watcher).map(|()| "every value".into()),
        };
        drop(watcher);
        self.report(&format!("{checked} and {} follows from the rules", proved?))
    }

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
