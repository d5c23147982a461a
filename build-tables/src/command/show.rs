//! `retrotab show`

use std::io::{self, Write};

use anyhow::Result;
use retrotab::{Move, Table};

use super::built_in::BuiltIn;
use super::notation::{self, cell_name};
use super::table_path::{TablePath, View};
use super::{picture, words};

const PAGE_WIDTH: usize = 80;

/// Draw a position with the value of each move, and give the best line
///
/// Colour is used only on a terminal, and never if NO_COLOR is set.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab show ttt.rtab XO./.../...:x
  retrotab show grid.rtab 3,1")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// A board, as .OO/X.O/OXO:x, or row lengths, as 3,1 [default: the empty grid]
    #[arg(allow_negative_numbers = true)]
    position: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    args.table.visit(&args)
}

impl View for Args {
    fn view<G: BuiltIn>(&self, table: &Table<'_, G>) -> Result<()> {
        let game = table.game();
        let position = notation::position_or_start(game, self.position.as_deref())?;
        let verdict = words::verdict(game, table.value(position)?.into());
        let moves: Vec<_> = table.moves(position)?.collect();
        let line: Vec<_> = table.best_line(position).collect::<Result<_, _>>()?;

        let mut out = anstream::stdout().lock();
        if moves.is_empty() {
            writeln!(out, "Position {position}\nThe game is over: {verdict}.")?;
        } else {
            let mover = game.player(game.to_move(position));
            writeln!(out, "Position {position} with {mover} to move")?;
            writeln!(out, "With best play {verdict}.")?;
        }
        picture::draw_values(&mut out, game, position, &moves)?;
        Ok(write_line(&mut out, game, position, &line)?)
    }
}

/// Writes a score sheet. Its columns are even in number, so each belongs to one player.
fn write_line<G: BuiltIn>(
    out: &mut impl Write,
    game: &G,
    position: G::Position,
    line: &[Move<G>],
) -> io::Result<()> {
    let entries = entries(game, line);
    let Some(width) = entries.iter().map(String::len).max() else {
        return Ok(());
    };
    let mover = game.to_move(position);
    let names = [mover, !mover].map(|side| game.side_name(side));
    let width = width.max(names[0].len()).max(names[1].len()) + 3;
    let columns = if 6 + 4 * width <= PAGE_WIDTH { 4 } else { 2 };
    match game.standing(position) {
        Some(_) => writeln!(out, "\nBest line, with the running score:")?,
        None => writeln!(out, "\nBest line:")?,
    }
    let mut write_row = |ply: &str, entries: &[String]| {
        let row: String = entries
            .iter()
            .map(|text| format!("{text:width$}"))
            .collect();
        writeln!(out, "{ply:>4}  {}", row.trim_end())
    };
    let heading = (0..columns.min(line.len())).map(|column| names[column % 2].into());
    write_row("ply", &heading.collect::<Vec<_>>())?;
    for (ply, entries) in (1..).step_by(columns).zip(entries.chunks(columns)) {
        write_row(&format!("{ply}"), entries)?;
    }
    Ok(())
}

/// Each move's cell and the score after it, padded so that the scores line up.
fn entries<G: BuiltIn>(game: &G, line: &[Move<G>]) -> Vec<String> {
    let mut scored = 0;
    let parts = line.iter().map(|step| {
        scored += step.score;
        let running = game.standing(step.next).map(|shown| shown + scored);
        let running = running.map_or(String::new(), |score| format!(" {score}"));
        (cell_name(step.action), running)
    });
    let parts: Vec<_> = parts.collect();
    let widths = parts.iter().map(|(cell, score)| cell.len() + score.len());
    let width = widths.max().unwrap_or(0);
    let pad = |(cell, score): &(String, String)| format!("{cell:0$}{score}", width - score.len());
    parts.iter().map(pad).collect()
}
