//! Values as the side to move sees them.

use std::cmp::Ordering;

use retrotab::{Side, Worth};

/// How a game ends for the side to move. A puzzle that can be solved is a win, and any other a
/// draw. In a game for points it is the sign of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Outcome {
    Win,
    Draw,
    Loss,
}

impl Outcome {
    /// Every outcome, the best first.
    pub const ALL: [Outcome; 3] = [Outcome::Win, Outcome::Draw, Outcome::Loss];

    /// That of a value [for the mover](for_mover).
    #[inline]
    pub fn of(value: Worth) -> Outcome {
        match value.real().partial_cmp(&0.0) {
            Some(Ordering::Greater) => Outcome::Win,
            Some(Ordering::Less) => Outcome::Loss,
            _ => Outcome::Draw,
        }
    }

    /// `win`, `draw` or `loss`.
    pub fn name(self) -> &'static str {
        ["win", "draw", "loss"][self as usize]
    }
}

/// Turns a value from the first player's side to the mover's, for whom [`Side::Max`] then stands.
/// A draw loses its plies.
#[inline]
pub fn for_mover(value: Worth, mover: Side) -> Worth {
    match value {
        Worth::Sum(sum) => Worth::Sum(mover.orient(sum)),
        // Adding zero turns -0 into 0.
        Worth::Expected(mean) => Worth::Expected(mover.orient(1) as f64 * mean + 0.0),
        Worth::Win { winner, plies } => Worth::Win {
            winner: if winner == mover {
                Side::Max
            } else {
                Side::Min
            },
            plies,
        },
        _ => Worth::Draw { plies: None },
    }
}

/// Whether a move that is worth `played` keeps the outcome of a position that is worth `value`. It
/// may be slower than the best. In a game for points only a best move keeps it.
pub fn keeps(value: Worth, played: Worth, is_best: bool) -> bool {
    is_best || (!value.is_sum() && played.winner() == value.winner())
}
