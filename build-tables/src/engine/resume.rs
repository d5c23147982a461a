//! Taking over from a build that was stopped.

use retrotab::internal::block::Stored;

use super::{Engine, Pass};
use crate::BuildError;
use crate::encoding::packed::PackedWriter;
use crate::kernel::{Kernel, Lane};

impl<K: Kernel> Engine<'_, K> {
    /// Keeps the levels that are already written, and returns how many are left to solve.
    pub(super) fn resume(
        &mut self,
        writer: &mut PackedWriter<'_, '_>,
    ) -> Result<usize, BuildError> {
        let levels = self.schedule.levels();
        let mut unsolved = levels;
        while unsolved > 0 && writer.replay_level(self.schedule.blocks(unsolved - 1))? {
            unsolved -= 1;
            self.done += self.schedule.slots(unsolved) as u64;
            (self.report)(self.done)?;
        }
        if (1..levels).contains(&unsolved) {
            self.restore(unsolved, writer)?;
        }
        Ok(unsolved)
    }

    /// Makes `level` the one solved last.
    fn restore(
        &mut self,
        level: usize,
        writer: &mut PackedWriter<'_, '_>,
    ) -> Result<(), BuildError> {
        let schedule = self.schedule;
        let is_whole = writer.stored() == Stored::All;
        let mut read = |level, values: &mut [K::Lane]| {
            writer.read_level(schedule.blocks(level), values, K::Lane::narrow)
        };
        if is_whole {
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
