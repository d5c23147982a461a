//! A board as points that hold pieces, which is all that a page needs to draw any game.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Side;

/// A picture of a position. Every position of a game has the same points, in the same order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    /// How the points look.
    pub look: Look,
    /// The places where a piece can stand.
    pub points: Vec<Point>,
    /// The pairs of points that a line joins, by their places in `points`.
    pub lines: Vec<[usize; 2]>,
}

/// How the points of a board look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// Squares, as in chess.
    #[default]
    Squares = 0,
    /// Round holes in a frame, as in Connect Four.
    Holes = 1,
    /// Dots where lines meet, as in Nine Men's Morris.
    Dots = 2,
}

/// A place where a piece can stand. Points that are 1 apart are neighbours in a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point {
    /// Its distance from the left.
    pub x: u8,
    /// Its distance from the top.
    pub y: u8,
    /// Whose piece stands on it, if anyone's does.
    pub owner: Option<Side>,
    /// A few characters to write on it, such as a piece's letter or a count of seeds.
    pub label: String,
}
