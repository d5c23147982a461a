//! `retrotab play`

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};
use retrotab::{Cell, Side, Table};

use super::built_in::BuiltIn;
use super::lines::Lines;
use super::notation::{self, cell_name, quoted};
use super::picture::{self, Label};
use super::record::Record;
use super::table_path::{TablePath, View};
use super::words;
use crate::input;

const HOW: &str = "Type a row and a column, as in 1 2, or hint, undo or quit.";

/// Play against the table
///
/// Type a row and a column, as in 1 2, or hint, undo or quit. At the end you are told which of
/// your moves lost value.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab play ttt.rtab
  retrotab play ttt.rtab --as o
  retrotab play grid.rtab 3,1 --as second")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// A board, as .OO/X.O/OXO:x, or row lengths, as 3,1 [default: the empty grid]
    #[arg(allow_negative_numbers = true)]
    position: Option<String>,
    /// Your side [default: the side to move]
    #[arg(long = "as", ignore_case = true, value_parser = ["o", "x", "first", "second"])]
    side: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    args.table.visit(&args)
}

impl View for Args {
    fn view<G: BuiltIn>(&self, table: &Table<'_, G>) -> Result<()> {
        let game = table.game();
        let start = notation::position_or_start(game, self.position.as_deref())?;
        let [max, min] = [Side::Max, Side::Min].map(|side| game.side_name(side));
        let you = match &self.side {
            None => game.to_move(start),
            Some(name) if name.eq_ignore_ascii_case(max) => Side::Max,
            Some(name) if name.eq_ignore_ascii_case(min) => Side::Min,
            Some(name) => bail!("expected {max} or {min} for --as in this game, found {name}"),
        };
        let sitting = Sitting {
            table,
            record: Record::new(table, start, you),
            you,
            lines: Lines::stdin(),
            out: anstream::stdout().lock(),
        };
        sitting.play()
    }
}

/// One game at the terminal.
struct Sitting<'t, G: BuiltIn, W> {
    table: &'t Table<'t, G>,
    record: Record<'t, G>,
    you: Side,
    lines: Lines,
    out: W,
}

impl<G: BuiltIn, W: Write> Sitting<'_, G, W> {
    fn play(mut self) -> Result<()> {
        let game = self.table.game();
        writeln!(self.out, "You are {}.\n{HOW}", game.player(self.you))?;
        picture::draw_points(&mut self.out, game)?;
        loop {
            let position = self.record.position();
            let Some(best) = self.table.best_move(position)? else {
                picture::draw(&mut self.out, game, position, &[])?;
                let verdict = words::verdict(game, self.record.outcome()?);
                writeln!(self.out, "The game is over: {verdict}.")?;
                break;
            };
            if game.to_move(position) != self.you {
                self.record.play(best.action)?;
                writeln!(self.out, "The table plays {}.", cell_name(best.action))?;
            } else if !self.take_turn(position)? {
                break;
            }
        }
        Ok(self.record.review(&mut self.out)?)
    }

    /// Asks until the position changes. False if the player leaves instead.
    fn take_turn(&mut self, position: G::Position) -> Result<bool> {
        self.draw(position)?;
        while let Some(text) = self.ask()? {
            let answer = match input::normalized(&text).trim().to_lowercase().as_str() {
                "quit" | "q" => break,
                "undo" | "u" if self.record.undo() => return Ok(true),
                "undo" | "u" => "You have no move to take back.".into(),
                "hint" | "h" => self.hint(position)?,
                "help" | "?" | "" => HOW.into(),
                other => match notation::cell(other) {
                    Some(cell) => match self.try_cell(position, cell)? {
                        Some(refusal) => refusal,
                        None => return Ok(true),
                    },
                    None => format!("{} is not a move.\n{HOW}", quoted(&text)),
                },
            };
            writeln!(self.out, "{answer}")?;
        }
        Ok(false)
    }

    /// Plays a cell, or says why it cannot be played.
    fn try_cell(&mut self, position: G::Position, cell: Cell) -> Result<Option<String>> {
        if let Err(refusal) = self.table.game().play(position, cell) {
            return Ok(Some(format!("Not {}: {refusal}.", cell_name(cell))));
        }
        self.record.play(cell)?;
        Ok(None)
    }

    /// Shows what each open cell would score at once, which gives no value away.
    fn draw(&mut self, position: G::Position) -> io::Result<()> {
        let game = self.table.game();
        let label = |cell| {
            let text = format!("{:+}", game.points(self.you, cell)?);
            let best = false;
            Some(Label { cell, text, best })
        };
        let cells = game.moves(position).map(|step| step.action);
        let labels: Vec<Label> = cells.filter_map(label).collect();
        picture::draw(&mut self.out, game, position, &labels)?;
        match self.record.running_score() {
            Some(score) => writeln!(
                self.out,
                "Your score minus the table's: {}",
                self.you.orient(score)
            ),
            None => Ok(()),
        }
    }

    /// Draws the values of an unfinished position, and returns the advice.
    fn hint(&mut self, position: G::Position) -> Result<String> {
        let (game, moves) = (self.table.game(), self.table.moves(position)?);
        let moves: Vec<_> = moves.collect();
        picture::draw_values(&mut self.out, game, position, &moves)?;
        let verdict = words::verdict(game, self.table.value(position)?.into());
        let best = cell_name(moves[0].action);
        Ok(format!("Try {best}. With best play {verdict}."))
    }

    /// `None` at the end of the input.
    fn ask(&mut self) -> Result<Option<String>> {
        write!(self.out, "Your move: ")?;
        self.out.flush()?;
        self.lines.wait()?;
        let text = self.lines.take()?.map(|(_, text)| text.to_owned());
        // Only a terminal echoes what is typed, and not even that ends the line at Ctrl-D.
        if text.is_none() || !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            let text = text.as_deref().unwrap_or_default();
            writeln!(self.out, "{}", text.escape_debug())?;
        }
        Ok(text)
    }
}
