//! What a game is played for, and how its scores add up.
//!
//! A *score* is one integer that orders a game's values, so that the best move is the one with the
//! highest score for its mover. Negating a score gives it from the other side.

use crate::{Side, Worth};

/// What the players of a game play for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scoring {
    /// To win, as fast as they can, or else to lose as late as they can. The sign of the result
    /// names the winner, and the moves' scores do not count. Endless play is a draw.
    ///
    /// The [score](crate::Table::score) of a win is 2^32 less its plies, with the winner's sign.
    Outcome = 0,
    /// The sum of the moves' scores and the result. Play may not come back to a position.
    Sum = 1,
    /// One player reaches a goal in the fewest moves, as in every [`Puzzle`](super::Puzzle). A goal
    /// is a position whose result is above 0, and it may have moves. Scores are as for `Outcome`.
    Puzzle = 2,
    /// The mean, over the throws of the dice, of the moves' scores and the result. Endless play
    /// adds nothing.
    Expected = 3,
    /// The scoring of rules that name none. It is `Outcome` as long as that loses nothing: a build
    /// stops and asks if a move has a score, or if some wins are larger than others.
    Unstated,
}

/// The score of a game that is won already.
const WON: i64 = 1 << 32;

impl Scoring {
    /// Those that a table can have. A file records its scoring's place in this list.
    pub const ALL: [Scoring; 4] = [
        Scoring::Outcome,
        Scoring::Sum,
        Scoring::Puzzle,
        Scoring::Expected,
    ];

    /// `outcome`, `sum`, `puzzle` or `expected`.
    pub fn name(self) -> &'static str {
        match self {
            Scoring::Outcome | Scoring::Unstated => "outcome",
            Scoring::Sum => "sum",
            Scoring::Puzzle => "puzzle",
            Scoring::Expected => "expected",
        }
    }

    /// The scoring that a table of such rules has.
    #[inline]
    pub const fn in_effect(self) -> Scoring {
        match self {
            Scoring::Unstated => Scoring::Outcome,
            stated => stated,
        }
    }

    /// Whether values are wins with their plies, so that the moves' own scores do not count.
    #[inline]
    pub const fn counts_plies(self) -> bool {
        !matches!(self, Scoring::Sum | Scoring::Expected)
    }

    /// The score of a finished position that has this result.
    #[inline]
    pub fn of_result(self, result: i64) -> i64 {
        match self {
            Scoring::Sum => result,
            Scoring::Expected => Scoring::of_mean(result as f64),
            _ => result.signum() * WON,
        }
    }

    /// The score of playing a move that itself scores `step`, where `rest` is the score after it.
    #[inline]
    pub fn through(self, step: i64, rest: i64) -> i64 {
        match self {
            Scoring::Sum => step.wrapping_add(rest),
            Scoring::Expected => Scoring::of_mean(step as f64 + Scoring::mean_of(rest)),
            _ => rest - rest.signum(),
        }
    }

    /// The value that a score stands for.
    #[inline]
    pub fn worth(self, score: i64) -> Worth {
        let winner = match (self, score) {
            (Scoring::Sum, _) => return Worth::Sum(score),
            (Scoring::Expected, _) => return Worth::Expected(Scoring::mean_of(score)),
            (_, 0) => return Worth::Draw { plies: None },
            (_, 1..) => Side::Max,
            _ => Side::Min,
        };
        let plies = WON.wrapping_sub(winner.orient(score)) as u32;
        Worth::Win { winner, plies }
    }

    /// The score of an expected value. The bits of a positive float are in the order of its size.
    #[inline]
    pub fn of_mean(mean: f64) -> i64 {
        let size = mean.abs().to_bits() as i64;
        if mean < 0.0 { -size } else { size }
    }

    /// The inverse of [`Scoring::of_mean`].
    #[inline]
    pub fn mean_of(score: i64) -> f64 {
        let size = f64::from_bits(score.unsigned_abs());
        if score < 0 { -size } else { size }
    }
}
