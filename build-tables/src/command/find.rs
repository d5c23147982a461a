//! `retrotab find`

use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::shared::json::{self, ForMover};
use super::shared::opened::Opened;
use super::shared::table_path::{Opener, TablePath};
use crate::analysis::{Filter, Finder, Found, Outcome, for_mover};

/// Print the positions that pass some filters, one a line
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// How it ends for the side to move. In a game for points, the sign of the value
    #[arg(long, ignore_case = true, value_parser = outcome())]
    outcome: Option<Outcome>,
    /// The plies to a win or a loss. A range includes its ends, and either may be left out
    #[arg(long, value_name = "N|A..B", value_parser = plies)]
    plies: Option<RangeInclusive<u32>>,
    /// It has several moves, of which exactly one keeps the outcome
    #[arg(long)]
    only_move: bool,
    /// Stop after so many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print an object for each, with its outcome and a best move
    #[arg(long)]
    json: bool,
}

fn outcome() -> impl TypedValueParser<Value = Outcome> {
    PossibleValuesParser::new(Outcome::ALL.map(Outcome::name)).try_map(|name| {
        let mut all = Outcome::ALL.into_iter();
        (all.find(|it| name.eq_ignore_ascii_case(it.name()))).ok_or("expected an outcome")
    })
}

fn plies(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let end = |text: &str, open| {
        if text.is_empty() {
            Ok(open)
        } else {
            text.parse()
        }
    };
    let range = match text.split_once("..") {
        Some((least, most)) => end(least, 0).and_then(|least| Ok(least..=end(most, u32::MAX)?)),
        None => text.parse().map(|plies| plies..=plies),
    };
    let range = range.ok().filter(|range| !range.is_empty());
    range.ok_or("expected a number, or a range from a smaller to a larger such as 5..9")
}

pub fn run(args: Args, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        let filter = Filter {
            outcome: args.outcome,
            plies: args.plies.clone(),
            only_move: args.only_move,
            limit: args.limit,
        };
        let mut finder = Finder::new(&opened.table, filter)?;
        opened.table.file().expect_a_sweep();
        let mut out = BufWriter::new(args.table.watch.guard(io::stdout().lock()));
        while let Some(batch) = finder.next_batch(&opened.table)? {
            for found in batch {
                match args.json {
                    true => json::write_line(&mut out, &Object::new(opened, found)?)?,
                    false => writeln!(out, "{}", found.text)?,
                }
            }
            out.flush()?;
        }
        Ok(())
    })
}

#[derive(Serialize)]
struct Object {
    position: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_move: Option<&'static str>,
    #[serde(flatten)]
    value: ForMover,
    best: Option<String>,
}

impl Object {
    fn new(opened: &Opened, Found { position, text }: Found) -> Result<Object> {
        let (table, mover) = (&opened.table, position.node().mover);
        let best = table.best_move(position.clone())?;
        let best = best.map(|best| opened.move_name(&position, best.action));
        Ok(Object {
            position: text,
            to_move: json::side(opened, mover),
            value: ForMover::new(opened, for_mover(table.value(position.clone())?, mover)),
            best: best.transpose()?,
        })
    }
}
