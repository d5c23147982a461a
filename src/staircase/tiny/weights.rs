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
    places(movable(outline, layout.bits)).map(move |place| choice(outline, place))
}

#[inline(always)]
fn choice(outline: u64, place: u32) -> Choice {
    let below = (outline & ((1 << place) - 1)).count_ones();
    Choice { place, below }
}

/// The move with this rank, counting from the heaviest.
#[inline(always)]
pub(super) fn ranked(
    layout: &Layout,
    weights: &[u8],
    outline: u64,
    mover: Side,
    rank: u32,
) -> Option<Choice> {
    let weight = |place| weights[kind(layout, outline, mover, choice(outline, place))];
    ranked_place(movable(outline, layout.bits), weight, rank).map(|place| choice(outline, place))
}

/// The same for a set of places. Of two equal weights, the higher place's counts as more.
#[inline(always)]
fn ranked_place(mut left: u64, weight: impl Fn(u32) -> u8, mut rank: u32) -> Option<u32> {
    const NO_MOVE: i32 = i32::MIN;
    let key = |place: u32| 64 * i32::from(weight(place) as i8) + place as i32;
    loop {
        let heaviest = places(left).map(key).fold(NO_MOVE, i32::max);
        let place = (heaviest != NO_MOVE).then_some(heaviest as u32 % 64)?;
        if rank == 0 {
            return Some(place);
        }
        (left, rank) = (left ^ 1 << place, rank - 1);
    }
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

    /// As [`ranked`], with the counts that have been kept.
    #[inline(always)]
    pub fn ranked(
        &self,
        layout: &Layout,
        weights: &[u8],
        mover: Side,
        rank: u32,
    ) -> Option<Choice> {
        let weight = |place: u32| {
            let first_kind = usize::from(self.first_kinds[place as usize % 64]);
            weights[first_kind + variant(layout, self.outline, mover, place)]
        };
        let place = ranked_place(movable(self.outline, layout.bits), weight, rank)?;
        let below = self.below[place as usize].into();
        Some(Choice { place, below })
    }
}
