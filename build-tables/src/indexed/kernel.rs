//! A kernel works out the values of one level from those of the next. It knows nothing of files.
//! Every value is from the mover's side, so a move is worth its score minus the value of the
//! position that it leads to, and the best move is always the one that is worth most.

use fearless_simd::Level;
use retrotab::internal::block::StoredBlocks;

use crate::BuildError;
use crate::simd::Lane;
use crate::workers::Workers;

pub trait Kernel: Sync {
    /// An integer type that holds every value.
    type Lane: Lane;

    /// Blocks are solved in *groups* of this many consecutive numbers.
    const GROUP: u64;

    /// Returns a group's level and its *class*, or `None` if it is empty. The groups of one level
    /// and class have blocks of the same lengths, so that vectors can solve them together.
    fn level_and_class(&self, group: u64) -> Option<(u64, u64)>;

    /// How many groups of a class are best solved at once, or `None` if the groups of a level
    /// depend on each other and must all be in one task.
    fn batch(&self, vectors: Level) -> Option<usize>;

    /// Fills `values` with the task's blocks, one after another.
    fn solve(
        &self,
        vectors: Level,
        task: &Task<'_, Self::Lane>,
        values: &mut [Self::Lane],
    ) -> Result<(), BuildError>;
}

/// Groups of one level and class.
#[derive(Clone, Copy)]
pub struct Run<'s> {
    pub groups: &'s [u64],
    pub block_lens: &'s [usize],
}

impl<'s> Run<'s> {
    pub fn group_len(self) -> usize {
        self.block_lens.iter().sum()
    }

    pub fn slots(self) -> usize {
        self.groups.len() * self.group_len()
    }

    /// The number and the length of each block.
    #[inline(always)]
    pub fn blocks(self) -> impl Iterator<Item = (u64, usize)> + Clone + 's {
        let group_size = self.block_lens.len() as u64;
        let blocks =
            move |&group: &u64| (group * group_size..).zip(self.block_lens.iter().copied());
        self.groups.iter().flat_map(blocks)
    }
}

pub struct Task<'t, T> {
    pub level: u64,
    pub runs: &'t [Run<'t>],
    /// The values of the next level.
    pub next: &'t [T],
    /// Where each block begins among the values of its level.
    pub starts: &'t [usize],
    /// Whether a resumed build has read back the values that the table stores. Those must not be
    /// changed. If the table stores only the even blocks, only those are known in the next level
    /// too.
    pub is_completing: bool,
    /// Which blocks the table stores, or `None` if no table is being written.
    pub stored: Option<StoredBlocks>,
    pub workers: &'t Workers,
}

impl<'t, T> Task<'t, T> {
    /// The first `len` values of a block of the next level.
    #[inline(always)]
    pub fn next_block(&self, block: u64, len: usize) -> &'t [T] {
        &self.next[self.starts[block as usize]..][..len]
    }

    /// Whether a block's values have yet to be worked out.
    #[inline(always)]
    pub fn is_wanted(&self, block: u64) -> bool {
        !self.is_completing || block % 2 == 1
    }
}
