//! Proving a table right. This goes through the public probes and the game's rules, and shares
//! nothing with the kernels.
//!
//! If every finished position has its final score and every other has the best of its moves, then
//! by induction from the end of the game every value is exact.

use std::ops::{ControlFlow, Range};

use retrotab::{Game, Index, Table};

use crate::Progress;
use crate::workers::Workers;

const SLOTS_A_TASK: u64 = 1 << 14;
const TASKS_A_THREAD: usize = 4;

/// Why a table failed [`verify_deep`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum VerifyError {
    #[error(transparent)]
    Table(#[from] retrotab::Error),
    #[error(
        "wrong value at position {position}: the table has score {found}, but the rules give {expected}; build it again"
    )]
    WrongValue {
        position: String,
        expected: i64,
        found: i64,
    },
    #[error("the proof was stopped")]
    Stopped,
}

/// Checks every byte against its checksum, and then proves every value from the rules, on all cores.
///
/// `watcher` is called on the calling thread as the proof goes on, and can stop it by breaking.
pub fn verify_deep<G: Game + Sync>(
    table: &Table<'_, G>,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), VerifyError> {
    table.verify()?;
    let game = table.game();
    let slots = (0..game.blocks()).map(|block| game.block_len(block)).sum();
    let pieces = (0..game.blocks()).flat_map(|block| {
        let len = game.block_len(block);
        let starts = (0..len).step_by(SLOTS_A_TASK as usize);
        starts.map(move |start| (block, start..len.min(start + SLOTS_A_TASK)))
    });
    let (positions, mut done) = (table.file().positions(), 0);
    let work = |(block, slots): (u64, Range<u64>)| {
        prove(table, block, slots.clone()).map(|()| slots.end - slots.start)
    };
    Workers::new(None).stream(pieces, TASKS_A_THREAD, work, |proved| {
        done += proved?;
        match watcher(Progress::of_slots(done, slots, positions)).is_break() {
            true => Err(VerifyError::Stopped),
            false => Ok(()),
        }
    })
}

fn prove<G: Game>(table: &Table<'_, G>, block: u64, slots: Range<u64>) -> Result<(), VerifyError> {
    let game = table.game();
    // An index may have slots for things that are no position, such as a board with two winners.
    for position in slots.filter_map(|slot| game.admit(game.position(Index { block, slot })).ok()) {
        let mover = game.to_move(position);
        let mut best = None;
        for step in game.moves(position) {
            let score = step.score.saturating_add(table.score(step.next)?);
            best = best.max(Some(mover.orient(score)));
        }
        let expected = best.map_or_else(|| game.final_score(position), |best| mover.orient(best));
        let found = table.score(position)?;
        if found != expected {
            let position = format!("{position:?}");
            return Err(VerifyError::WrongValue {
                position,
                expected,
                found,
            });
        }
    }
    Ok(())
}
