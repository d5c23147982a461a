//! `retrotab query`

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use retrotab::any::Position;

use super::shared::gather;
use super::shared::json::{self, Answer};
use super::shared::opened::Opened;
use super::shared::table_path::{Opener, TablePath};

/// Print the value of each position
///
/// A value is from the first player's side, or O's, whoever is to move. Each position on standard
/// input is answered before the next is waited for.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// A position, or start [default: one a line on standard input]
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Print an object for each position, with its moves and its best line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        // A table that lacks its rules is refused before any input is waited for.
        opened.table.start()?;
        let read = |text: &str| opened.read(text);
        match (args.json, opened.built_in()) {
            (false, _) => {
                args.answer_all(opened, &read, |batch, out| write_values(opened, batch, out))
            }
            (true, Some(game)) => args.answer_all(opened, &read, |batch, out| {
                write_objects(
                    batch.iter().map(|at| Answer::with_cells(opened, game, at)),
                    out,
                )
            }),
            (true, None) => {
                args.answer_all(opened, &|text| opened.read_written(text), |batch, out| {
                    write_objects(batch.iter().map(|at| Answer::with_names(opened, at)), out)
                })
            }
        }
    })
}

impl Args {
    fn answer_all<P: Clone + PartialEq>(
        &self,
        opened: &Opened,
        read: &dyn Fn(&str) -> Result<P>,
        answer: impl Fn(&[P], &mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        // Dropping it on an error writes out the earlier answers.
        let out = self.table.watch.guard(io::stdout().lock());
        let mut out = BufWriter::with_capacity(1 << 16, out);
        if !self.positions.is_empty() {
            for text in &self.positions {
                answer(&[read(text)?], &mut out)?;
            }
            return Ok(out.flush()?);
        }
        gather::in_batches(read, &|text| opened.rows_begun(text), |batch| {
            answer(batch, &mut out)?;
            Ok(out.flush()?)
        })
    }
}

fn write_values(opened: &Opened, batch: &[Position], out: &mut dyn Write) -> Result<()> {
    for value in opened.table.values(batch.iter().cloned()) {
        writeln!(out, "{}", opened.number(value?))?;
    }
    Ok(())
}

fn write_objects(
    answers: impl Iterator<Item = Result<Answer>>,
    mut out: &mut dyn Write,
) -> Result<()> {
    for answer in answers {
        json::write_line(&mut out, &answer?)?;
    }
    Ok(())
}
