//! How people read and write a game's positions and moves.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::Diagram;

/// How people read and write a game's positions and moves.
pub trait Notation<Position, Action> {
    /// Reads a position. A game with an index must read `start` as the one that play starts from.
    ///
    /// A game given by its rules may leave this out. Its table reads `start` for it, and takes a
    /// text that this refuses as the moves from there.
    ///
    /// # Errors
    ///
    /// What is wrong with the text, in words for whoever typed it.
    fn parse(&self, text: &str) -> Result<Position, String> {
        let _ = text;
        Err(String::new())
    }

    /// Writes a position on one line.
    fn print(&self, position: Position) -> String;

    /// Names a move. The moves of one position must have different names.
    fn print_move(&self, action: Action) -> String;

    /// Draws a position for `show` and `play`, on any number of lines. Left out, it draws the
    /// diagram, or else prints the position.
    fn draw(&self, position: Position) -> String
    where
        Position: Copy,
    {
        match self.diagram(position) {
            Some(diagram) => diagram.to_string(),
            None => self.print(position),
        }
    }

    /// The board and its pieces, from which a web page can draw the position.
    fn diagram(&self, position: Position) -> Option<Diagram> {
        let _ = position;
        None
    }

    /// The points that a player clicks to make a move, in order, by their places in the diagram.
    fn touches(&self, position: Position, action: Action) -> Vec<usize> {
        let _ = (position, action);
        Vec::new()
    }
}
