//! Why a question gets no answer, and the limits that are checked before it is asked.

use crate::progress::Watcher;
use crate::{ByteCount, Progress, machine};

/// Going through more positions would take over ten minutes on two cores.
pub(super) const MOST_COUNTED: u64 = 10_000_000_000;
/// The most positions that a strategy may lead to.
pub(super) const MOST_IN_A_STRATEGY: usize = 1_000_000;

/// Why a question gets no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum AnalysisError {
    #[error("expected a ply from 0 to {last}, found {found}")]
    NoSuchPly { found: usize, last: usize },
    #[error("no game is still going at ply {ply}, so there is nothing to draw")]
    Empty { ply: usize },
    #[error("a game for points has no plies to go by")]
    NoPlies,
    #[error("a puzzle has only the first player")]
    NoSuchSide,
    #[error(
        "about {likely} positions would take {}, and {} is available; go by ply, or sample fewer",
        ByteCount(*needed), ByteCount(*available)
    )]
    TooLarge {
        likely: u64,
        needed: u64,
        available: u64,
    },
    #[error(
        "there are about {found} positions, and up to {MOST_COUNTED} can be gone through; go by ply, sample, or set a limit"
    )]
    TooLong { found: u64 },
    #[error(
        "playing through {positions} positions takes at least {}, and {} is available; a `fast` table holds its keys, and needs no such memory",
        ByteCount(*needed), ByteCount(*available)
    )]
    TooLargeToWalk {
        positions: u64,
        needed: u64,
        available: u64,
    },
    #[error("not enough memory to go through the positions: it ran out after {listed} of them")]
    NotEnoughMemory { listed: u64 },
    #[error(
        "the strategy grows past {MOST_IN_A_STRATEGY} positions; ask for a depth of up to {depth}, or start from a later position"
    )]
    TooDeep { depth: usize },
    #[error("the work was stopped")]
    Stopped,
    #[error(transparent)]
    Table(#[from] retrotab::Error),
}

/// Refuses so many positions if memory lacks so many bytes for each.
pub fn check_room(likely: u64, bytes_each: usize) -> Result<(), AnalysisError> {
    let needed = likely.saturating_mul(bytes_each as u64);
    match machine::available_memory().unwrap_or(isize::MAX as u64) {
        available if available < needed => Err(AnalysisError::TooLarge {
            likely,
            needed,
            available,
        }),
        _ => Ok(()),
    }
}

/// Refuses to go through too many positions.
pub(super) fn check_time(found: u64) -> Result<(), AnalysisError> {
    match found {
        ..=MOST_COUNTED => Ok(()),
        _ => Err(AnalysisError::TooLong { found }),
    }
}

/// Tells a watcher how far the work has come. The total may be an estimate.
pub(super) fn report(
    watcher: &mut Watcher<'_>,
    done: u64,
    total: u64,
) -> Result<(), AnalysisError> {
    let total = total.max(done);
    match watcher(Progress::of_slots(done, total, total)).is_break() {
        true => Err(AnalysisError::Stopped),
        false => Ok(()),
    }
}
