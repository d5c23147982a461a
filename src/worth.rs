//! A value in terms that suit every game.

use core::hash::{Hash, Hasher};

use crate::Side;

/// How any game ends under perfect play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Worth {
    /// The maximiser's points minus the minimiser's.
    Sum(i64),
    /// One side wins, as fast as it can while the other delays.
    Win {
        /// The side that wins.
        winner: Side,
        /// The moves left, counting both sides'.
        plies: u32,
    },
    /// Neither side wins.
    Draw {
        /// The moves left, where the rules fix their number.
        plies: Option<u32>,
    },
    /// The mean of the maximiser's points minus the minimiser's, in a game with dice.
    Expected(f64),
}

impl Worth {
    /// The sum; or 1 if the maximiser wins, -1 if the minimiser wins and 0 for a draw.
    #[inline]
    pub fn number(self) -> i64 {
        match self {
            Worth::Sum(sum) => sum,
            Worth::Win { winner, .. } => winner.orient(1),
            Worth::Draw { .. } => 0,
            Worth::Expected(mean) => mean as i64,
        }
    }

    /// The same as a float, which keeps the fraction of an expected value.
    #[inline]
    pub fn real(self) -> f64 {
        match self {
            Worth::Expected(mean) => mean,
            _ => self.number() as f64,
        }
    }

    /// The winner, in a game that is won or lost.
    #[inline]
    pub fn winner(self) -> Option<Side> {
        match self {
            Worth::Win { winner, .. } => Some(winner),
            _ => None,
        }
    }

    /// The moves left, in a game that is won or lost.
    #[inline]
    pub fn plies(self) -> Option<u32> {
        match self {
            Worth::Sum(_) | Worth::Expected(_) => None,
            Worth::Win { plies, .. } => Some(plies),
            Worth::Draw { plies } => plies,
        }
    }

    /// Whether the game is played for points, and so has no winner and no plies.
    #[inline]
    pub fn is_sum(self) -> bool {
        matches!(self, Worth::Sum(_) | Worth::Expected(_))
    }
}

/// A mean is never NaN.
impl Eq for Worth {}

impl Hash for Worth {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns -0 into 0, which it equals.
        ((self.real() + 0.0).to_bits(), self.plies()).hash(state);
    }
}

impl From<i64> for Worth {
    #[inline]
    fn from(sum: i64) -> Worth {
        Worth::Sum(sum)
    }
}

/// A value equals its [`number`](Worth::number), unless it has a fraction.
impl PartialEq<i64> for Worth {
    fn eq(&self, number: &i64) -> bool {
        self.number() == *number && self.real() == *number as f64
    }
}
