//! Encodes a task's solved bands.
//!
//! The rank of a best move is the number of moves that have a greater weight. Moves in the high
//! part are called *far*, and each has one weight throughout a block. The others are called *near*.
//! Their weights depend on only a few bits of the high part, so they are listed once for all the
//! bands that share those bits. Both kinds are compared with the best move for 64 slots at a time.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{Level, Select, Simd, SimdBase, SimdMask, i8x64};
use retrotab::Side;
use retrotab::internal::block::Entry;
use retrotab::internal::low_ones;
use retrotab::internal::staircase::{Band, Layout, parity, patterns};
use retrotab::internal::tiny_staircase::ranks::{HALF, HEAD_LEN, Head};
use retrotab::internal::tiny_staircase::weights::{Choice, choices, kind};

use super::answers::{LANES, Queue};
use crate::indexed::engine::Portion;
use crate::indexed::packed::Packed;
use crate::indexed::staircase::kernel::{ByShape, MOVE_BITS, SIDES, Stops, value_bits};
use crate::simd::{Lane, dispatch};

/// The weight of a one that cannot move.
const NO_MOVE: i8 = i8::MIN;
/// The lowest bit of the high part may be a near move, and the two over it decide its kind.
const NEAR_BITS: u32 = 3;

pub struct Coder<'c> {
    layout: Layout,
    weights: &'c [i8],
    stops: Stops,
    vectors: Level,
    near: ByShape<Near>,
    /// The bytes that the `small` encoding would take for the values so far.
    pub bytes_as_small: AtomicU64,
}

/// The weights of the near moves, indexed by the near bits, the parity and the mover. Each list
/// has, for every 64 slots, a row of weights for each one that might move.
type Near = [[[OnceLock<Vec<[i8; LANES]>>; 2]; 2]; 1 << NEAR_BITS];

/// One block of the band in hand.
#[derive(Default)]
struct Block<'c> {
    len: usize,
    /// Each slot's best move, as the number of ones below the one that moves.
    best: Vec<i8>,
    near: &'c [[i8; LANES]],
    /// The ones below each far move, and its weight.
    far: Vec<(i8, i8)>,
}

impl<'c> Coder<'c> {
    pub fn new(layout: Layout, weights: &'c [i8], vectors: Level) -> Self {
        Coder {
            layout,
            weights,
            stops: Stops::new(layout),
            vectors,
            near: ByShape::new(&layout),
            bytes_as_small: AtomicU64::new(0),
        }
    }

    /// Takes the moves out of a task's values, and codes its bands.
    pub fn pack<T: Lane>(&self, portion: &Portion<'_>, mut values: &mut [T]) -> Packed {
        let (mut packed, mut queue, mut as_small) = (Packed::default(), Queue::new(), 0);
        let (mut blocks, mut stop_values) = (<[Block<'_>; 2]>::default(), Vec::new());
        for run in &portion.runs {
            let band = |number| self.layout.band(number).expect("only bands are scheduled");
            let stops = self.stops.places(band(run.groups[0]));
            for &number in run.groups {
                let values = values.split_off_mut(..run.group_len());
                let values = values.expect("the task's own values");
                let (first, second) = values.split_at_mut(run.block_lens[0]);
                let spread = self.take_moves(first, &mut blocks[0]);
                as_small += spread.packed_len(first.len() as u64);
                self.take_moves(second, &mut blocks[1]);
                self.write_ranks(band(number), &mut blocks, &mut queue, &mut packed.bytes);

                stop_values.clear();
                stop_values.extend(stops.clone().map(|place| values[place].into() >> MOVE_BITS));
                packed.push(number, &stop_values);
            }
        }
        self.bytes_as_small.fetch_add(as_small, Relaxed);
        packed
    }

    /// Moves the low bits of each value to `block`, and returns the entry that spans what is left.
    fn take_moves<T: Lane>(&self, values: &mut [T], block: &mut Block<'_>) -> Entry {
        block.len = values.len();
        let padded_len = block.best.len().max(block.len.next_multiple_of(LANES));
        block.best.resize(padded_len, 0);
        let Some(&first) = values.first() else {
            return Entry::default();
        };
        let layout = self.layout;
        let (least, most) = dispatch!(scalar: self.vectors, {
            let (mut least, mut most) = (first, first);
            for (value, best) in values.iter_mut().zip(&mut block.best) {
                (least, most) = (least.min(*value), most.max(*value));
                *best = layout.precedence((*value & !value_bits::<T>()).into() as u32) as i8;
                *value &= value_bits::<T>();
            }
            (least, most)
        });
        Entry::spanning(least.into() >> MOVE_BITS, most.into() >> MOVE_BITS)
    }

    /// Writes the answers of each group, and then their heads.
    fn write_ranks<'s>(
        &'s self,
        band: Band,
        blocks: &mut [Block<'s>; 2],
        queue: &mut Queue,
        out: &mut Vec<u8>,
    ) {
        let (layout, outline) = (&self.layout, band.high | low_ones(band.ones));
        for (block, mover) in blocks.iter_mut().zip(SIDES) {
            block.near = self.near(band, mover);
            let far = choices(layout, outline).filter(|choice| choice.place > band.width);
            let weighed =
                |choice: Choice| (choice.below as i8, self.weight(outline, mover, choice));
            block.far.clear();
            block.far.extend(far.map(weighed));
        }
        let mut groups = Vec::new();
        dispatch!(self.vectors, simd => {
            for start in (0..blocks[0].len.max(blocks[1].len)).step_by(HALF) {
                for (block, ranks) in blocks.iter().zip(queue.ranks()) {
                    block.rank(simd, band.ones as usize + 1, start, ranks);
                }
                groups.push((out.len(), queue.write(simd, out)));
            }
        });
        let end = out.len() + groups.len() * HEAD_LEN;
        for (start, stored) in groups.into_iter().rev() {
            let back = u32::try_from(end - start).expect("a band is far shorter");
            out.extend(Head { stored, back }.encode());
        }
    }

    fn weight(&self, outline: u64, mover: Side, choice: Choice) -> i8 {
        self.weights[kind(&self.layout, outline, mover, choice)]
    }

    fn near(&self, band: Band, mover: Side) -> &[[i8; LANES]] {
        let (layout, rows) = (&self.layout, band.ones as usize + 1);
        let near_bits = band.high.unbounded_shr(band.width) & low_ones(NEAR_BITS);
        let low_parity = layout.low_parity(band, mover);
        let near =
            &self.near.get_or_init(band, Near::default)[near_bits as usize][low_parity as usize];
        near[mover as usize].get_or_init(|| {
            let len = layout.block_len(band, mover) as usize;
            let mut near = vec![[NO_MOVE; LANES]; len.div_ceil(LANES) * rows];
            let lows = patterns(band.width, band.ones).filter(|&low| parity(low) == low_parity);
            for (slot, outline) in lows.map(|low| low | band.high).enumerate() {
                for choice in choices(layout, outline).take_while(|near| near.place <= band.width) {
                    near[slot / LANES * rows + choice.below as usize][slot % LANES] =
                        self.weight(outline, mover, choice);
                }
            }
            near
        })
    }
}

impl Block<'_> {
    /// Gives the ranks of the slots from `start` on, and 0 past the block's end.
    #[inline(always)]
    fn rank<S: Simd>(&self, simd: S, rows: usize, start: usize, ranks: &mut [i8; HALF]) {
        let len = self.len.saturating_sub(start).min(HALF);
        for (start, ranks) in (start..start + len)
            .step_by(LANES)
            .zip(ranks.chunks_exact_mut(LANES))
        {
            let near = &self.near[start / LANES * rows..][..rows];
            let mut counter = RankCounter {
                best: i8x64::from_slice(simd, &self.best[start..][..LANES]),
                weight: i8x64::splat(simd, NO_MOVE),
                rank: i8x64::splat(simd, 0),
            };
            for (weights, below) in near.iter().zip(0..) {
                counter.count_heavier(below, i8x64::from_slice(simd, weights));
            }
            for &(below, weight) in &self.far {
                counter.count_heavier(below, i8x64::splat(simd, weight));
            }
            for (weights, below) in near.iter().zip(0..) {
                counter.count(below, i8x64::from_slice(simd, weights));
            }
            for &(below, weight) in &self.far {
                counter.count(below, i8x64::splat(simd, weight));
            }
            counter.rank.store_slice(ranks);
        }
        ranks[len..].fill(0);
    }
}

/// The best moves of 64 slots, their weights, and the moves found so far that outweigh them.
struct RankCounter<S: Simd> {
    best: i8x64<S>,
    weight: i8x64<S>,
    rank: i8x64<S>,
}

impl<S: Simd> RankCounter<S> {
    #[inline(always)]
    fn count_heavier(&mut self, below: i8, weights: i8x64<S>) {
        self.weight = self.best.simd_eq(below).select(weights, self.weight);
    }

    /// A comparison gives −1 where it is true. The higher move wins a tie, so its weight has one
    /// less to beat.
    #[inline(always)]
    fn count(&mut self, below: i8, weights: i8x64<S>) {
        let to_beat = self.weight + self.best.simd_lt(below).to_vector();
        self.rank -= weights.simd_gt(to_beat).to_vector();
    }
}
