//! The kernel for any [`Game`]. It trusts nothing, so a broken implementation gets an error that
//! names the position.
//!
//! All threads first settle the positions whose moves all leave the level. One thread then settles
//! the rest, depth first, each after the positions that it leads to.

use fearless_simd::Level;
use retrotab::internal::block::StoredBlocks;
use retrotab::{Game, Index, MAX_VALUE};

use super::Wording;
use super::kernel::{Kernel, Task};
use crate::cost::Forecast;
use crate::{BuildError, Fault};

/// Marks a position that has no value yet. No real value is this far from zero.
const UNSETTLED: i64 = i64::MIN;
/// Marks a position whose successors are being solved. A move to such a position is a cycle.
const WAITING: i64 = i64::MIN + 1;
const SLOTS_A_TASK: usize = 1 << 12;
/// The measured memory that the schedule takes for each level and each block.
const BYTES_TO_SCHEDULE: u64 = 400;

pub fn forecast(game: &impl Game) -> Result<Forecast, BuildError> {
    let (levels, blocks) = (game.levels(), game.blocks());
    let needed = levels.saturating_add(blocks).saturating_mul(8);
    let zeros = |len: u64| bytemuck::allocation::try_zeroed_vec::<u64>(len.try_into().ok()?).ok();
    // A count of blocks too large to hold is refused before it is walked through.
    let mut slots = zeros(blocks)
        .and(zeros(levels))
        .ok_or(BuildError::AllocationFailed { needed })?;
    for block in 0..blocks {
        let level = game.level_of(block);
        if level >= levels {
            return Err(BuildError::LevelOutOfRange {
                block,
                level,
                levels,
            });
        }
        slots[level as usize] = slots[level as usize].saturating_add(game.block_len(block));
    }
    // Even levels use one buffer and odd levels the other. Pages that are never touched cost
    // nothing.
    let widest_of = |parity| {
        slots
            .iter()
            .skip(parity)
            .step_by(2)
            .copied()
            .fold(0, u64::max)
    };
    let (widest_level, other) = (
        widest_of(0).max(widest_of(1)),
        widest_of(0).min(widest_of(1)),
    );
    let touched = other.saturating_mul(8).checked_div(widest_level);
    // A level is packed whole, in up to 7 bytes a value. In a game of one level, any position may
    // have to wait for another.
    let beside_a_slot = 7 + if levels == 1 {
        size_of::<Index>() as u64
    } else {
        0
    };
    let scheduled = levels
        .saturating_add(blocks)
        .saturating_mul(BYTES_TO_SCHEDULE);
    Ok(Forecast {
        slots: slots.iter().copied().fold(0, u64::saturating_add),
        widest_level,
        bytes_per_slot: 8 + touched.ok_or(BuildError::NoPositions)?,
        scratch: scheduled.saturating_add(widest_level.saturating_mul(beside_a_slot)),
        value_bits: 8,
        threads_pay_from: 1 << 15,
    })
}

pub struct GeneralKernel<'g, G> {
    game: &'g G,
    wording: Wording<'g>,
    /// The level and the length of each block.
    blocks: Vec<(u64, u64)>,
}

/// What is known of a position so far.
enum Finding {
    Value(i64),
    /// Some move leads to an unsettled position of this level.
    Blocked,
}

impl<G: Game + Sync> Kernel for GeneralKernel<'_, G> {
    type Lane = i64;
    const GROUP: u64 = 1;

    fn level_and_class(&self, block: u64) -> Option<(u64, u64)> {
        let (level, len) = self.blocks[block as usize];
        (len > 0).then_some((level, block))
    }

    fn batch(&self, _: Level) -> Option<usize> {
        None
    }

    fn solve(&self, _: Level, task: &Task<'_, i64>, values: &mut [i64]) -> Result<(), BuildError> {
        let blocks = || task.runs.iter().flat_map(|run| run.blocks());
        let (mut pieces_of_level, mut unclaimed) = (Vec::new(), &mut values[..]);
        for (block, len) in blocks() {
            let values = unclaimed
                .split_off_mut(..len)
                .expect("the task's own values");
            let pieces = values
                .chunks_mut(SLOTS_A_TASK)
                .zip((0..).step_by(SLOTS_A_TASK));
            let pieces = pieces.map(|(values, slot)| (Index { block, slot }, values));
            pieces_of_level.extend(pieces.filter(|_| task.is_wanted(block)));
        }
        let first_pass = |(first, values)| self.settle_those_that_leave(task, first, values);
        task.workers
            .map(pieces_of_level, first_pass)
            .into_iter()
            .collect::<Result<(), _>>()?;

        let mut stack = Vec::new();
        for (block, len) in blocks() {
            for slot in (0..len as u64).rev() {
                stack.push(Index { block, slot });
                self.settle_depth_first(task, &mut stack, values)?;
            }
        }
        Ok(())
    }
}

impl<'g, G: Game> GeneralKernel<'g, G> {
    pub fn new(game: &'g G, wording: Wording<'g>) -> Self {
        let describe = |block| (game.level_of(block), game.block_len(block));
        let blocks = (0..game.blocks()).map(describe).collect();
        GeneralKernel {
            game,
            wording,
            blocks,
        }
    }

    fn settle_those_that_leave(
        &self,
        task: &Task<'_, i64>,
        first: Index,
        values: &mut [i64],
    ) -> Result<(), BuildError> {
        for (value, slot) in values.iter_mut().zip(first.slot..) {
            let expected = Index { slot, ..first };
            let position = self.game.position(expected);
            let found = self.game.index(position);
            if found != expected {
                return Err(self
                    .wording
                    .broken(position, Fault::IndexMismatch { expected, found }));
            }
            *value = match self.examine(task, expected, |_, _| Ok(None))? {
                Finding::Value(value) => value,
                Finding::Blocked => UNSETTLED,
            };
        }
        Ok(())
    }

    fn settle_depth_first(
        &self,
        task: &Task<'_, i64>,
        stack: &mut Vec<Index>,
        values: &mut [i64],
    ) -> Result<(), BuildError> {
        let place = |index: Index| task.starts[index.block as usize] + index.slot as usize;
        while let Some(&index) = stack.last() {
            if values[place(index)] > WAITING {
                stack.pop();
                continue;
            }
            values[place(index)] = WAITING;
            let within_level = |next: G::Position, index: Index| match values[place(index)] {
                WAITING => Err(Fault::Cycle {
                    next: self.wording.describe(next),
                }),
                UNSETTLED => {
                    stack.push(index);
                    Ok(None)
                }
                value => Ok(Some(value)),
            };
            if let Finding::Value(value) = self.examine(task, index, within_level)? {
                values[place(index)] = value;
            }
        }
        Ok(())
    }

    /// Takes the best of a position's moves. `within_level` gives the values of this level.
    fn examine(
        &self,
        task: &Task<'_, i64>,
        index: Index,
        mut within_level: impl FnMut(G::Position, Index) -> Result<Option<i64>, Fault>,
    ) -> Result<Finding, BuildError> {
        let position = self.game.position(index);
        let mover = self.game.to_move(position);
        let in_range = |value: i64| match value.unsigned_abs() <= MAX_VALUE as u64 {
            true => Ok(value),
            false => Err(self.wording.broken(position, Fault::ValueTooLarge)),
        };
        let (mut best, mut blocked) = (None, false);
        for step in self.game.moves(position) {
            let reply = self
                .check_move(task, (position, index), step.next)
                .and_then(|(next, level)| match level == task.level {
                    true => within_level(step.next, next),
                    false => Ok(Some(
                        task.next[task.starts[next.block as usize] + next.slot as usize],
                    )),
                });
            match reply.map_err(|fault| self.wording.broken(position, fault))? {
                Some(reply) => {
                    let score = in_range(step.score)? + self.game.to_move(step.next).orient(reply);
                    best = best.max(Some(mover.orient(in_range(score)?)));
                }
                None => blocked = true,
            }
        }
        Ok(match best {
            _ if blocked => Finding::Blocked,
            Some(best) => Finding::Value(best),
            None => Finding::Value(mover.orient(in_range(self.game.final_score(position))?)),
        })
    }

    /// The index and the level of `next`, if the move to it keeps the trait's contract.
    fn check_move(
        &self,
        task: &Task<'_, i64>,
        (position, origin): (G::Position, Index),
        next: G::Position,
    ) -> Result<(Index, u64), Fault> {
        let (index, name) = (self.game.index(next), || self.wording.describe(next));
        let block = usize::try_from(index.block)
            .ok()
            .and_then(|block| self.blocks.get(block));
        let Some(&(to, _)) = block.filter(|&&(_, len)| index.slot < len) else {
            return Err(Fault::IndexOutOfRange {
                next: name(),
                index,
            });
        };
        let from = task.level;
        let is_small = task.stored == Some(StoredBlocks::Even);
        let left_out = |index: Index| StoredBlocks::Even.entry_of(index.block).is_none();
        if to < from {
            Err(Fault::Backward {
                next: name(),
                from,
                to,
            })
        } else if to > from + 1 {
            Err(Fault::SkipsLevel {
                next: name(),
                from,
                to,
            })
        } else if is_small && self.game.to_move(next) == self.game.to_move(position) {
            Err(Fault::KeepsTurn { next: name() })
        } else if is_small && left_out(origin) && left_out(index) {
            Err(Fault::BothLeftOut { next: name() })
        } else {
            Ok((index, to))
        }
    }
}
