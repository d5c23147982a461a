//! `retrotab strategy`

use std::io::{self, BufWriter, Write};

use anyhow::{Result, ensure};
use indicatif::HumanCount;
use retrotab::Side;
use serde::Serialize;

use super::shared::bar::Bar;
use super::shared::flags::{FOR_TWO, sides};
use super::shared::json::{self, ForMover};
use super::shared::opened::Opened;
use super::shared::table_path::{Opener, TablePath};
use super::shared::words;
use crate::analysis::{self, Advice, for_mover};

/// Print a move for one side in every position that the other can bring about
///
/// Each is a best move, chosen so that the strategy stays small. Positions that share a key, such as
/// mirror images, are listed once.
#[derive(clap::Args)]
pub struct Args<const HAS_BOARDS: bool> {
    #[command(flatten)]
    table: TablePath,
    /// The side that plays it
    #[arg(long, help_heading = FOR_TWO, ignore_case = true, value_parser = sides(HAS_BOARDS))]
    side: Option<String>,
    /// The position to begin from
    #[arg(
        long,
        value_name = "POSITION",
        allow_hyphen_values = true,
        default_value = "start"
    )]
    from: String,
    /// Cover only the first so many plies
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Print one object
    #[arg(long)]
    json: bool,
}

pub fn run<const HAS_BOARDS: bool>(args: Args<HAS_BOARDS>, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        let (table, from) = (&opened.table, opened.read_written(&args.from)?);
        let [max, min] = [Side::Max, Side::Min].map(|side| opened.side_name(side));
        ensure!(
            args.side.is_some() || opened.is_puzzle(),
            "give --side {max} or --side {min}"
        );
        let side = opened.side(args.side.as_deref().unwrap_or(max), "--side")?;
        let advice = analysis::strategy(table, &from, side, args.depth, Bar::watcher("choosing"))?;
        let value = for_mover(table.value(from.position)?, side);

        let mut out = BufWriter::new(args.table.watch.guard(io::stdout().lock()));
        if args.json {
            let moves = advice.iter().map(|it| MoveObject::new(opened, side, it));
            let object = Object {
                side: json::side(opened, side),
                value: ForMover::new(opened, value),
                moves: moves.collect(),
            };
            json::write_line(&mut out, &object)?;
        } else {
            let (player, prospect) = (words::player(opened, side), words::prospect(opened, value));
            let count = HumanCount(advice.len() as u64);
            match opened.is_puzzle() {
                true => write!(out, "There is {prospect}.")?,
                false => write!(out, "For {player} this is {prospect}.")?,
            }
            writeln!(out, " Positions to know: {count}.\n")?;
            write_rows(&mut out, opened, side, &advice)?;
        }
        Ok(out.flush()?)
    })
}

fn write_rows(out: &mut impl Write, opened: &Opened, side: Side, all: &[Advice]) -> io::Result<()> {
    // One long name should not widen every row.
    let width = |text: &String| text.chars().count().min(60);
    let texts = all.iter().map(|it| width(&it.at.text)).max().unwrap_or(0);
    let names = all.iter().map(|it| width(&it.name)).max().unwrap_or(0);
    all.iter().try_for_each(|Advice { at, name, play, .. }| {
        let prospect = words::prospect(opened, for_mover(play.value, side));
        writeln!(out, "{:texts$}  {name:names$}  {prospect}", at.text)
    })
}

#[derive(Serialize)]
struct Object<'s> {
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<&'static str>,
    #[serde(flatten)]
    value: ForMover,
    moves: Vec<MoveObject<'s>>,
}

#[derive(Serialize)]
struct MoveObject<'s> {
    position: &'s str,
    depth: usize,
    #[serde(rename = "move")]
    name: &'s str,
    #[serde(flatten)]
    value: ForMover,
    images: Vec<&'s str>,
}

impl<'s> MoveObject<'s> {
    fn new(opened: &Opened, side: Side, advice: &'s Advice) -> Self {
        MoveObject {
            position: &advice.at.text,
            depth: advice.depth,
            name: &advice.name,
            value: ForMover::new(opened, for_mover(advice.play.value, side)),
            images: advice.images.iter().map(|it| it.text.as_str()).collect(),
        }
    }
}
