//! A board as points that hold pieces, which is all that a page needs to draw any game.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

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

/// Draws each point as its label if it has one, and otherwise as `X` for the first player's piece,
/// `O` for the second's, or a dot.
impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = self.points.iter().map(|it| it.mark().chars().count()).max();
        let width = widest.unwrap_or(0) + 1;
        let mut rows: Vec<Vec<&str>> = Vec::new();
        for point in &self.points {
            let (x, y) = (usize::from(point.x), usize::from(point.y));
            rows.resize(rows.len().max(y + 1), Vec::new());
            let row = &mut rows[y];
            row.resize(row.len().max(x + 1), "");
            row[x] = point.mark();
        }
        for row in rows {
            row.iter()
                .try_for_each(|mark| write!(f, "{mark:>width$}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl Point {
    fn mark(&self) -> &str {
        match (self.label.as_str(), self.owner) {
            ("", None) => ".",
            ("", Some(Side::Max)) => "X",
            ("", Some(Side::Min)) => "O",
            (label, _) => label,
        }
    }
}
