//! `retrotab review`

use std::io::{self, BufWriter, Write};

use anyhow::{Result, anyhow};
use retrotab::any::{AnyMove, Kind, Position};
use retrotab::{Error, Worth};
use serde::Serialize;

use super::shared::json::{self, ForMover};
use super::shared::opened::Opened;
use super::shared::table_path::{Opener, TablePath};
use super::shared::words;
use crate::analysis::{self, Ply, for_mover};

/// List the moves of a played game that lost value
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// The moves of both sides and any throws, by name. Move numbers such as 1. are passed over
    #[arg(required = true, allow_negative_numbers = true)]
    moves: Vec<String>,
    /// The position before the first move
    #[arg(
        long,
        value_name = "POSITION",
        allow_hyphen_values = true,
        default_value = "start"
    )]
    from: String,
    /// Print one object that rates every move
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        let start = opened.read(&args.from)?;
        let plies = analysis::review(&opened.table, start.clone(), &args.moves.join(" "));
        let plies = plies.map_err(|error| match error {
            // The fault is not the table's, so its name is left out.
            Error::Text(reason) => anyhow!(reason),
            error => error.into(),
        })?;
        let end = plies.last().map_or(&start, |ply| &ply.played.next);
        let mut out = BufWriter::new(args.table.watch.guard(io::stdout().lock()));
        match args.json {
            true => json::write_line(&mut out, &Object::new(opened, &plies, end)?)?,
            false => write_report(&mut out, opened, &plies, end)?,
        }
        Ok(out.flush()?)
    })
}

fn write_report(
    out: &mut impl Write,
    opened: &Opened,
    plies: &[Ply],
    end: &Position,
) -> Result<()> {
    for (number, ply) in (1..).zip(plies) {
        if let Some(mistake) = words::mistake(opened, ply)? {
            let mover = words::player(opened, ply.from.node().mover);
            match opened.is_puzzle() {
                true => writeln!(out, "Move {number}, {mistake}."),
                false => writeln!(out, "Ply {number} by {mover}, {mistake}."),
            }?;
        }
    }
    if plies.iter().all(|ply| ply.better().is_none()) {
        writeln!(out, "No move lost value.")?;
    }
    let mut value = opened.table.value(end.clone())?;
    let scored = plies
        .iter()
        .fold(0, |sum, ply| ply.played.score.wrapping_add(sum));
    match &mut value {
        Worth::Sum(sum) => *sum = sum.wrapping_add(scored),
        Worth::Expected(mean) => *mean += scored as f64,
        _ => {}
    }
    let verdict = words::verdict(opened, value);
    Ok(match end.node().kind {
        _ if opened.is_puzzle() => writeln!(out, "After these moves {verdict}."),
        Kind::Finished => writeln!(out, "The game is over: {verdict}."),
        _ => writeln!(out, "With best play from here on, {verdict}."),
    }?)
}

#[derive(Serialize)]
struct Object {
    moves: Vec<RatedPly>,
    end: End,
}

#[derive(Serialize)]
struct RatedPly {
    ply: usize,
    position: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_move: Option<&'static str>,
    #[serde(flatten)]
    played: Rated,
    best: bool,
    keeps: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
    better: Option<Rated>,
}

#[derive(Serialize)]
struct Rated {
    #[serde(rename = "move")]
    name: String,
    #[serde(flatten)]
    value: ForMover,
}

#[derive(Serialize)]
struct End {
    position: String,
    finished: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    to_move: Option<&'static str>,
    #[serde(flatten)]
    value: ForMover,
}

impl Object {
    fn new(opened: &Opened, plies: &[Ply], end: &Position) -> Result<Object> {
        let (table, node) = (&opened.table, end.node());
        let moves = (1..)
            .zip(plies)
            .map(|(number, ply)| RatedPly::new(opened, number, ply));
        let end = End {
            position: table.rules().line(end)?,
            finished: node.kind.has_result(),
            to_move: json::side(opened, node.mover),
            value: ForMover::new(opened, for_mover(table.value(end.clone())?, node.mover)),
        };
        let moves = moves.collect::<Result<_, _>>()?;
        Ok(Object { moves, end })
    }
}

impl RatedPly {
    fn new(opened: &Opened, number: usize, ply: &Ply) -> Result<RatedPly, Error> {
        let mover = ply.from.node().mover;
        let rate = |each: &AnyMove| {
            let value = ForMover::new(opened, for_mover(each.value, mover));
            (opened.move_name(&ply.from, each.action)).map(|name| Rated { name, value })
        };
        Ok(RatedPly {
            ply: number,
            position: opened.table.rules().line(&ply.from)?,
            to_move: json::side(opened, mover),
            played: rate(&ply.played)?,
            best: ply.played.best,
            keeps: ply.keeps(),
            probability: ply.played.probability,
            better: ply.better().map(rate).transpose()?,
        })
    }
}
