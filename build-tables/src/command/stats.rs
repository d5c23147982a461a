//! `retrotab stats`

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use indicatif::HumanCount;
use retrotab::Worth;
use serde::Serialize;

use super::shared::bar::Bar;
use super::shared::json::{self, ForMover};
use super::shared::opened::{Number, Opened};
use super::shared::table_path::{Opener, TablePath};
use super::shared::words;
use crate::analysis::{self, Outcome, Row, Stats};

const LONGEST_BAR: u64 = 40;
/// With more rows than this, the chart joins neighbours. A game for points has no use for so many.
const MOST_BARS: usize = 200;
const MOST_BARS_OF_POINTS: usize = 40;

/// Count the positions by outcome and distance, and give the longest win and the openings
///
/// Outcomes are for the side to move. It counts what `export --reachable` lists.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// Print one object, with an example for each row
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        opened.table.file().expect_a_sweep();
        let stats = analysis::stats(&opened.table, Bar::watcher("counting"))?;
        let mut out = BufWriter::new(args.table.watch.guard(io::stdout().lock()));
        match args.json {
            true => json::write_line(&mut out, &Object::new(opened, &stats))?,
            false => write_report(&mut out, opened, &stats)?,
        }
        Ok(out.flush()?)
    })
}

fn write_report(out: &mut impl Write, opened: &Opened, stats: &Stats) -> io::Result<()> {
    let by = match (opened.is_puzzle(), opened.keeps_score()) {
        (true, _) => "the fewest moves to a goal",
        (_, true) => "their value for the side to move",
        _ => "their outcome for the side to move and the plies to it",
    };
    writeln!(out, "{} positions, by {by}:\n", HumanCount(stats.positions))?;
    write_chart(out, opened, &stats.rows)?;
    if let Some(Row { value, example, .. }) = stats.longest_win() {
        let prospect = words::prospect(opened, *value);
        writeln!(out, "\nThe longest is {prospect}, as from {}", example.text)?;
    }
    if !stats.openings.is_empty() {
        writeln!(out, "\nOpenings, for the side that starts:")?;
    }
    let values =
        Vec::from_iter((stats.openings.iter()).map(|it| words::prospect(opened, it.value)));
    let width = values.iter().map(String::len).max().unwrap_or(0);
    let mut openings = values.iter().zip(&stats.openings);
    openings.try_for_each(|(value, it)| writeln!(out, "  {value:width$}  {}", it.moves.join(" ")))
}

fn write_chart(out: &mut impl Write, opened: &Opened, rows: &[Row]) -> io::Result<()> {
    let place = |row: &Row| row.value.plies().map_or(row.value.real(), f64::from);
    let [least, greatest] = [f64::min, f64::max].map(|pick| rows.iter().map(place).reduce(pick));
    let (least, greatest) = (least.unwrap_or(0.0), greatest.unwrap_or(0.0));
    let most = match opened.keeps_score() {
        true => MOST_BARS_OF_POINTS,
        false => MOST_BARS,
    };
    let band = |row: &Row| {
        let share = (place(row) - least) / (greatest - least);
        let outcome = (!row.value.is_sum()).then(|| Outcome::of(row.value));
        (
            outcome,
            ((share * (most / 2) as f64) as usize).min(most / 2 - 1),
        )
    };
    let bars = rows.chunk_by(|a, b| rows.len() > most && band(a) == band(b));
    let bars = Vec::from_iter(bars.map(|rows| {
        let count: u64 = rows.iter().map(|row| row.positions).sum();
        let label = label(opened, rows[0].value, rows[rows.len() - 1].up_to);
        (label, HumanCount(count).to_string(), count)
    }));
    let labels = bars.iter().map(|bar| bar.0.len()).max().unwrap_or(0);
    let digits = bars.iter().map(|bar| bar.1.len()).max().unwrap_or(0);
    let longest = bars.iter().map(|bar| bar.2).max().unwrap_or(1);
    bars.iter().try_for_each(|(label, number, count)| {
        let bar = "#".repeat((count * LONGEST_BAR).div_ceil(longest) as usize);
        writeln!(out, "  {label:labels$}  {number:>digits$}  {bar}")
    })
}

fn label(opened: &Opened, least: Worth, greatest: Worth) -> String {
    let [from, to] = [least, greatest].map(|value| match value {
        Worth::Win { plies, .. } => plies.to_string(),
        Worth::Expected(mean) => format!("{mean:.4}"),
        _ => value.number().to_string(),
    });
    let range = if from == to {
        from
    } else {
        format!("{from} to {to}")
    };
    match (least, opened.is_puzzle()) {
        (Worth::Draw { .. }, true) => "never".into(),
        (Worth::Draw { .. }, false) => "draw".into(),
        (Worth::Win { .. }, false) => format!("{} in {range}", Outcome::of(least).name()),
        _ => range,
    }
}

#[derive(Serialize)]
struct Object<'s> {
    positions: u64,
    rows: Vec<RowObject<'s>>,
    longest_win: Option<RowObject<'s>>,
    openings: Vec<OpeningObject<'s>>,
}

#[derive(Serialize)]
struct RowObject<'s> {
    #[serde(flatten)]
    value: ForMover,
    #[serde(skip_serializing_if = "Option::is_none")]
    up_to: Option<Number>,
    positions: u64,
    example: &'s str,
}

#[derive(Serialize)]
struct OpeningObject<'s> {
    moves: &'s [String],
    #[serde(flatten)]
    value: ForMover,
}

impl<'s> Object<'s> {
    fn new(opened: &Opened, stats: &'s Stats) -> Self {
        let row = |row: &'s Row| RowObject {
            value: ForMover::new(opened, row.value),
            up_to: (row.up_to != row.value).then(|| opened.number(row.up_to)),
            positions: row.positions,
            example: &row.example.text,
        };
        let openings = stats.openings.iter().map(|opening| OpeningObject {
            moves: &opening.moves,
            value: ForMover::new(opened, opening.value),
        });
        Object {
            positions: stats.positions,
            rows: stats.rows.iter().map(row).collect(),
            longest_win: stats.longest_win().map(row),
            openings: openings.collect(),
        }
    }
}
