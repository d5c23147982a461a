//! The value of a board.

use super::Mark;
use crate::Worth;

/// How a game ends under perfect play. It compares equal to its [`number`](Outcome::number).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The maximiser's points minus the minimiser's: on a board, O's lines minus X's.
    Difference(i64),
    /// One side wins, as fast as it can while the other delays.
    Win {
        /// The side that wins. Under `misere` it is the other side that makes the line.
        winner: Mark,
        /// The moves left, counting both sides'.
        plies: u32,
    },
    /// The board fills up with no line.
    Draw {
        /// The moves left: the empty cells.
        plies: u32,
    },
}

impl Outcome {
    /// The difference; or 1 if O wins, -1 if X wins and 0 for a draw.
    #[inline]
    pub fn number(self) -> i64 {
        match self {
            Outcome::Difference(difference) => difference,
            Outcome::Win { winner, .. } => winner.side().orient(1),
            Outcome::Draw { .. } => 0,
        }
    }

    /// The winner, under `classic` or `misere`.
    pub fn winner(self) -> Option<Mark> {
        match self {
            Outcome::Win { winner, .. } => Some(winner),
            _ => None,
        }
    }

    /// The moves left, under `classic` or `misere`.
    pub fn plies(self) -> Option<u32> {
        match self {
            Outcome::Win { plies, .. } | Outcome::Draw { plies } => Some(plies),
            Outcome::Difference(_) => None,
        }
    }
}

impl From<i64> for Outcome {
    #[inline]
    fn from(difference: i64) -> Outcome {
        Outcome::Difference(difference)
    }
}

impl From<Outcome> for Worth {
    #[inline]
    fn from(outcome: Outcome) -> Worth {
        match outcome {
            Outcome::Difference(difference) => Worth::Sum(difference),
            Outcome::Win { winner, plies } => Worth::Win {
                winner: winner.side(),
                plies,
            },
            Outcome::Draw { plies } => Worth::Draw { plies: Some(plies) },
        }
    }
}

impl PartialEq<i64> for Outcome {
    fn eq(&self, number: &i64) -> bool {
        self.number() == *number
    }
}
