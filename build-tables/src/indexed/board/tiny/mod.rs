//! Writes the `tiny` encoding of a board. A task solves the bands of one part of a level, and
//! encodes the boards whose values do not follow directly from the rules. So the keys of a whole
//! level are never in memory at once.
//!
//! Each part ends at a checkpoint. Solving a level is quicker than reading it back from the table,
//! so a resumed build solves the written parts again. It skips their encoding, which is most of the
//! work.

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

/// A part needs enough keys to pay for a deep decision tree, and few enough that each thread can
/// hold one part.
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
        let stored_in_16 = match self.rule() {
            // Long lines leave most boards quiet.
            Rule::Classic if self.line() > 4 => 9,
            Rule::Classic => 2,
            Rule::Misere => 10,
            _ => 16,
        };
        let levels = widest(0) + widest(1);
        let in_tasks = levels.min((threads * slots_a_part(self)) as u64);
        Cost {
            positions: positions(self),
            memory: levels + classes / 128 + in_tasks * Keys::BYTES_A_KEY * stored_in_16 / 16,
            least_memory: levels / 6 * 5,
            least_disk: 0,
            disk: 400 + (classes as f64 * bytes_a_class(self)) as u64,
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
                .map(|((bands, slots), number)| PartTask {
                    bands,
                    values: unclaimed
                        .split_off_mut(..slots)
                        .expect("the widest level fits"),
                    parts_in_level: plan.parts,
                    is_written: number < written,
                });
            let work =
                |part: PartTask<'_>| (part.values.len(), part.work(self, &kernel, vectors, &next));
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

/// The likely bytes in the file for each symmetry class of boards. The constants are fitted to tables
/// of 15 to 25 cells. The rarer lines are, the more boards are draws, which take almost no room.
fn bytes_a_class(game: &TicTacToe) -> f64 {
    // A random board has this many lines on average, and so has none with odds of e^-lines.
    let length = game.line() as f64;
    let lines = 2.0 * game.line_cells().count() as f64 / 3_f64.powf(length);
    match game.rule() {
        Rule::Classic => {
            // A board with a threat is not stored either.
            let threats = lines * (length + 1.0);
            let bytes = 0.007 * threats.powf(if threats < 1.0 { 8.0 } else { 2.7 });
            (-threats).exp() * bytes.min(0.45)
        }
        Rule::Misere => (-lines).exp() * (0.42 * lines * lines).min(0.45),
        // Where each mark is a line, the count of marks tells the value.
        _ if game.line() == 1 => 0.0,
        _ => (0.4 * lines * lines).min(0.3),
    }
}

/// Counts the boards whose marks are balanced, whichever side started.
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

struct PartTask<'p> {
    bands: &'p [Sides],
    values: &'p mut [i8],
    /// The number of parts in its level.
    parts_in_level: u32,
    is_written: bool,
}

impl PartTask<'_> {
    /// Solves the part. Returns its bytes, unless an earlier build has written them.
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
            let place = share(place(rim), self.parts_in_level).1;
            dispatch!(vectors, simd => for &(board, score) in &scratch.boards {
                if let Finding::Stored(stored) = examine(Vector::new(simd), game, by_turn(board)) {
                    let (hash, features) = (mix(board), stored.features);
                    found.push((Key { hash, place, features }, stored.symbol(score.into())));
                }
            });
            // The keys are inserted in a loop of their own so that their cache misses overlap.
            for (key, symbol) in found.drain(..) {
                keys.push(key, symbol);
            }
        }
        (!self.is_written).then(|| keys.encode(vectors).expect("no two boards share a hash"))
    }
}
