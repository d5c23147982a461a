//! What a table says of its game as a whole.

use super::Scoring;
use crate::format::shards::{HEAD_LEN, TIERS};
use crate::table::source::Source;
use crate::{Encoding, Error, TableFile};

/// The scoring of a game given by its rules, and how its positions end for their movers. Each key
/// counts once, finished or not. Under `sum`, a win is a value above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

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
            })),
            _ => Err(Error::Unsupported),
        }
    }
}
