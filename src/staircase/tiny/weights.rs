//! The order in which a position's moves are ranked.
//!
//! A move's weight depends on its *kind*: its cell, its mover, and which of the two cells after it
//! it lays open to the other side. Outlines here are the index's.

use core::hint::select_unpredictable;

use crate::Side;
use crate::bits::places;
use crate::staircase::layout::{Layout, movable};

/// Two movers, and two cells that a move may lay open or not.
const KINDS_A_CELL: u32 = 8;

/// The move of the one at `place`, which has `below` ones under it.
#[derive(Clone, Copy)]
pub struct Choice {
    pub place: u32,
    pub below: u32,
}

/// The number of kinds, and so of weights.
#[inline]
pub fn count(layout: &Layout) -> usize {
    (KINDS_A_CELL * layout.cells()) as usize
}

/// The legal moves, from the low end.
#[inline(always)]
pub fn choices(layout: &Layout, outline: u64) -> impl Iterator<Item = Choice> {
    places(movable(outline, layout.bits)).map(move |place| Choice {
        place,
        below: (outline & ((1 << place) - 1)).count_ones(),
    })
}

/// The number of a move's weight.
#[inline(always)]
pub fn kind(layout: &Layout, outline: u64, mover: Side, choice: Choice) -> usize {
    let Choice { place, below } = choice;
    let cell = below * (layout.bits - layout.ones - 1) + place;
    // The bits just under each one that can move, and just over the place that it moves to. Such
    // ones are never adjacent, so one word holds the two bits of all.
    let movable = movable(outline, layout.bits);
    let neighbours = outline << 1 & movable | outline >> 1 & movable << 1;
    (KINDS_A_CELL * cell + 4 * mover as u32 + (neighbours >> place) as u32 % 4) as usize
}

/// An outline that keeps the count of ones below each of its ones, as a walk needs them all at
/// every move and not every processor counts them quickly.
pub(super) struct Counted {
    pub outline: u64,
    below: [u8; 64],
}

impl Counted {
    #[inline(always)]
    pub fn new(outline: u64) -> Counted {
        let mut below = [0; 64];
        for (count, place) in places(outline).enumerate() {
            below[place as usize % 64] = count as u8;
        }
        Counted { outline, below }
    }

    #[inline(always)]
    pub fn play(&mut self, Choice { place, below }: Choice) {
        self.outline += 1 << place;
        self.below[(place as usize + 1) % 64] = below as u8;
    }

    /// The move that so many others outweigh. Of two equal weights, the higher one's counts as more.
    #[inline(always)]
    pub fn ranked(
        &self,
        layout: &Layout,
        weights: &[u8],
        mover: Side,
        mut rank: u32,
    ) -> Option<Choice> {
        let choice = |place: u32| Choice {
            place,
            below: self.below[place as usize % 64].into(),
        };
        let mut left = movable(self.outline, layout.bits);
        loop {
            // Few ranks are over 1, so one pass finds the two heaviest.
            let (mut first, mut second) = (0, 0);
            for place in places(left) {
                let weight = weights[kind(layout, self.outline, mover, choice(place))];
                let key = (i32::from(weight as i8) + 129).cast_unsigned() << 6 | place;
                (first, second) = (first.max(key), second.max(first.min(key)));
            }
            if rank < 2 || second == 0 {
                let key = select_unpredictable(rank == 0, first, second);
                return (key != 0).then(|| choice(key % 64));
            }
            left ^= 1 << (first % 64) | 1 << (second % 64);
            rank -= 2;
        }
    }
}
