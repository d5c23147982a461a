//! What a table says of its game as a whole.

use super::Scoring;
use crate::format::shards::{BOUND, HEAD_LEN, TIERS};
use crate::table::source::Source;
use crate::{Encoding, Error, TableFile};

/// The scoring of a game given by its rules, and how its positions end for their movers. Each key
/// counts once, finished or not. Under `sum` and `expected`, a win is a value above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// What the game is played for.
    pub scoring: Scoring,
    /// The positions that the mover wins.
    pub wins: u64,
    /// The positions that are drawn.
    pub draws: u64,
    /// The positions that the mover loses.
    pub losses: u64,
    /// A proven bound on the error of every value. It is 0 unless the scoring is `expected`.
    pub error: f64,
}

/// The error is never NaN.
impl Eq for Summary {}

impl Summary {
    /// That of a table, or `None` if its game has an index.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`], or [`Error::Unsupported`] for a scoring or an encoding that this
    /// release lacks.
    pub fn of(file: &TableFile<'_>) -> Result<Option<Summary>, Error> {
        let Some(tiers) = Source::unchecked(file).optional_section(TIERS)? else {
            return Ok(None);
        };
        let head = tiers.part(0..HEAD_LEN)?.verified()?.as_chunks().0;
        let [scoring, wins, draws, losses] = [0, 1, 2, 3].map(|nth| u64::from_le_bytes(head[nth]));
        let scoring = Scoring::ALL.into_iter().find(|&it| it as u64 == scoring);
        match (file.encoding(), scoring) {
            (Encoding::Fast | Encoding::Tiny, Some(scoring)) => Ok(Some(Summary {
                scoring,
                wins,
                draws,
                losses,
                error: match scoring {
                    Scoring::Expected => error_of(file)?,
                    _ => 0.0,
                },
            })),
            _ => Err(Error::Unsupported),
        }
    }
}

fn error_of(file: &TableFile<'_>) -> Result<f64, Error> {
    let bound = Source::unchecked(file).section(BOUND)?.part(0..16)?;
    let numbers = bound.verified()?.as_chunks().0;
    let [step, error] = [0, 1].map(|nth| f64::from_le_bytes(numbers[nth]));
    match step > 0.0 && error.is_finite() && step / 2.0 < error {
        true => Ok(error),
        false => Err(bound.damaged()),
    }
}
