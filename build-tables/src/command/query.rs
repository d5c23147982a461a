//! `retrotab query`

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use retrotab::{GridGame, Table};

use super::built_in::BuiltIn;
use super::json::{self, Answer};
use super::lines::Lines;
use super::notation;
use super::table_path::{TablePath, View};
use crate::input;

/// Print the value of each position
///
/// A value is from the side of O, or of the first player, whoever is to move. Each line of
/// standard input is answered before the next is waited for.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab query ttt.rtab .OO/X.O/OXO:x
  retrotab query grid.rtab 0 3,1 --json
  retrotab query grid.rtab < positions.txt")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// A board, as .OO/X.O/OXO:x, or row lengths, as 3,1 [default: one a line on standard input]
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Print an object for each position, with its moves and its best line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    args.table.visit(&args)
}

impl View for Args {
    fn view<G: BuiltIn>(&self, table: &Table<'_, G>) -> Result<()> {
        // Dropping it on an error writes out the earlier answers.
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        if self.positions.is_empty() {
            return self.converse(table, &mut out);
        }
        for text in &self.positions {
            self.answer(table, &[notation::position(table.game(), text)?], &mut out)?;
        }
        Ok(out.flush()?)
    }
}

impl Args {
    /// Answers the lines that have arrived as one batch, and only then waits for more.
    fn converse<G: GridGame>(&self, table: &Table<'_, G>, out: &mut impl Write) -> Result<()> {
        let (mut lines, mut batch) = (Lines::stdin(), Vec::new());
        while lines.wait()? {
            batch.clear();
            let read = read_batch(table.game(), &mut lines, &mut batch);
            self.answer(table, &batch, out)?;
            out.flush()?;
            read?;
        }
        Ok(())
    }

    fn answer<G: GridGame>(
        &self,
        table: &Table<'_, G>,
        positions: &[G::Position],
        out: &mut impl Write,
    ) -> Result<()> {
        if self.json {
            for &position in positions {
                json::write_line(out, &Answer::new(table, position)?)?;
            }
        } else {
            let mut digits = itoa::Buffer::new();
            for value in table.values(positions.iter().copied()) {
                out.write_all(digits.format(value?.into().number()).as_bytes())?;
                out.write_all(b"\n")?;
            }
        }
        Ok(())
    }
}

/// On an error, `batch` has the positions before it.
fn read_batch<G: GridGame>(
    game: &G,
    lines: &mut Lines,
    batch: &mut Vec<G::Position>,
) -> Result<()> {
    while let Some((number, text)) = lines.take()? {
        if !input::normalized(text).trim_start().is_empty() {
            let position = notation::position(game, text);
            batch.push(position.with_context(|| format!("standard input: line {number}"))?);
        }
    }
    Ok(())
}
