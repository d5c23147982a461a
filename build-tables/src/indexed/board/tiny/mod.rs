//! Writing `tiny` boards. A task solves the bands of one part and encodes those of their boards
//! that the rules cannot tell, so the keys of a level are never all in memory.
//!
//! Each part ends at a checkpoint. A table cannot give a level's values back as fast as the kernel
//! finds them, so a resumed build solves the parts that are written again, and skips their encoding,
//! which is most of the work.

mod kernel;

use fearless_simd::Level;
use retrotab::internal::boards::{self, Finding, Sides, by_turn, examine, place};
use retrotab::internal::retrieval::{Key, mix, share};
use retrotab::tictactoe::{Rule, TicTacToe};
use rustc_hash::FxHashMap;

use crate::buffer::Buffer;
use crate::context::BuildContext;
use crate::indexed::Tiny;
use crate::output::Writer;
use crate::retrieval::Keys;
use crate::simd::bitboards::Vector;
use crate::simd::dispatch;
use crate::{BuildError, Cost, Progress};
use kernel::rim::{Rim, balanced_markings};
use kernel::{FoldedKernel, Scratch, Solved};

const PARTS_A_THREAD: usize = 2;

/// Enough keys to pay for a deep tree, and few enough for each thread to hold.
fn slots_a_part(game: &TicTacToe) -> usize {
    match game.rule() {
        Rule::Classic if game.layout().cells > 20 => 1 << 26,
        _ => 1 << 24,
    }
}

impl Tiny for TicTacToe {
    fn cost(&self, threads: usize) -> Cost {
        let images = match (self.symmetries().count(), self.symmetries().images(1)) {
            // A single row has only one image besides itself.
            (4, [_, mirrored, turned, ..]) if mirrored == turned || mirrored == 1 => 2,
            (count, _) => count as u64,
        };
        let boards = Rim::of(self).boards();
        let classes = boards.iter().sum::<u64>() / images;
        // An orbit has a slot for each symmetry, even where images are alike.
        let slots =
            |boards: u64| boards / images * self.symmetries().count() as u64 / images * 6 / 5;
        let widest = |parity| {
            boards
                .iter()
                .skip(parity)
                .step_by(2)
                .max()
                .map_or(0, |&most| slots(most))
        };
        let (stored_in_16, eighths_of_a_bit) = match self.rule() {
            // Long lines leave most boards quiet, and nearly all of those drawn.
            Rule::Classic if self.line() > 4 => (9, 1),
            Rule::Classic => (2, 4),
            Rule::Misere => (10, 12),
            _ => (16, 12),
        };
        let levels = widest(0) + widest(1);
        let in_tasks = levels.min((threads * slots_a_part(self)) as u64);
        Cost {
            positions: positions(self),
            memory: levels + classes / 128 + in_tasks * Keys::BYTES_A_KEY * stored_in_16 / 16,
            least_memory: levels / 6 * 5,
            least_disk: 0,
            disk: 400 + classes * stored_in_16 / 16 * eighths_of_a_bit / 64,
        }
    }

    fn write(
        &self,
        writer: &mut Writer<'_>,
        mut context: BuildContext<'_>,
    ) -> Result<(), BuildError> {
        let (rim, workers, vectors) = (Rim::of(self), context.workers, context.vectors);
        let kernel = FoldedKernel::new(self, &rim);
        let plan = |level| Plan::new(rim.bands(level, workers), &kernel, slots_a_part(self));
        let plans: Vec<_> = (0..rim.levels()).rev().map(plan).collect();
        let buffer = |parity| {
            let widest = plans
                .iter()
                .skip(parity)
                .step_by(2)
                .map(|plan| plan.slots)
                .max();
            Buffer::zeroed(widest.unwrap_or(0) as u64).ok_or_else(|| BuildError::AllocationFailed {
                needed: self.cost(workers.count()).memory,
            })
        };
        let (mut solving, mut solved) = (buffer(0)?, buffer(1)?);

        let (start, mut offsets) = (writer.offset(), vec![0]);
        while writer.replay()?.is_some() {
            offsets.push(writer.offset() - start);
        }
        let (written, slots) = (
            offsets.len() - 1,
            plans.iter().map(|plan| plan.slots as u64).sum(),
        );
        let (mut starts, mut levels, mut parts, mut done) =
            (FxHashMap::default(), Vec::new(), 0, 0);
        for plan in &plans {
            let next = Solved {
                values: &solved,
                starts,
            };
            let mut unclaimed = &mut solving[..];
            let tasks = plan
                .parts(&kernel)
                .zip(parts..)
                .map(|((bands, slots), number)| BandGroup {
                    bands,
                    values: unclaimed
                        .split_off_mut(..slots)
                        .expect("the widest level fits"),
                    among: plan.parts,
                    is_written: number < written,
                });
            let work =
                |part: BandGroup<'_>| (part.values.len(), part.work(self, &kernel, vectors, &next));
            workers.stream(tasks, PARTS_A_THREAD, work, |(len, bytes)| {
                if let Some(bytes) = bytes {
                    writer.append(&bytes)?;
                    writer.checkpoint(&[])?;
                    offsets.push(writer.offset() - start);
                }
                done += len as u64;
                context.report(Progress::of_slots(done, slots, positions(self)))
            })?;
            levels.push([parts as u32, plan.parts]);
            parts += plan.parts as usize;
            starts = plan.starts(&kernel);
            std::mem::swap(&mut solving, &mut solved);
        }
        writer.end_section(boards::VALUES);
        writer.append(
            &offsets
                .into_iter()
                .flat_map(u64::to_le_bytes)
                .collect::<Vec<_>>(),
        )?;
        writer.end_section(boards::PARTS);
        let numbers = [rim.cells]
            .into_iter()
            .chain(levels.into_iter().rev().flatten());
        writer.append(&numbers.flat_map(u32::to_le_bytes).collect::<Vec<_>>())?;
        writer.end_section(boards::LEVELS);
        writer.finish_sections(positions(self))
    }
}

/// The boards with balanced counts, for either starter.
fn positions(game: &TicTacToe) -> u64 {
    2 * balanced_markings(game.layout().cells, 0)
}

/// The bands of a level.
struct Plan {
    bands: Vec<Sides>,
    slots: usize,
    parts: u32,
}

impl Plan {
    fn new(bands: Vec<Sides>, kernel: &FoldedKernel, slots_a_part: usize) -> Plan {
        let slots: usize = bands.iter().map(|&rim| kernel.band_len(rim)).sum();
        let parts = slots.div_ceil(slots_a_part) as u32;
        Plan {
            bands,
            slots,
            parts,
        }
    }

    /// The bands of each part, and their slots.
    fn parts(&self, kernel: &FoldedKernel) -> impl Iterator<Item = (&[Sides], usize)> {
        let mut rest = &self.bands[..];
        (0..self.parts).map(move |nth| {
            let bands;
            (bands, rest) =
                rest.split_at(rest.partition_point(|&rim| share(place(rim), self.parts).0 == nth));
            (bands, bands.iter().map(|&rim| kernel.band_len(rim)).sum())
        })
    }

    fn starts(&self, kernel: &FoldedKernel) -> FxHashMap<Sides, usize> {
        let mut end = 0;
        let start = |&rim| {
            let start = end;
            end += kernel.band_len(rim);
            (rim, start)
        };
        self.bands.iter().map(start).collect()
    }
}

struct BandGroup<'p> {
    bands: &'p [Sides],
    values: &'p mut [i8],
    /// The parts in its level.
    among: u32,
    is_written: bool,
}

impl BandGroup<'_> {
    /// Solves the part, and returns its bytes unless they are written.
    fn work(
        mut self,
        game: &TicTacToe,
        kernel: &FoldedKernel,
        vectors: Level,
        next: &Solved<'_>,
    ) -> Option<Vec<u8>> {
        let (mut keys, mut scratch, mut found) = (Keys::default(), Scratch::default(), Vec::new());
        for &rim in self.bands {
            let values = self
                .values
                .split_off_mut(..kernel.band_len(rim))
                .expect("the part's own values");
            kernel.solve(vectors, rim, next, values, &mut scratch);
            if self.is_written {
                continue;
            }
            kernel.list(rim, values, &mut scratch);
            let place = share(place(rim), self.among).1;
            dispatch!(vectors, simd => for &(board, score) in &scratch.boards {
                if let Finding::Stored(stored) = examine(Vector::new(simd), game, by_turn(board)) {
                    let (hash, features) = (mix(board), stored.features);
                    found.push((Key { hash, place, features }, stored.symbol(score.into())));
                }
            });
            // In a loop of their own, the keys wait for the cache together.
            for (key, symbol) in found.drain(..) {
                keys.push(key, symbol);
            }
        }
        (!self.is_written).then(|| keys.encode(vectors).expect("no two boards share a hash"))
    }
}
