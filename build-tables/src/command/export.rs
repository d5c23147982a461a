//! `retrotab export`

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use retrotab::{Index, Table};

use super::built_in::BuiltIn;
use super::rows::{Format, Rows};
use super::table_path::{TablePath, View};

/// These bound the text in memory to a few megabytes a thread.
const SLOTS_A_TASK: u64 = 1 << 10;
const TASKS_A_THREAD: usize = 16;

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

pub fn run(args: Args) -> Result<()> {
    args.table.visit(&args)
}

impl View for Args {
    /// Goes in the order of the index, which keeps the probes close together in the file.
    fn view<G: BuiltIn>(&self, table: &Table<'_, G>) -> Result<()> {
        let (game, mut out) = (table.game(), io::stdout().lock());
        let rows = Rows::new(table, self.format);
        out.write_all(rows.header().as_bytes())?;
        let mut tasks = (0..game.blocks()).flat_map(|block| {
            let len = game.block_len(block);
            let slots = move |task| task * SLOTS_A_TASK..len.min((task + 1) * SLOTS_A_TASK);
            (0..len.div_ceil(SLOTS_A_TASK)).map(move |task| (block, slots(task)))
        });
        let wave_len = TASKS_A_THREAD * rayon::current_num_threads();
        loop {
            let wave: Vec<_> = tasks.by_ref().take(wave_len).collect();
            if wave.is_empty() {
                return Ok(out.flush()?);
            }
            let texts = wave
                .into_par_iter()
                .map(|(block, slots)| rows.text(self.positions(game, block, slots)));
            for text in texts.collect::<Vec<_>>() {
                out.write_all(text?.as_bytes())?;
            }
        }
    }
}

impl Args {
    fn positions<G: BuiltIn>(
        &self,
        game: &G,
        block: u64,
        slots: Range<u64>,
    ) -> impl Iterator<Item = G::Position> {
        // A board with two winners has a slot, but is no position.
        slots
            .filter_map(move |slot| game.admit(game.position(Index { block, slot })).ok())
            .flat_map(|position| [game.twin(position), Some(position)])
            .flatten()
            .filter(|&position| !self.reachable || game.is_reachable(position))
    }
}
