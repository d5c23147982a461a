//! The one driver: it walks the levels from last to first, whatever the game.
//!
//! A level is cut into *tasks*, which threads solve and pack independently. Tasks go out in
//! *waves*, and one wave is written while the next is solved.

mod resume;
mod schedule;

use fearless_simd::Level;
use retrotab::internal::block::Stored;
use retrotab::{Game, Index};

use crate::buffer::Buffer;
use crate::cost::{Forecast, WAVE_SLOTS};
use crate::crew::Crew;
use crate::encoding::packed::{Packed, PackedWriter};
use crate::kernel::{Kernel, Lane, Task, dispatch};
use crate::workers::Workers;
use crate::{BuildError, Progress};
use schedule::{Portion, Schedule};

pub enum Goal<'j, 'w> {
    /// Every value, written out.
    Table(PackedWriter<'j, 'w>),
    /// One value, from the mover's side.
    Score(Index, &'j mut i64),
}

pub struct Job<'j, 'w> {
    pub(crate) goal: Goal<'j, 'w>,
    pub(crate) forecast: Forecast,
    pub(crate) crew: Crew<'j>,
}

impl Job<'_, '_> {
    pub(crate) fn run<K: Kernel>(mut self, game: &impl Game, kernel: &K) -> Result<(), BuildError> {
        let refused = || BuildError::AllocationFailed {
            needed: self.forecast.solving_memory(game),
        };
        let buffer = || Buffer::zeroed(self.forecast.widest_level).ok_or_else(refused);
        let (solving, solved) = (buffer()?, buffer()?);
        let schedule = Schedule::new(game, kernel).ok_or_else(refused)?;
        let (slots, positions) = (self.forecast.slots, game.positions());
        let (workers, vectors) = (self.crew.workers, self.crew.vectors);
        let mut report = |done| self.crew.report(Progress::of_slots(done, slots, positions));
        let mut engine = Engine {
            kernel,
            schedule: &schedule,
            workers,
            vectors,
            solving,
            solved,
            done: 0,
            report: &mut report,
        };
        match self.goal {
            Goal::Table(mut writer) => {
                let unsolved = engine.resume(&mut writer)?;
                (0..unsolved)
                    .rev()
                    .try_for_each(|level| engine.solve(level, Pass::Write(&mut writer)))?;
                writer.finish(game)
            }
            Goal::Score(index, score) => {
                let needed = game.level_of(index.block) as usize..schedule.levels();
                needed
                    .rev()
                    .try_for_each(|level| engine.solve(level, Pass::Solve))?;
                *score = engine.solved[schedule.start(index.block) + index.slot as usize].into();
                Ok(())
            }
        }
    }
}

/// What to do with a level.
enum Pass<'p, 'j, 'w> {
    Solve,
    Write(&'p mut PackedWriter<'j, 'w>),
    /// Its even blocks are in place: solve the odd ones.
    Complete,
}

struct Engine<'e, K: Kernel> {
    kernel: &'e K,
    schedule: &'e Schedule,
    workers: &'e Workers,
    vectors: Level,
    solving: Buffer<K::Lane>,
    /// The level solved last, which the next one's moves lead to.
    solved: Buffer<K::Lane>,
    done: u64,
    report: &'e mut dyn FnMut(u64) -> Result<(), BuildError>,
}

impl<K: Kernel> Engine<'_, K> {
    fn solve(&mut self, level: usize, pass: Pass<'_, '_, '_>) -> Result<(), BuildError> {
        let odd_only = matches!(pass, Pass::Complete);
        let mut writer = match pass {
            Pass::Write(writer) => Some(writer),
            _ => None,
        };
        let stored = writer.as_ref().map(|writer| writer.stored());
        let work = |(portion, values): (Portion<'_>, &mut [K::Lane])| {
            let task = Task {
                level: level as u64,
                runs: &portion.runs,
                next: &self.solved,
                starts: self.schedule.starts(),
                odd_only,
                stored,
                workers: self.workers,
            };
            self.kernel.solve(self.vectors, &task, values)?;
            Ok::<_, BuildError>(stored.map(|stored| pack(self.vectors, &portion, values, stored)))
        };

        let batch = self.kernel.batch(self.vectors);
        let mut portions = self
            .schedule
            .cut(level, batch, self.workers.count())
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
            let write = || writer.as_deref_mut().map_or(Ok(()), PackedWriter::flush);
            let (packed, written) = self.workers.map_beside(wave, work, write);
            written?;
            for packed in packed {
                if let (Some(packed), Some(writer)) = (packed?, &mut writer) {
                    writer.queue(packed);
                }
            }
            if !odd_only {
                self.done += slots as u64;
            }
            (self.report)(self.done)?;
        }
        if let Some(writer) = writer {
            writer.queue_level_end();
        }
        std::mem::swap(&mut self.solving, &mut self.solved);
        Ok(())
    }
}

fn pack<T: Lane>(vectors: Level, portion: &Portion<'_>, values: &[T], stored: Stored) -> Packed {
    dispatch!(vectors, _ => Packed::new(portion.blocks(), values, stored))
}
