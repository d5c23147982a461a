//! The built-in games in the terms that any game has: positions as text, and moves by name.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use super::BuiltIn;
use crate::tictactoe::Convention;
use crate::{Cell, Notation};

/// The notation of a built-in game. A move is named by its cell, as `r2c3`, counted from 1.
impl<G: BuiltIn> Notation<G::Position, Cell> for G {
    fn parse(&self, text: &str) -> Result<G::Position, String> {
        if text == "start" {
            return Ok(self.start());
        }
        let position = self.read_text(text, Convention::default());
        position.map_err(|refusal| refusal.to_string())
    }

    fn print(&self, position: G::Position) -> String {
        position.to_string()
    }

    fn print_move(&self, cell: Cell) -> String {
        format!("r{}c{}", cell.row + 1, cell.column + 1)
    }

    fn touches(&self, _: G::Position, cell: Cell) -> Vec<usize> {
        vec![cell.row * self.columns() + cell.column]
    }
}
