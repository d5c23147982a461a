//! `retrotab query`

use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail, ensure};
use retrotab::Error;
use retrotab::any::{Position, printable, quoted};

use super::shared::exit::tell;
use super::shared::gather::{self, Arrived};
use super::shared::json::{self, Answer};
use super::shared::opened::Opened;
use super::shared::table_path::{Opener, TablePath};

/// Print the value of each position
///
/// A value is from the same side whoever is to move: the first player's, or in the
/// built-in tic-tac-toe O's. Each position on standard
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
    /// Answer a bad position with an empty line, or an object with its error, and fail at the end
    #[arg(long)]
    keep_going: bool,
}

pub fn run(args: Args, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        // A table that lacks its rules is refused before any input is waited for.
        opened.table.start()?;
        let read = |text: &str| {
            let position = opened.read(text)?;
            // A `tiny` table refuses some boards only when probed, which would spoil their batch.
            match args
                .keep_going
                .then(|| opened.table.score(position.clone()))
            {
                Some(Err(Error::Position(why))) => bail!("position {}: {why}", quoted(text)),
                _ => Ok(position),
            }
        };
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
        let (mut out, mut refused) = (BufWriter::with_capacity(1 << 16, out), 0_u64);
        let mut respond = |arrived: Arrived<P>| {
            match arrived {
                Arrived::Positions(batch) => answer(batch, &mut out)?,
                Arrived::Refused { error, lines } if self.keep_going && is_bad_input(&error) => {
                    let error = printable(&format!("{error:#}"));
                    (0..lines).try_for_each(|_| match self.json {
                        true => json::write_line(&mut out, &serde_json::json!({ "error": error })),
                        false => writeln!(out),
                    })?;
                    out.flush()?;
                    tell(format_args!("error: {error}"));
                    refused += lines as u64;
                }
                Arrived::Refused { error, .. } => return Err(error),
            }
            Ok(out.flush()?)
        };
        if self.positions.is_empty() {
            gather::in_batches(read, &|text| opened.rows_begun(text), &mut respond)?;
        }
        for text in &self.positions {
            match read(text) {
                Ok(position) => respond(Arrived::Positions(&[position])),
                Err(error) => respond(Arrived::Refused { error, lines: 1 }),
            }?;
        }
        ensure!(refused == 0, "{refused} of the positions had no answer");
        Ok(())
    }
}

/// Damage, and a failure of the rules or of the stream, are no fault of one line.
fn is_bad_input(error: &anyhow::Error) -> bool {
    !error.is::<Error>() && !error.is::<io::Error>()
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
