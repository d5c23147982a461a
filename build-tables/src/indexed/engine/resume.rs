//! Resumes a build that was stopped.

use retrotab::internal::block::StoredBlocks;

use super::{Engine, Pass};
use crate::indexed::kernel::Kernel;
use crate::indexed::packed::PackedWriter;
use crate::simd::Lane;
use crate::{BuildError, Progress};

impl<K: Kernel> Engine<'_, K> {
    /// Keeps the levels that are already written, and returns how many are left to solve.
    pub(super) fn resume(
        &mut self,
        writer: &mut PackedWriter<'_, '_>,
    ) -> Result<usize, BuildError> {
        let stored = writer.stored();
        let entry_of = |block, len| stored.entry_of(block).filter(|_| len > 0);
        let (unsolved, _) = self.replay(writer, entry_of)?;
        if (1..self.schedule.levels()).contains(&unsolved) {
            self.restore(unsolved, writer)?;
        }
        Ok(unsolved)
    }

    /// Keeps the levels that are already written, without reading their values back. Returns the
    /// number of levels left to solve, and the remark that was saved with the last one kept.
    /// `entry_of` takes a block's number and length, and gives its place in the directory if it has
    /// one.
    pub fn replay(
        &mut self,
        writer: &mut PackedWriter<'_, '_>,
        entry_of: impl Fn(u64, usize) -> Option<u64>,
    ) -> Result<(usize, Vec<u8>), BuildError> {
        let (mut unsolved, mut last_remark) = (self.schedule.levels(), Vec::new());
        while unsolved > 0 {
            let blocks = self.schedule.blocks(unsolved - 1);
            let numbers = blocks.filter_map(|(block, len)| entry_of(block, len));
            let Some(remark) = writer.replay_level(numbers)? else {
                break;
            };
            (unsolved, last_remark) = (unsolved - 1, remark);
            self.done += self.schedule.slots(unsolved) as u64;
            self.context
                .report(Progress::of_slots(self.done, self.slots, self.positions))?;
        }
        Ok((unsolved, last_remark))
    }

    /// Reads a level back from the file, as if it had just been solved.
    fn restore(
        &mut self,
        level: usize,
        writer: &mut PackedWriter<'_, '_>,
    ) -> Result<(), BuildError> {
        let (schedule, stored) = (&self.schedule, writer.stored());
        let mut read = |level, mut values: &mut [K::Lane]| {
            for (block, len) in schedule.blocks(level) {
                let values = values.split_off_mut(..len).expect("the widest level fits");
                if let Some(number) = stored.entry_of(block) {
                    for (value, found) in values.iter_mut().zip(writer.read_block(number, len)?) {
                        *value = K::Lane::narrow(found);
                    }
                }
            }
            Ok(())
        };
        if stored == StoredBlocks::All {
            return read(level, &mut self.solved);
        }
        // The blocks left out follow from the stored blocks of this level and the next.
        if level + 1 < schedule.levels() {
            read(level + 1, &mut self.solved)?;
        }
        read(level, &mut self.solving)?;
        self.solve(level, Pass::Complete)
    }
}
