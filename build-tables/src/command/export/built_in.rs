//! Exporting a built-in game. It has billions of positions, so this works with the game's own types.

use std::fmt::Write as _;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use retrotab::built_in::BuiltIn;
use retrotab::internal::Playable;
use retrotab::{Encoding, Notation, Table};

use super::rows::{DRAWS_A_RUN, Row, Rows};
use super::selection::Selection;
use crate::analysis::Dataset;

const SLOTS_A_PIECE: u64 = 1 << 11;
const PIECES_A_RUN: usize = 8;
/// Where play reaches under one position in so many, going through the index would be mostly waste.
const SPARSE: u64 = 100;

pub fn print<G: BuiltIn>(
    table: &Table<'_, G>,
    selection: &Selection,
    rows: &Rows<'_>,
    out: &mut dyn Write,
) -> Result<()> {
    let game = table.game();
    let names = Vec::from_iter(game.all_in_order().map(|cell| game.print_move(cell)));
    let write =
        |run: Vec<G::Position>, text: &mut String| write_rows(table, &names, rows, run, text);
    let dataset = Dataset::new(game, selection.ply, selection.distinct)?;
    let only_reachable = selection.reachable || table.file().encoding() == Encoding::Tiny;
    let is_sparse = || only_reachable && dataset.likely() < game.positions() / SPARSE;
    if !selection.goes_by_ply() && !is_sparse() {
        return rows.print(out, runs_of_index(game).map(Ok), |run, text| {
            write(positions_in(game, run, only_reachable), text)
        });
    }
    let Some(count) = selection.sample else {
        return rows.print(out, dataset.runs().map(Ok), |run, text| {
            write(dataset.positions(&run), text)
        });
    };
    let mut draws = dataset
        .draws(selection.seed(), || anyhow::Ok(()))
        .take(count);
    let run = || match Result::from_iter(draws.by_ref().take(DRAWS_A_RUN)) {
        Ok(run) if Vec::is_empty(&run) => None,
        run => Some(run),
    };
    rows.print(out, std::iter::from_fn(run), write)
}

/// Some slots of some blocks.
type Run = Vec<(u64, Range<u64>)>;

/// The order of the index keeps the probes close together in the file.
fn runs_of_index(game: &impl BuiltIn) -> impl Iterator<Item = Run> {
    let mut pieces = (0..game.blocks()).flat_map(|block| {
        let len = game.block_len(block);
        let starts = (0..len).step_by(SLOTS_A_PIECE as usize);
        starts.map(move |start| (block, start..len.min(start + SLOTS_A_PIECE)))
    });
    let run = move || Vec::from_iter(pieces.by_ref().take(PIECES_A_RUN));
    std::iter::repeat_with(run).take_while(|run| !run.is_empty())
}

fn positions_in<G: BuiltIn>(game: &G, run: Run, only_reachable: bool) -> Vec<G::Position> {
    let mut kept = Vec::new();
    for (block, slots) in run {
        for position in game.positions_in(block, slots) {
            let both = [game.twin(position), Some(position)].into_iter().flatten();
            kept.extend(both.filter(|&it| match only_reachable {
                true => game.arises_in_play(it),
                // A board with two winners has a slot, but is no position.
                false => game.admit(it).is_ok(),
            }));
        }
    }
    kept
}

/// `names` has the name of each cell, in reading order.
fn write_rows<G: BuiltIn>(
    table: &Table<'_, G>,
    names: &[String],
    rows: &Rows<'_>,
    run: Vec<G::Position>,
    text: &mut String,
) -> Result<()> {
    let (game, source) = (table.game(), table.source());
    let (mut printed, mut best) = (String::new(), String::new());
    for position in run {
        printed.clear();
        best.clear();
        write!(printed, "{position}")?;
        // With the position's score in hand, its moves need no sorting.
        let score = game.look_up(source, &position)?;
        for step in game.moves(position) {
            if step.score.wrapping_add(game.look_up(source, &step.next)?) == score {
                best.push(' ');
                best += &names[step.action.row * game.columns() + step.action.column];
            }
        }
        let row = Row {
            position: &printed,
            value: game.value(position, score).into(),
            best: best.get(1..).unwrap_or_default(),
            own: None,
        };
        rows.write(row, text)?;
    }
    Ok(())
}
