//! The order in which a position's moves are ranked.
//!
//! A move's weight depends on its *kind*: its cell, its mover, and which of the two cells after it
//! it lays open to the other side. Outlines here are the index's.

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
    first_kind(layout, choice) as usize + variant(layout, outline, mover, choice.place)
}

/// The first kind of a move's cell.
#[inline(always)]
fn first_kind(layout: &Layout, Choice { place, below }: Choice) -> u32 {
    KINDS_A_CELL * (below * (layout.bits - layout.ones) + place - below)
}

/// Which of its cell's kinds the move of the one at `place` is.
#[inline(always)]
fn variant(layout: &Layout, outline: u64, mover: Side, place: u32) -> usize {
    // The bits just under each one that can move, and just over the place that it moves to. Such
    // ones are never adjacent, so one word holds the two bits of all.
    let movable = movable(outline, layout.bits);
    let neighbours = outline << 1 & movable | outline >> 1 & movable << 1;
    4 * mover as usize + (neighbours >> place) as usize % 4
}

/// An outline that keeps some counts for the place of each one, as a walk needs them all at every
/// move and not every processor counts bits quickly.
pub(super) struct Counted {
    pub outline: u64,
    below: [u8; 64],
    first_kinds: [u16; 64],
}

const NO_MOVE: i32 = i32::MIN;

impl Counted {
    #[inline(always)]
    pub fn new(layout: &Layout, outline: u64) -> Counted {
        let mut counted = Counted {
            outline,
            below: [0; 64],
            first_kinds: [0; 64],
        };
        for (place, below) in places(outline).zip(0..) {
            counted.note(layout, Choice { place, below });
        }
        counted
    }

    #[inline(always)]
    pub fn play(&mut self, layout: &Layout, Choice { place, below }: Choice) {
        self.outline += 1 << place;
        let place = place + 1;
        self.note(layout, Choice { place, below });
    }

    #[inline(always)]
    fn note(&mut self, layout: &Layout, choice: Choice) {
        self.below[choice.place as usize % 64] = choice.below as u8;
        self.first_kinds[choice.place as usize % 64] = first_kind(layout, choice) as u16;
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
        let key = |place: u32| {
            let first_kind = usize::from(self.first_kinds[place as usize % 64]);
            let weight = weights[first_kind + variant(layout, self.outline, mover, place)];
            64 * i32::from(weight as i8) + place as i32
        };
        let mut left = movable(self.outline, layout.bits);
        loop {
            let heaviest = places(left).map(key).fold(NO_MOVE, i32::max);
            let place = (heaviest != NO_MOVE).then_some(heaviest as u32 % 64)?;
            if rank == 0 {
                let below = self.below[place as usize].into();
                return Some(Choice { place, below });
            }
            (left, rank) = (left ^ 1 << place, rank - 1);
        }
    }
}
