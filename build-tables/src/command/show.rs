//! `retrotab show`

use std::io::{BufWriter, Write};

use anyhow::Result;
use retrotab::any::{Kind, Position};
use retrotab::{Side, Worth};

use super::shared::opened::Opened;
use super::shared::table_path::{Opener, TablePath};
use super::shared::{picture, words};

const PAGE_WIDTH: usize = 80;

/// Draw a position with the value of each move, and give the best line
///
/// Colour is used only on a terminal, and never if NO_COLOR is set.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// The position to draw
    #[arg(allow_negative_numbers = true, default_value = "start")]
    position: String,
}

pub fn run(args: Args, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        let (table, position) = (&opened.table, opened.read(&args.position)?);
        let value = match table.value(position.clone())? {
            Worth::Expected(_) if position.node().kind == Kind::Finished => {
                Worth::Sum(position.node().result)
            }
            value => value,
        };
        let verdict = words::verdict(opened, value);
        let moves = Vec::from_iter(table.moves(position.clone())?);
        let sheet = ScoreSheet::of_best_line(opened, &position)?;

        let mut out = BufWriter::new(args.table.watch.guard(anstream::stdout().lock()));
        let (name, node) = (table.rules().line(&position)?, position.node());
        let mover = words::player(opened, node.mover);
        match node.kind {
            _ if opened.is_puzzle() => writeln!(out, "Position {name}\nI{}.", &verdict[1..]),
            Kind::Chance => writeln!(
                out,
                "Position {name} with {mover} to throw\nWith best play {verdict}."
            ),
            Kind::Choice => writeln!(
                out,
                "Position {name} with {mover} to move\nWith best play {verdict}."
            ),
            _ => writeln!(out, "Position {name}\nThe game is over: {verdict}."),
        }?;
        picture::draw_values(&mut out, opened, &position, &moves)?;
        sheet.write(&mut out, opened)?;
        Ok(out.flush()?)
    })
}

/// A line of play, held compactly since it may have a million moves.
struct ScoreSheet {
    /// The name of each move, on a line of its own.
    names: String,
    /// Who makes each move, and the running score after it.
    plies: Vec<(Side, i64)>,
    /// What happens after the last move.
    end: Kind,
}

impl ScoreSheet {
    fn of_best_line(opened: &Opened, start: &Position) -> Result<ScoreSheet> {
        let (mut names, mut plies) = (String::new(), Vec::new());
        let (mut from, mut scored) = (start.clone(), 0_i64);
        for each in opened.table.best_line(start.clone()) {
            let each = each?;
            names.extend([opened.move_name(&from, each.action)?.as_str(), "\n"]);
            scored = scored.wrapping_add(each.score);
            plies.push((
                from.node().mover,
                opened.standing(&each.next).wrapping_add(scored),
            ));
            from = each.next;
        }
        let end = from.node().kind;
        Ok(ScoreSheet { names, plies, end })
    }

    fn write(&self, out: &mut impl Write, opened: &Opened) -> Result<()> {
        if self.plies.is_empty() {
            return Ok(());
        } else if opened.is_puzzle() {
            write!(out, "\nSolution:")?;
            self.names
                .lines()
                .try_for_each(|name| write!(out, " {name}"))?;
            return Ok(writeln!(out)?);
        }
        self.write_columns(out, opened)?;
        Ok(match self.end {
            Kind::Choice => writeln!(out, "Play has come round, and can go on for ever."),
            Kind::Chance => writeln!(out, "Then the dice are thrown."),
            _ => Ok(()),
        }?)
    }

    /// The columns are even in number, so each belongs to one player.
    fn write_columns(&self, out: &mut impl Write, opened: &Opened) -> Result<()> {
        let keeps_score = opened.keeps_score();
        let entries = || {
            self.names
                .lines()
                .zip(&self.plies)
                .map(|(name, &(mover, score))| {
                    let score = keeps_score.then(|| format!(" {score}"));
                    (mover, name, score.unwrap_or_default())
                })
        };
        let len = |name: &str, score: &str| name.chars().count() + score.len();
        let widest = entries().map(|(_, name, score)| len(name, &score)).max();
        let (widest, first) = (widest.unwrap_or(0), self.plies[0].0);
        let sides = [first, !first].map(|side| opened.side_name(side));
        let width = widest.max(sides[0].len()).max(sides[1].len()) + 3;
        let columns = if 6 + 4 * width <= PAGE_WIDTH { 4 } else { 2 };
        let padded = |text: &str| format!("{text}{}", " ".repeat(width - text.chars().count()));

        // Where a move keeps the turn, the other player's column stays empty.
        let mut column = 0;
        let mut cells = (1..)
            .zip(entries())
            .flat_map(|(ply, (mover, name, score))| {
                let skips = (mover == first) != (column % 2 == 0);
                column += 1 + usize::from(skips);
                let gap = " ".repeat(widest - len(name, &score));
                let skipped = skips.then(|| (ply, String::new()));
                skipped
                    .into_iter()
                    .chain([(ply, format!("{name}{gap}{score}"))])
            });

        let mut row: Vec<(usize, String)> = cells.by_ref().take(columns).collect();
        let heading = String::from_iter((0..row.len()).map(|column| padded(sides[column % 2])));
        let title = if keeps_score {
            ", with the running score"
        } else {
            ""
        };
        writeln!(out, "\nBest line{title}:\n ply  {}", heading.trim_end())?;
        while let Some((ply, _)) = row.first() {
            let text = String::from_iter(row.iter().map(|(_, text)| padded(text)));
            writeln!(out, "{ply:>4}  {}", text.trim_end())?;
            row = cells.by_ref().take(columns).collect();
        }
        Ok(())
    }
}
