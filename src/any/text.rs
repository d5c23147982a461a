//! A game's own words, made safe to show. They may come from a stranger's table.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;

use super::{AnyGame, Label, Position};
use crate::{Error, Notation};

/// A text with its control characters written out, so that it stays on one line and a terminal
/// obeys none of it.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for symbol in text.chars() {
        // These are not controls, but they reorder the text around them.
        let is_directional = matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match symbol.is_control() || is_directional {
            true => safe.extend(symbol.escape_default()),
            false => safe.push(symbol),
        }
    }
    safe
}

/// The start of a user's text in quotes, for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

impl Label {
    /// The name as people see and type it.
    pub fn printed(&self) -> String {
        printable(self.name.trim())
    }
}

impl dyn AnyGame + '_ {
    /// A position on one printable line.
    pub fn line(&self, position: &Position) -> Result<String, Error> {
        Ok(printable(&self.print(position)?))
    }

    /// A drawing of a position, with no control character but the ends of its lines.
    pub fn picture(&self, position: &Position) -> Result<String, Error> {
        let drawing = self.draw(position)?.replace('\t', " ");
        Ok(Vec::from_iter(drawing.trim_end().lines().map(printable)).join("\n"))
    }

    /// The printable names of a position's moves, in the order of the rules.
    pub fn move_names(&self, position: &Position) -> Result<Vec<String>, Error> {
        Ok(self.labels(position)?.iter().map(Label::printed).collect())
    }

    /// A position for a message, even if the game fails to print it.
    pub fn describe(&self, position: &Position) -> String {
        let by_key = |_| format!("with key {}", position.node().key);
        self.line(position).unwrap_or_else(by_key)
    }

    /// The position of a key, for a message.
    pub fn describe_key(&self, key: u128) -> String {
        let line = self.position(key).and_then(|position| self.line(&position));
        line.unwrap_or_else(|_| format!("with key {key}"))
    }
}

/// The notation of a game that has none of its own.
pub(super) struct AsDebug;

impl<Position: Debug, Action: Debug> Notation<Position, Action> for AsDebug {
    fn print(&self, position: Position) -> String {
        format!("{position:?}")
    }

    fn print_move(&self, action: Action) -> String {
        format!("{action:?}")
    }
}
