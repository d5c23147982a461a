//! The staircase kernel.
//!
//! A profile is an *outline*: a one for each row, as far above its starting bit as the row is
//! long. A move shifts a one up into a free bit, and its place and the count of ones below it say
//! which cell was taken. The outline is cut into a high part, which names its band, and a low
//! part, whose rank is its slot. A group is one band. On 3×3, cut in the middle:
//!
//! ```text
//!                   high low   profile
//! position           010 101   2,1,0
//! a high move        100 101   3,1,0    in the next level, at the same slot
//! a move across      011 001   2,2,0    in the next level
//! a low move         010 110   2,1,1    in this band
//! ```
//!
//! A high move keeps the low part, and scores the same throughout the band. So it serves a whole
//! block at once: subtract a block of the next level from the score, and keep the greater.
//!
//! A move across needs the top low bit. The low parts that have it rank last, and without it they
//! rank first, in the same order, among those with a one fewer. So it is one more such pass, from
//! the tail of a block to the head of another. `leave_band` makes both kinds.
//!
//! A low move jumps about within the band, which suits no vector, but the jump and its score are
//! the same in every band with as many low ones. So `stay_in_band` turns such bands on their
//! side, with a lane for each, and one list of [`LowMoves`] serves them all.
//!
//! For a `tiny` table the kernel also *names* each position's best move. Each score is shifted up,
//! and the move's precedence goes into the bits below it. The greatest worth then carries the first
//! of the best moves in its low bits. Those bits must be cleared before the level is used to solve
//! another.

mod forecast;
mod low_moves;
mod scratch_pool;
mod stops;

use std::sync::OnceLock;

use fearless_simd::{Level, Simd, SimdBase, SimdInt};
use retrotab::Side;
use retrotab::internal::staircase::{Band, Layout, block, choose_in_parity, movable};
use retrotab::internal::{places, prefetch};
use retrotab::staircase::Staircase;

use crate::BuildError;
use crate::indexed::kernel::{Kernel, Run, Task};
use crate::simd::transpose::{Blocks, gather, scatter};
use crate::simd::vector::{BlockMove, CACHE_LINE, best_of, improve, lanes};
use crate::simd::{Lane, dispatch};
pub use forecast::{forecast, lane_bytes};
use low_moves::{LowMoves, Pass};
use scratch_pool::ScratchPool;
pub use stops::{ByShape, Stops};

/// The low bits of a value that name its move.
pub const MOVE_BITS: u32 = 5;
pub const SIDES: [Side; 2] = [Side::Max, Side::Min];

/// The bits of a value that do not name its move.
#[inline(always)]
pub fn value_bits<T: Lane>() -> T {
    T::narrow(-1 << MOVE_BITS)
}

/// The number of bands in a batch. Narrow vectors take two sheets at once, so that each edge is
/// read once for both.
#[inline(always)]
fn batch_len<S: Simd, T: Lane>(simd: S) -> usize {
    lanes::<S, T>(simd) * if is_narrow::<T::Vector<S>>() { 2 } else { 1 }
}

#[inline(always)]
const fn is_narrow<V>() -> bool {
    size_of::<V>() < CACHE_LINE
}

pub struct StaircaseKernel<T> {
    layout: Layout,
    levels: u64,
    /// The high part of each band. It is listed only once the levels are known to fit in memory,
    /// and is empty if the layout can compute a high part without a search.
    highs: OnceLock<Vec<u64>>,
    scores: Scores<T>,
    /// Indexed by the number of ones in the low part.
    low_moves: Vec<OnceLock<LowMoves<T>>>,
    /// Present only if the kernel names moves.
    stops: Option<Stops>,
    scratch_pool: ScratchPool,
}

/// What each side scores by moving a one. It is indexed by the number of ones below it, and then by
/// its place.
struct Scores<T>(Vec<[[T; 2]; 64]>);

impl<T: Lane> Scores<T> {
    fn new(game: &Staircase<'_>, names_moves: bool) -> Self {
        let layout = game.layout();
        let mut scores = vec![[[T::default(); 2]; 64]; layout.ones as usize];
        for below in 0..layout.ones {
            for place in below..below + layout.bits - layout.ones {
                let score = |side| {
                    let score = game.score(side, layout.cell(place, below));
                    match (score.expect("within the grid"), names_moves) {
                        (score, true) => score << MOVE_BITS | i64::from(layout.precedence(below)),
                        (score, false) => score,
                    }
                };
                scores[below as usize][place as usize] = SIDES.map(score).map(T::narrow);
            }
        }
        Scores(scores)
    }

    /// The scores of moving the one at `place` of a pattern that has `lower_ones` more under it.
    #[inline(always)]
    fn of(&self, pattern: u64, place: u32, lower_ones: u32) -> [T; 2] {
        let below = lower_ones + (pattern & ((1 << place) - 1)).count_ones();
        self.0[below as usize][place as usize]
    }
}

impl<T: Lane> Kernel for StaircaseKernel<T> {
    type Lane = T;
    const GROUP: u64 = 2;

    fn level_and_class(&self, group: u64) -> Option<(u64, u64)> {
        // The width and the ones fix the parity of the high part, and so the lengths of both
        // blocks.
        let Band { high, width, ones } = self.find_band(group)?;
        Some((self.layout.level(high), (64 * width + ones).into()))
    }

    fn batch(&self, vectors: Level) -> Option<usize> {
        Some(dispatch!(vectors, simd => batch_len::<_, T>(simd)))
    }

    fn solve(
        &self,
        vectors: Level,
        task: &Task<'_, T>,
        values: &mut [T],
    ) -> Result<(), BuildError> {
        dispatch!(vectors, simd => self.solve_task(simd, task, values));
        Ok(())
    }
}

impl<T: Lane> StaircaseKernel<T> {
    pub fn new(game: &Staircase<'_>) -> Self {
        Self::with_stops(game, None)
    }

    pub fn naming_moves(game: &Staircase<'_>) -> Self {
        Self::with_stops(game, Some(Stops::new(game.layout())))
    }

    fn with_stops(game: &Staircase<'_>, stops: Option<Stops>) -> Self {
        let layout = game.layout();
        StaircaseKernel {
            layout,
            levels: layout.levels(),
            highs: OnceLock::new(),
            scores: Scores::new(game, stops.is_some()),
            low_moves: (0..=layout.ones).map(|_| OnceLock::new()).collect(),
            stops,
            scratch_pool: ScratchPool::default(),
        }
    }

    #[inline(always)]
    fn solve_task<S: Simd>(&self, simd: S, task: &Task<'_, T>, mut values: &mut [T]) {
        let mut moves = Default::default();
        let mut columns = (self.scratch_pool).take::<(Vec<T::Vector<S>>, Vec<T::Short<S>>)>();
        for run in task.runs {
            for groups in run.groups.chunks(batch_len::<S, T>(simd)) {
                let batch = Run { groups, ..*run };
                let values = values
                    .split_off_mut(..batch.slots())
                    .expect("the task's own values");
                let stops = self.stops.as_ref().filter(|_| task.is_completing);
                let before = stops.map(|stops| (stops, values.to_vec()));
                self.prefetch_entries(task, groups);
                for (&number, values) in groups.iter().zip(values.chunks_exact_mut(run.group_len()))
                {
                    let (max, min) = values.split_at_mut(run.block_lens[0]);
                    self.leave_band(simd, task, self.band(number), [max, min], &mut moves);
                }
                if let Some((stops, before)) = &before {
                    self.put_back(stops, batch, before, values);
                }
                // On a thin grid few bands are alike, and short vectors keep their sheet in the cache.
                let has_shorter = const { T::Short::<S>::LEN < T::Vector::<S>::LEN };
                if has_shorter && 2 * groups.len() <= lanes::<S, T>(simd) {
                    self.stay_in_band(simd, task, batch, values, &mut columns.1);
                } else {
                    self.stay_in_band(simd, task, batch, values, &mut columns.0);
                }
                if stops.is_some() {
                    values
                        .iter_mut()
                        .for_each(|value| *value &= value_bits::<T>());
                }
            }
        }
        self.scratch_pool.keep(columns);
    }

    /// Restores the values of a batch's stops, which a resumed build has read from the file.
    #[inline(never)]
    fn put_back(&self, stops: &Stops, batch: Run<'_>, before: &[T], values: &mut [T]) {
        let places = stops.places(self.band(batch.groups[0]));
        for start in (0..values.len()).step_by(batch.group_len()) {
            places
                .clone()
                .for_each(|place| values[start + place] = before[start + place]);
        }
    }

    /// Whether the table stores the value of each of a band's first so many columns.
    #[inline(never)]
    fn stored_columns(&self, band: Band, count: usize) -> Vec<bool> {
        let Some(stops) = &self.stops else {
            let first_parity = self.layout.low_parity(band, Side::Max) as usize;
            return (0..count)
                .map(|column| column % 2 == first_parity)
                .collect();
        };
        let mut is_stored = vec![false; count];
        for &column in stops.columns(band) {
            is_stored[column as usize] = true;
        }
        is_stored
    }

    #[inline(always)]
    fn band(&self, number: u64) -> Band {
        self.find_band(number).expect("only bands are scheduled")
    }

    #[inline(always)]
    fn find_band(&self, number: u64) -> Option<Band> {
        match self.highs().get(number as usize) {
            Some(&high) => self.layout.band_of(high),
            None => self.layout.band(number),
        }
    }

    #[inline(always)]
    fn highs(&self) -> &[u64] {
        (self.highs).get_or_init(|| self.layout.searched_highs().collect())
    }

    /// The place of each high move of a band, and the number of the band that it leads to.
    #[inline(always)]
    fn high_moves(&self, Band { high, .. }: Band) -> impl Iterator<Item = (u32, u64)> {
        let next = move |place: u32| (place, self.layout.band_number(high + (1 << place)));
        places(movable(high, self.layout.bits)).map(next)
    }

    /// Prefetches the entries that a batch will read, which lie far apart in memory.
    #[inline(always)]
    fn prefetch_entries(&self, task: &Task<'_, T>, numbers: &[u64]) {
        for &number in numbers {
            prefetch(self.highs(), number * size_of::<u64>() as u64);
        }
        for &number in numbers {
            for (_, next) in self.high_moves(self.band(number)) {
                prefetch(
                    task.starts,
                    block(next, Side::Max) * size_of::<usize>() as u64,
                );
            }
        }
    }

    /// Sets each slot of a band to its best move into the next level.
    #[inline(always)]
    fn leave_band<'t, S: Simd>(
        &self,
        simd: S,
        task: &Task<'t, T>,
        band: Band,
        blocks: [&mut [T]; 2],
        moves: &mut [Vec<BlockMove<'t, T>>; 2],
    ) {
        let Band { high, width, ones } = band;
        moves.iter_mut().for_each(Vec::clear);
        for (place, next) in self.high_moves(band) {
            let scores = self.scores.of(high, place, ones);
            for (side, mover) in SIDES.into_iter().enumerate() {
                moves[side].push((
                    scores[side],
                    task.next_block(block(next, !mover), blocks[side].len()),
                ));
            }
        }
        let can_cross = ones > 0 && width < self.layout.bits && high >> width & 1 == 0;
        for (mover, values) in SIDES.into_iter().zip(blocks) {
            if self.stops.is_none() && !task.is_wanted(block(0, mover)) {
                continue;
            }
            best_of::<S, T, false>(simd, values, &moves[mover as usize]);
            if can_cross {
                // The slots whose top low bit is set come last.
                let top_clear =
                    choose_in_parity(width - 1, ones, self.layout.low_parity(band, mover));
                let tail = &mut values[top_clear as usize..];
                let next = block(self.layout.band_number(high | 1 << width), !mover);
                let score = self.scores.of(0, width - 1, ones - 1)[mover as usize];
                improve(tail, (score, task.next_block(next, tail.len())));
            } else if let (true, Some(last)) = (self.ends_here(task, mover), values.last_mut()) {
                *last = T::default();
            }
        }
    }

    /// Whether the last slot of the mover's block is the full grid, which has no move and is worth 0.
    #[inline(always)]
    fn ends_here(&self, task: &Task<'_, T>, mover: Side) -> bool {
        task.level + 1 == self.levels && self.layout.cells() % 2 == mover as u32
    }

    /// Adds the moves within the low part, for a batch of like bands at once.
    #[inline(always)]
    fn stay_in_band<S: Simd, V: SimdInt<S, Element = T>>(
        &self,
        simd: S,
        task: &Task<'_, T>,
        batch: Run<'_>,
        values: &mut [T],
        columns: &mut Vec<V>,
    ) {
        let (band, band_len) = (self.band(batch.groups[0]), batch.group_len());
        if band_len == 1 {
            return;
        }
        let (lanes, bands) = (V::LEN, batch.groups.len());
        let sheet_len = 2 * batch.block_lens[0].max(batch.block_lens[1]);
        let len = bands.div_ceil(lanes) * sheet_len;
        if columns.len() < len {
            columns.resize(len, V::splat(simd, T::default()));
        }
        let parity = |mover| self.layout.low_parity(band, mover) as usize;
        // The blocks of one mover in one sheet, and their first column.
        let halves = (0..2 * bands.div_ceil(lanes)).map(|half| {
            let (sheet, mover) = (half / 2, half % 2);
            let first = sheet * lanes * band_len + mover * batch.block_lens[0];
            let blocks = Blocks {
                count: lanes.min(bands - sheet * lanes),
                len: batch.block_lens[mover],
                start: move |lane| first + lane * band_len,
            };
            (blocks, sheet * sheet_len + parity(SIDES[mover]))
        });
        for (blocks, column) in halves.clone() {
            gather::<S, _, 2>(simd, values, blocks, &mut columns[column..]);
        }
        let low_moves = self.low_moves[band.ones as usize]
            .get_or_init(|| LowMoves::new(&self.layout, &self.scores, band.ones));
        let is_known = task
            .is_completing
            .then(|| self.stored_columns(band, sheet_len));
        let pass = Pass {
            width: band.width,
            first_parity: parity(Side::Max),
            value_bits: self.stops.as_ref().map(|_| value_bits()),
            is_known: is_known.as_deref(),
        };
        let (first, second) = columns.split_at_mut(sheet_len);
        match is_narrow::<V>() && bands > lanes {
            true => low_moves.apply(simd, [first, second], pass),
            false => low_moves.apply(simd, [first], pass),
        }
        for (blocks, column) in halves {
            scatter::<S, _, 2>(&columns[column..], blocks, values);
        }
    }
}
