//! Solves the levels of any indexed game, from the last to the first.
//!
//! A level is cut into *tasks*, which threads solve and pack independently. The tasks are handed
//! out in *waves*, and one wave is written while the next is solved.

mod resume;
mod schedule;

use fearless_simd::Level;
use retrotab::internal::block::StoredBlocks;
use retrotab::{Game, Index};

use crate::buffer::Buffer;
use crate::context::BuildContext;
use crate::cost::{Forecast, WAVE_SLOTS};
use crate::indexed::kernel::{Kernel, Task};
use crate::indexed::packed::{Packed, PackedWriter};
use crate::simd::{Lane, dispatch};
use crate::{BuildError, Progress};
pub use schedule::Portion;
use schedule::Schedule;

pub enum Goal<'j, 'w> {
    /// Write every value to a table.
    Table(PackedWriter<'j, 'w>),
    /// Find the value at one index, from the mover's side.
    Score(Index, &'j mut i64),
}

pub struct Job<'j, 'w> {
    pub(crate) goal: Goal<'j, 'w>,
    pub(crate) forecast: Forecast,
    pub(crate) context: BuildContext<'j>,
    pub(crate) wording: super::Wording<'j>,
}

impl Job<'_, '_> {
    pub(crate) fn run<K: Kernel>(mut self, game: &impl Game, kernel: &K) -> Result<(), BuildError> {
        let vectors = self.context.vectors;
        let mut engine = Engine::new(game, kernel, self.forecast, self.context.lend())?;
        match self.goal {
            Goal::Table(mut writer) => {
                let stored = writer.stored();
                let pack = |portion: &Portion<'_>, values: &mut [K::Lane]| {
                    pack(vectors, portion, values, stored)
                };
                for level in (0..engine.resume(&mut writer)?).rev() {
                    engine.solve(level, Pass::Write(&pack, &mut writer))?;
                    writer.queue_level_end(&[]);
                }
                writer.finish(game)
            }
            Goal::Score(index, score) => {
                let needed = game.level_of(index.block) as usize..engine.schedule.levels();
                needed
                    .rev()
                    .try_for_each(|level| engine.solve(level, Pass::Solve))?;
                let start = engine.schedule.start(index.block);
                *score = engine.solved[start + index.slot as usize].into();
                Ok(())
            }
        }
    }
}

fn pack<T: Lane>(
    vectors: Level,
    portion: &Portion<'_>,
    values: &[T],
    stored: StoredBlocks,
) -> Packed {
    dispatch!(scalar: vectors, Packed::new(portion.blocks(), values, stored))
}

/// Turns a task's values into bytes, while they are in the cache.
pub type Pack<'p, T> = dyn Fn(&Portion<'_>, &mut [T]) -> Packed + Sync + 'p;

/// What to do with a level.
pub enum Pass<'p, 'j, 'w, T> {
    Solve,
    Write(&'p Pack<'p, T>, &'p mut PackedWriter<'j, 'w>),
    /// Solve only the values that the table leaves out. A resumed build has read back the others.
    Complete,
}

pub struct Engine<'e, K: Kernel> {
    kernel: &'e K,
    context: BuildContext<'e>,
    pub schedule: Schedule,
    pub solving: Buffer<K::Lane>,
    /// The values of the level that was solved last. The current level's moves lead to them.
    solved: Buffer<K::Lane>,
    /// Progress is `done` out of `slots`, and is reported as a share of `positions`.
    done: u64,
    slots: u64,
    positions: u64,
}

impl<'e, K: Kernel> Engine<'e, K> {
    pub fn new(
        game: &impl Game,
        kernel: &'e K,
        forecast: Forecast,
        context: BuildContext<'e>,
    ) -> Result<Self, BuildError> {
        let refused = || BuildError::AllocationFailed {
            needed: forecast.solving_memory(game),
        };
        let buffer = || Buffer::zeroed(forecast.widest_level).ok_or_else(refused);
        Ok(Engine {
            kernel,
            context,
            solving: buffer()?,
            solved: buffer()?,
            schedule: Schedule::new(game, kernel).ok_or_else(refused)?,
            done: 0,
            slots: forecast.slots,
            positions: game.positions(),
        })
    }

    pub fn solve(
        &mut self,
        level: usize,
        pass: Pass<'_, '_, '_, K::Lane>,
    ) -> Result<(), BuildError> {
        let (workers, vectors) = (self.context.workers, self.context.vectors);
        let is_completing = matches!(pass, Pass::Complete);
        let (pack, mut writer) = match pass {
            Pass::Write(pack, writer) => (Some(pack), Some(writer)),
            _ => (None, None),
        };
        let stored = writer.as_ref().map(|writer| writer.stored());
        let work = |(portion, values): (Portion<'_>, &mut [K::Lane])| {
            let task = Task {
                level: level as u64,
                runs: &portion.runs,
                next: &self.solved,
                starts: self.schedule.starts(),
                is_completing,
                stored,
                workers,
            };
            self.kernel.solve(vectors, &task, values)?;
            Ok::<_, BuildError>(pack.map(|pack| pack(&portion, values)))
        };

        let batch = self.kernel.batch(vectors);
        let mut portions = self
            .schedule
            .cut(level, batch, workers.count())
            .into_iter()
            .peekable();
        let mut unclaimed = &mut self.solving[..];
        while portions.peek().is_some() {
            let (mut wave, mut slots) = (Vec::new(), 0);
            while let Some(portion) = portions.next_if(|_| slots < WAVE_SLOTS) {
                slots += portion.slots;
                let values = unclaimed
                    .split_off_mut(..portion.slots)
                    .expect("the widest level fits");
                wave.push((portion, values));
            }
            let (packed, written) = match &mut writer {
                Some(writer) => workers.map_beside(wave, work, || writer.flush()),
                None => (workers.map(wave, work), Ok(())),
            };
            written?;
            for packed in packed {
                if let (Some(packed), Some(writer)) = (packed?, &mut writer) {
                    writer.queue(packed);
                }
            }
            if !is_completing {
                self.done += slots as u64;
            }
            self.context
                .report(Progress::of_slots(self.done, self.slots, self.positions))?;
        }
        std::mem::swap(&mut self.solving, &mut self.solved);
        Ok(())
    }
}
