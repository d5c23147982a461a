//! The order in which blocks are solved, held in memory and written. It depends on the game
//! alone, which is why the bytes of a table do not depend on the machine.

use std::collections::BTreeMap;

use retrotab::Game;

use crate::indexed::kernel::{Kernel, Run};

/// A task has few enough slots to stay in the cache until it is packed, and enough to be worth
/// handing to a thread.
const TASK_SLOTS: std::ops::RangeInclusive<usize> = 1 << 13..=1 << 17;

/// The groups of one level and class.
struct Class {
    block_lens: Vec<usize>,
    groups: Vec<u64>,
}

pub struct Schedule {
    levels: Vec<Vec<Class>>,
    /// Where each block begins among the values of its level.
    starts: Vec<usize>,
}

/// The consecutive groups that make one task.
#[derive(Default)]
pub struct Portion<'s> {
    pub runs: Vec<Run<'s>>,
    pub slots: usize,
}

impl Portion<'_> {
    /// The number and the length of each block.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = (u64, usize)> {
        self.runs.iter().flat_map(|run| run.blocks())
    }
}

impl Schedule {
    /// Returns `None` if the schedule does not fit in memory.
    pub fn new<K: Kernel>(game: &impl Game, kernel: &K) -> Option<Schedule> {
        let starts = bytemuck::allocation::try_zeroed_vec(game.blocks().try_into().ok()?).ok()?;
        let mut sorted = vec![BTreeMap::<u64, Vec<u64>>::new(); game.levels() as usize];
        for group in 0..game.blocks() / K::GROUP {
            if let Some((level, class)) = kernel.level_and_class(group) {
                sorted[level as usize].entry(class).or_default().push(group);
            }
        }
        let class = |mut groups: Vec<u64>| {
            groups.shrink_to_fit();
            let blocks = (groups[0] * K::GROUP..).take(K::GROUP as usize);
            let block_lens = blocks.map(|block| game.block_len(block) as usize).collect();
            Class { block_lens, groups }
        };
        let levels = sorted
            .into_iter()
            .map(|classes| classes.into_values().map(class).collect());
        let mut schedule = Schedule {
            levels: levels.collect(),
            starts: Vec::new(),
        };
        schedule.starts = schedule.lay_out(starts);
        Some(schedule)
    }

    fn lay_out(&self, mut starts: Vec<usize>) -> Vec<usize> {
        for level in 0..self.levels() {
            self.blocks(level).fold(0, |start, (block, len)| {
                starts[block as usize] = start;
                start + len
            });
        }
        starts
    }

    pub fn levels(&self) -> usize {
        self.levels.len()
    }

    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    pub fn start(&self, block: u64) -> usize {
        self.starts[block as usize]
    }

    pub fn runs(&self, level: usize) -> impl Iterator<Item = Run<'_>> + Clone {
        self.levels[level].iter().map(|class| Run {
            groups: &class.groups,
            block_lens: &class.block_lens,
        })
    }

    /// The number and the length of each block of a level.
    pub fn blocks(&self, level: usize) -> impl Iterator<Item = (u64, usize)> + Clone {
        self.runs(level).flat_map(Run::blocks)
    }

    pub fn slots(&self, level: usize) -> usize {
        self.runs(level).map(Run::slots).sum()
    }

    /// Cuts a level into tasks of whole batches, or leaves it whole if `batch` is `None`.
    pub fn cut(&self, level: usize, batch: Option<usize>, threads: usize) -> Vec<Portion<'_>> {
        let slots = self.slots(level);
        let Some(batch) = batch else {
            let runs = self.runs(level).collect();
            return vec![Portion { runs, slots }];
        };
        let target = (slots / (16 * threads)).clamp(*TASK_SLOTS.start(), *TASK_SLOTS.end());
        let (mut portions, mut open) = (Vec::new(), Portion::default());
        for mut rest in self.runs(level) {
            while !rest.groups.is_empty() {
                let wanted = (target - open.slots)
                    .div_ceil(rest.group_len())
                    .next_multiple_of(batch);
                let (groups, later) = rest.groups.split_at(wanted.min(rest.groups.len()));
                let run = Run { groups, ..rest };
                rest.groups = later;
                open.runs.push(run);
                open.slots += run.slots();
                if open.slots >= target {
                    portions.push(std::mem::take(&mut open));
                }
            }
        }
        portions.extend(Some(open).filter(|open| open.slots > 0));
        portions
    }
}
