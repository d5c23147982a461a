//! All that the subcommands know of a game.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use retrotab::play::Playable;
use retrotab::{Cell, Side, Table, Worth};

use super::export::Selection;
use super::notation::quoted;
use super::rows::Rows;
use crate::progress::Watcher;
use crate::{VerifyError, input};

/// A table, with the way to read, write, draw and list the positions of its game.
pub trait Face: Sized + Sync {
    type Position: Copy + Eq + Send + Sync;
    type Action: Copy + Eq;
    type Game: Playable<Position = Self::Position, Action = Self::Action, Value: Into<Worth>> + Sync;

    /// Whether no position or move is written with a quote, a backslash or a line end, or starts
    /// as a formula does; and a position has a comma only if the start has.
    const IS_TAME: bool = false;

    fn table(&self) -> &Table<'_, Self::Game>;

    fn start(&self) -> Self::Position;

    fn parse(&self, text: &str) -> Result<Self::Position>;

    fn write_position(&self, position: Self::Position, text: &mut String);

    fn write_move(&self, action: Self::Action, text: &mut String);

    /// Draws a position between blank lines, with a label for some of its moves.
    fn draw(
        &self,
        out: &mut impl Write,
        position: Self::Position,
        labels: &[Label<Self::Action>],
    ) -> io::Result<()>;

    /// Hands `export` its positions, all of which the game admits.
    fn export(&self, selection: &Selection, rows: Rows<'_, Self>) -> Result<()>;

    /// The table as C source, whose names start with a prefix.
    fn c_source(&self, _prefix: &str) -> Result<String> {
        bail!("--format c is only for the built-in games; the C library probes this table by key")
    }

    /// Proves every value from the rules.
    fn prove(&self, watcher: &mut Watcher<'_>) -> Result<(), VerifyError>;

    /// The part of the score that a position itself shows.
    fn standing(&self, position: Self::Position) -> i64;

    /// If further lines could make `text` a position, the rows that it is known to have so far.
    fn rows_begun(&self, _: &str) -> Option<usize> {
        None
    }

    /// What to type at `play`'s prompt.
    fn how_to_move(&self) -> &'static str {
        "a move"
    }

    /// The legal move that a text in lower case names, or else what is wrong with it, if known.
    fn parse_move(
        &self,
        position: Self::Position,
        text: &str,
    ) -> Result<Self::Action, Option<String>> {
        let mut legal = self.game().moves(position).map(|step| step.action);
        let is_named = |&action: &_| self.move_name(action).to_lowercase() == text;
        legal.find(is_named).ok_or(None)
    }

    /// The cell that a move takes, where moves take cells.
    fn cell(&self, _: Self::Action) -> Option<Cell> {
        None
    }

    /// What a side scores by a move, where `play` shows that beforehand.
    fn points(&self, _: Side, _: Self::Action) -> Option<i64> {
        None
    }

    /// Draws all those points.
    fn draw_points(&self, _: &mut impl Write) -> io::Result<()> {
        Ok(())
    }

    fn side_name(&self, side: Side) -> &'static str {
        ["first", "second"][side as usize]
    }

    /// Whether a sum counts lines at the end, and not points yet to be gained.
    fn counts_lines(&self) -> bool {
        false
    }

    // The rest follows from the above.

    fn game(&self) -> &Self::Game {
        self.table().game()
    }

    fn worth(&self, position: Self::Position) -> Result<Worth, retrotab::Error> {
        Ok(self.table().value(position)?.into())
    }

    /// Whether the game is played for points.
    fn keeps_score(&self) -> bool {
        self.game().value(self.start(), 0).into().is_sum()
    }

    /// Reads a position as people type or paste it.
    fn parse_typed(&self, text: &str) -> Result<Self::Position> {
        self.parse(&input::normalized(text))
    }

    /// The same, with an error that quotes the text.
    fn read(&self, text: &str) -> Result<Self::Position> {
        let game = || self.table().file().game_name();
        let position = self.parse_typed(text);
        position.with_context(|| format!("{} position {}", game(), quoted(text)))
    }

    /// The position given, or else the start.
    fn read_or_start(&self, text: Option<&str>) -> Result<Self::Position> {
        text.map_or(Ok(self.start()), |text| self.read(text))
    }

    fn position_name(&self, position: Self::Position) -> String {
        let mut name = String::new();
        self.write_position(position, &mut name);
        name
    }

    fn move_name(&self, action: Self::Action) -> String {
        let mut name = String::new();
        self.write_move(action, &mut name);
        name
    }
}

/// What an open move shows in a picture.
pub struct Label<Action> {
    pub action: Action,
    pub text: String,
    pub best: bool,
}
