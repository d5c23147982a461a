//! `retrotab show`

use std::io::{self, Write};

use anyhow::Result;
use retrotab::Move;
use retrotab::play::Playable;
use retrotab::tictactoe::Convention;

use super::convention::ConventionArgs;
use super::face::Face;
use super::table_path::{Games, TablePath, View};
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
    #[command(flatten)]
    convention: ConventionArgs,
}

pub fn run(args: Args, games: &impl Games) -> Result<()> {
    args.table.visit(games, &args)
}

impl View for &Args {
    fn convention(&self) -> Option<Convention> {
        self.convention.given()
    }

    fn view(self, face: &impl Face) -> Result<()> {
        let (table, position) = (face.table(), face.read_or_start(self.position.as_deref())?);
        let verdict = words::verdict(face, face.worth(position)?);
        let moves: Vec<_> = table.moves(position)?.collect();
        let line: Vec<_> = table.best_line(position).collect::<Result<_, _>>()?;

        let mut out = self.table.watch.guard(anstream::stdout().lock());
        let name = face.position_name(position);
        if moves.is_empty() {
            writeln!(out, "Position {name}\nThe game is over: {verdict}.")?;
        } else {
            let mover = words::player(face, face.game().to_move(position));
            writeln!(out, "Position {name} with {mover} to move")?;
            writeln!(out, "With best play {verdict}.")?;
        }
        picture::draw_values(&mut out, face, position, &moves)?;
        write_line(&mut out, face, position, &line)?;
        if line
            .last()
            .is_some_and(|last| face.game().moves(last.next).next().is_some())
        {
            writeln!(out, "Play has come round, and can go on for ever.")?;
        }
        Ok(())
    }
}

/// Writes a score sheet. Its columns are even in number, so each belongs to one player.
fn write_line<F: Face>(
    out: &mut impl Write,
    face: &F,
    position: F::Position,
    line: &[Move<F::Game>],
) -> io::Result<()> {
    let entries = entries(face, line);
    let Some(width) = entries.iter().map(String::len).max() else {
        return Ok(());
    };
    let mover = face.game().to_move(position);
    let names = [mover, !mover].map(|side| face.side_name(side));
    let width = width.max(names[0].len()).max(names[1].len()) + 3;
    let columns = if 6 + 4 * width <= PAGE_WIDTH { 4 } else { 2 };
    match face.keeps_score() {
        true => writeln!(out, "\nBest line, with the running score:")?,
        false => writeln!(out, "\nBest line:")?,
    }
    let mut write_row = |ply: &str, entries: &[(usize, String)]| {
        let row: String = entries
            .iter()
            .map(|(_, text)| format!("{text:width$}"))
            .collect();
        writeln!(out, "{ply:>4}  {}", row.trim_end())
    };
    // Where a move keeps the turn, the other player's column stays empty.
    let (mut sheet, mut before) = (Vec::new(), position);
    for ((ply, entry), step) in (1..).zip(entries).zip(line) {
        if (face.game().to_move(before) == mover) != (sheet.len() % 2 == 0) {
            sheet.push((ply, String::new()));
        }
        sheet.push((ply, entry));
        before = step.next;
    }
    let heading = (0..columns.min(sheet.len())).map(|column| (0, names[column % 2].into()));
    write_row("ply", &Vec::from_iter(heading))?;
    let mut rows = sheet.chunks(columns);
    rows.try_for_each(|row| write_row(&row[0].0.to_string(), row))
}

/// Each move's name and the score after it, padded so that the scores line up.
fn entries<F: Face>(face: &F, line: &[Move<F::Game>]) -> Vec<String> {
    let mut scored = 0;
    let parts = line.iter().map(|step| {
        scored += step.score;
        let running = match face.keeps_score() {
            true => format!(" {}", face.standing(step.next) + scored),
            false => String::new(),
        };
        (face.move_name(step.action), running)
    });
    let parts: Vec<_> = parts.collect();
    let widths = parts.iter().map(|(name, score)| name.len() + score.len());
    let width = widths.max().unwrap_or(0);
    let pad = |(name, score): &(String, String)| format!("{name:0$}{score}", width - score.len());
    parts.iter().map(pad).collect()
}
