//! The one driver: it walks the levels from last to first, whatever the game.
//!
//! A level is cut into *tasks*, which threads solve and pack independently. Tasks go out in
//! *waves*, and one wave is written while the next is solved.

mod buffer;
mod resume;
mod schedule;

use fearless_simd::Level;
use retrotab::{Encoding, Game, Index};

use crate::cost::Forecast;
use crate::kernel::{Kernel, Lane, Task, dispatch};
use crate::output::{Packed, Writer};
use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Progress};
use buffer::Buffer;
use schedule::{Portion, Schedule};

/// The slots in a wave: enough to hide its start and end, few enough to hold packed in memory.
pub const WAVE_SLOTS: usize = 1 << 22;

pub enum Goal<'j, 'w> {
    /// Every value, written out.
    Table(&'j mut Writer<'w>),
    /// One value, from the mover's side.
    Score(Index, &'j mut i64),
}

pub struct Job<'j, 'w> {
    pub(crate) goal: Goal<'j, 'w>,
    pub(crate) forecast: Forecast,
    pub(crate) workers: &'j Workers,
    pub(crate) vectors: Level,
    pub(crate) watcher: &'j mut Watcher<'j>,
}

impl Job<'_, '_> {
    pub(crate) fn run<K: Kernel>(self, game: &impl Game, kernel: &K) -> Result<(), BuildError> {
        let refused = || BuildError::AllocationFailed {
            needed: self.forecast.solving_memory(game),
        };
        let buffer = || Buffer::zeroed(self.forecast.widest_level).ok_or_else(refused);
        let (solving, solved) = (buffer()?, buffer()?);
        let schedule = Schedule::new(game, kernel).ok_or_else(refused)?;
        let (slots, positions) = (self.forecast.slots, game.positions());
        let mut report = |done| match (self.watcher)(Progress::of_slots(done, slots, positions)) {
            std::ops::ControlFlow::Continue(()) => Ok(()),
            std::ops::ControlFlow::Break(()) => Err(BuildError::Stopped),
        };
        let mut engine = Engine {
            kernel,
            schedule: &schedule,
            workers: self.workers,
            vectors: self.vectors,
            solving,
            solved,
            done: 0,
            report: &mut report,
        };
        match self.goal {
            Goal::Table(writer) => {
                let unsolved = engine.resume(writer)?;
                (0..unsolved)
                    .rev()
                    .try_for_each(|level| engine.solve(level, Pass::Write(writer)))?;
                writer.flush()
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
enum Pass<'p, 'w> {
    Solve,
    Write(&'p mut Writer<'w>),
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
    fn solve(&mut self, level: usize, pass: Pass<'_, '_>) -> Result<(), BuildError> {
        let odd_only = matches!(pass, Pass::Complete);
        let mut writer = match pass {
            Pass::Write(writer) => Some(writer),
            _ => None,
        };
        let encoding = writer.as_ref().map(|writer| writer.encoding());
        let work = |(portion, values): (Portion<'_>, &mut [K::Lane])| {
            let task = Task {
                level: level as u64,
                runs: &portion.runs,
                next: &self.solved,
                starts: self.schedule.starts(),
                odd_only,
                encoding,
                workers: self.workers,
            };
            self.kernel.solve(self.vectors, &task, values)?;
            Ok::<_, BuildError>(
                encoding.map(|encoding| pack(self.vectors, &portion, values, encoding)),
            )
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
            let write = || writer.as_deref_mut().map_or(Ok(()), Writer::flush);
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

fn pack<T: Lane>(
    vectors: Level,
    portion: &Portion<'_>,
    values: &[T],
    encoding: Encoding,
) -> Packed {
    dispatch!(vectors, _ => Packed::new(portion.blocks(), values, encoding))
}
