//! How a long job reports to its caller.

use std::ops::ControlFlow;

/// How far a build or a proof has come, in positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The positions finished, those of a resumed build included.
    pub done: u64,
    /// The positions in the table.
    pub total: u64,
    /// Whether the positions of a game given by its rules are still being found. Until they all
    /// are, `total` counts those found so far.
    pub is_finding: bool,
    /// The bytes of memory that the positions of such a game take now.
    pub memory: Option<u64>,
}

impl Progress {
    /// Work goes by slots, and on a board each slot answers two positions.
    pub(crate) fn of_slots(done: u64, slots: u64, positions: u64) -> Progress {
        let done = u128::from(done) * u128::from(positions) / u128::from(slots.max(1));
        Progress {
            done: done as u64,
            total: positions,
            is_finding: false,
            memory: None,
        }
    }
}

/// Runs on the caller's thread, and stops the job by breaking.
pub(crate) type Watcher<'a> = dyn FnMut(Progress) -> ControlFlow<()> + 'a;
