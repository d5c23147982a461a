//! The rows of an export.
//!
//! They are written by hand, for speed. No field can hold a quote, a backslash or a line end, and
//! only a negative number starts with a character that a spreadsheet reads as a formula's.

use std::fmt::Write;

use anyhow::Result;
use retrotab::tictactoe::Outcome;
use retrotab::{Cell, GridGame, Table};

use super::notation::cell_name;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Comma-separated values, after a line of column names
    Csv,
    /// JSON Lines: an object a row
    Jsonl,
}

pub struct Rows<'t, G> {
    table: &'t Table<'t, G>,
    header: &'static str,
    /// What stands before the position, the value, the best cells and the plies.
    before: [&'static str; 4],
    end: &'static str,
    /// In reading order.
    cell_names: Vec<String>,
}

impl<'t, G: GridGame> Rows<'t, G> {
    pub fn new(table: &'t Table<'t, G>, format: Format) -> Self {
        let (game, start) = (table.game(), table.start());
        let has_plies = game.value(start, 0).into().plies().is_some();
        let header = match (format, has_plies) {
            (Format::Csv, false) => "position,value,best\n",
            (Format::Csv, true) => "position,value,best,plies\n",
            (Format::Jsonl, _) => "",
        };
        let (before, end) = match format {
            Format::Csv if start.to_string().contains(',') => (["\"", "\",", ",", ","], "\n"),
            Format::Csv => (["", ",", ",", ","], "\n"),
            Format::Jsonl => (
                [
                    r#"{"position":""#,
                    r#"","value":"#,
                    r#","best":""#,
                    r#"","plies":"#,
                ],
                if has_plies { "}\n" } else { "\"}\n" },
            ),
        };
        let row = |row| (0..game.columns()).map(move |column| cell_name(Cell { row, column }));
        Rows {
            table,
            header,
            before,
            end,
            cell_names: (0..game.rows()).flat_map(row).collect(),
        }
    }

    pub fn header(&self) -> &'static str {
        self.header
    }

    /// A row for each position.
    pub fn text(&self, positions: impl Iterator<Item = G::Position>) -> Result<String> {
        let (mut text, mut digits) = (String::new(), itoa::Buffer::new());
        let [before_position, before_value, before_best, before_plies] = self.before;
        let (table, game) = (self.table, self.table.game());
        for position in positions {
            let score = table.score(position)?;
            let outcome: Outcome = game.value(position, score).into();
            text += before_position;
            write!(text, "{position}")?;
            text += before_value;
            text += digits.format(outcome.number());
            text += before_best;
            // With the score in hand, the best moves are those that keep it, and none need sorting.
            let first_best = text.len();
            for step in game.moves(position) {
                if step.score.wrapping_add(table.score(step.next)?) == score {
                    if text.len() > first_best {
                        text.push(' ');
                    }
                    text += &self.cell_names[step.action.row * game.columns() + step.action.column];
                }
            }
            if let Some(plies) = outcome.plies() {
                text += before_plies;
                text += digits.format(plies);
            }
            text += self.end;
        }
        Ok(text)
    }
}
