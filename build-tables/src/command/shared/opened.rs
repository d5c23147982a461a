//! An open table, with the way in which the command reads its positions and writes its numbers.

use std::fmt;

use anyhow::{Context, Result, anyhow, ensure};
use retrotab::any::{Kind, Label, Position, Written, quoted};
use retrotab::built_in::{BuiltIn, BuiltInGame, Form};
use retrotab::rules::Scoring;
use retrotab::tictactoe::Convention;
use retrotab::{AnyTable, Error, Side, Worth, with_built_in};
use serde::Serialize;

use super::convention::with_marks_hint;
use crate::input;

pub struct Opened<'t> {
    pub table: AnyTable<'t>,
    convention: Convention,
}

impl<'t> Opened<'t> {
    pub fn new(table: AnyTable<'t>, convention: Option<Convention>) -> Result<Self> {
        let is_board = || {
            table
                .built_in()
                .is_ok_and(|it| it.grid().form == Form::Cells)
        };
        ensure!(
            convention.is_none() || is_board(),
            "--marks and --starts are only for boards of tic-tac-toe"
        );
        let convention = convention.unwrap_or_default();
        Ok(Opened { table, convention })
    }

    pub fn built_in(&self) -> Option<&BuiltInGame<'t>> {
        self.table.built_in().ok()
    }

    pub fn is_puzzle(&self) -> bool {
        self.table.scoring() == Scoring::Puzzle
    }

    /// Whether the game is played for points.
    pub fn keeps_score(&self) -> bool {
        match self.built_in() {
            Some(game) => !game.grid().has_plies,
            None if self.table.index().is_none() => !self.table.scoring().counts_plies(),
            None => !(self.table.start())
                .and_then(|start| self.table.value(start))
                .is_ok_and(|it| !it.is_sum()),
        }
    }

    /// Whether a sum counts lines at the end, and not points yet to be gained.
    pub fn counts_lines(&self) -> bool {
        self.built_in()
            .is_some_and(|game| game.grid().line.is_some())
    }

    pub fn side_name(&self, side: Side) -> &'static str {
        self.table.side_name(side)
    }

    /// The side that a flag names.
    pub fn side(&self, name: &str, flag: &str) -> Result<Side> {
        let [max, min] = [Side::Max, Side::Min].map(|side| self.side_name(side));
        let mut sides = [Side::Max, Side::Min].into_iter();
        let side = sides.find(|&side| name.eq_ignore_ascii_case(self.side_name(side)));
        side.with_context(|| {
            format!("expected {max} or {min} for {flag} in this game, found {name}")
        })
    }

    /// Reads a position as people type or paste it. An error quotes the text.
    pub fn read(&self, text: &str) -> Result<Position> {
        match self.built_in() {
            Some(game) if text == "start" => Ok(game.start(self.convention)),
            Some(game) => {
                let position = game.parse(&input::normalized(text), self.convention);
                position
                    .map_err(with_marks_hint)
                    .with_context(|| self.name_text(text))
            }
            None => Ok(self.read_written(text)?.position),
        }
    }

    /// The same, with a text that reads back.
    pub fn read_written(&self, text: &str) -> Result<Written> {
        if self.built_in().is_some() {
            return Ok(self
                .table
                .parse(&self.table.rules().line(&self.read(text)?)?)?);
        }
        // A game's own signs may be among those that are usually typed for others.
        let read = (self.table.parse(text)).or_else(|error| match input::normalized(text) {
            plain if *plain != *text => self.table.parse(&plain),
            _ => Err(error),
        });
        read.map_err(|error| match error {
            Error::Text(_) | Error::Position(_) => anyhow!("{}: {error}", self.name_text(text)),
            error => error.into(),
        })
    }

    fn name_text(&self, text: &str) -> String {
        format!(
            "{} position {}",
            self.table.file().game_name(),
            quoted(text)
        )
    }

    /// If further lines could make `text` a position, the rows that it is known to have so far.
    pub fn rows_begun(&self, text: &str) -> Option<usize> {
        let text = input::normalized(text);
        with_built_in!(self.built_in()?, game => BuiltIn::rows_begun(game, &text, self.convention))
    }

    /// The name of the move that has this action.
    pub fn move_name(&self, position: &Position, action: usize) -> Result<String, Error> {
        Ok(Label::nth(&self.table.rules().labels(position)?, action)?.printed())
    }

    /// The part of the score that a position itself shows.
    pub fn standing(&self, position: &Position) -> i64 {
        let Some(game) = self.built_in() else {
            let node = position.node();
            return if node.kind == Kind::Finished {
                node.result
            } else {
                0
            };
        };
        let lines = |side| game.lines_of(side, position).unwrap_or(0) as i64;
        lines(Side::Max) - lines(Side::Min)
    }

    /// A value as it is printed. An expected one has nine decimals, or more if its error is finer.
    pub fn number(&self, worth: Worth) -> Number {
        let Worth::Expected(mean) = worth else {
            return Number::Whole(worth.number());
        };
        let error = self.table.by_key().map_or(0.0, |it| it.summary().error);
        let scale = [1e9, 1e12].into_iter().find(|scale| scale * error >= 10.0);
        // Adding zero turns -0 into 0.
        Number::Decimal(scale.map_or(mean, |scale| (mean * scale).round() / scale) + 0.0)
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Number {
    Whole(i64),
    Decimal(f64),
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Whole(number) => number.fmt(f),
            Number::Decimal(number) => number.fmt(f),
        }
    }
}
