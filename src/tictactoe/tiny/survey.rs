//! Measures how near each side is to making a line. A line is *open* to a side if the other side
//! has no mark in it.
//!
//! Both sides and all four directions are surveyed at once, a direction to each lane.

use super::{Quad, Sides, both, halves};
use crate::format::retrieval::Features;
use crate::tictactoe::lines::Lines;

/// Sets of cells, each for the mover and then for the other side.
pub struct Survey<F> {
    empty: u32,
    /// The first cells of the lines made.
    made: F,
    /// The cells that would complete a line.
    pub completing: Sides,
    /// The empty cells of the open lines that lack two marks, and those in several such lines.
    threatening: [Sides; 2],
    /// The empty cells of the open lines that lack three marks, and those in several such lines.
    preparing: [Sides; 2],
    /// The first cells of the lines that lack three marks and hold two `threatening` cells. In
    /// those, one threat can follow another.
    following: F,
}

impl<F: Quad> Survey<F> {
    /// `board` has the mover's marks first.
    #[inline(always)]
    pub fn new(four: F, lines: &Lines, board: Sides, empty: u32) -> Self {
        // The usual length gets its loops unrolled, except where flash is short.
        match lines.length {
            4 if !cfg!(target_os = "none") => Self::of_length(4, four, lines, board, empty),
            length => Self::of_length(length, four, lines, board, empty),
        }
    }

    #[inline(always)]
    fn of_length(length: u32, four: F, lines: &Lines, board: Sides, empty: u32) -> Self {
        let [(a, e), (b, f), (c, g), (d, h)] = lines.directions;
        let steps = four.with([a.into(), b.into(), c.into(), d.into()]);
        let starts = four.with([both(e), both(f), both(g), both(h)]);
        let (nothing, open) = (four.with([0; 4]), four.with([both(empty); 4]));

        // The first cells of the open lines that lack 0, 1, 2 and 3 marks so far.
        let (mut none, [mut one, mut two, mut three]) = (starts, [nothing; 3]);
        let (mut own, mut gap) = (four.with([board; 4]), open);
        for _ in 0..length {
            (three, two) = (three & own | two & gap, two & own | one & gap);
            (one, none) = (one & own | none & gap, none & own);
            (own, gap) = (own.down(steps), gap.down(steps));
        }
        let uncovered = Cover {
            once: nothing,
            twice: nothing,
        };
        let [mut completing, mut threatening, mut preparing, mut chained] = [uncovered; 4];
        let mut thirds = three;
        for _ in 0..length {
            completing.add(one);
            threatening.add(two);
            preparing.add(thirds);
            (one, two, thirds) = (one.up(steps), two.up(steps), thirds.up(steps));
        }
        let threatening = threatening.among(open);
        let mut threats = four.with([threatening[0]; 4]);
        for _ in 0..length {
            chained.add(threats);
            threats = threats.down(steps);
        }
        Survey {
            empty,
            made: none,
            completing: completing.among(open)[0],
            threatening,
            preparing: preparing.among(open),
            following: three & chained.twice,
        }
    }

    /// The mover's lines minus the other side's.
    #[inline(always)]
    pub fn standing(&self) -> i64 {
        if union(self.made) == 0 {
            return 0;
        }
        let [mine, theirs] = total(self.made);
        i64::from(mine) - i64::from(theirs)
    }

    /// The cells that may give the mover two ways to complete a line. No other can.
    #[inline(always)]
    pub fn possible_forks(&self) -> u32 {
        self.threatening[1] as u32
    }

    /// The board's features, which are the same for all its images.
    #[inline(always)]
    pub fn features(&self) -> Features {
        let ([threatening, forking], [preparing, crossing]) = (self.threatening, self.preparing);
        let sets = [self.completing | forking, threatening, preparing, crossing];
        let [first, second, third, fourth] = self.made.with(sets).counts().lanes();
        let ([a, b], [c, d], [e, f]) = (halves(first), halves(second), halves(third));
        let ([g, h], [i, _]) = (total(self.following), halves(fourth));
        Features::new([self.empty.count_ones(), a, b, c, d, e, f, g, h, i])
    }
}

/// For each direction, the cells in at least one of some sets, and those in several. This and what
/// follows are not inlined where flash is short.
#[derive(Clone, Copy)]
struct Cover<F> {
    once: F,
    twice: F,
}

impl<F: Quad> Cover<F> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn add(&mut self, cells: F) {
        self.twice = self.twice | self.once & cells;
        self.once = self.once | cells;
    }

    /// The same two over all directions, for `cells` alone.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn among(self, cells: F) -> [Sides; 2] {
        let [a, b, c, d] = (self.once & cells).lanes();
        let in_two_directions = a & b | c & d | (a | b) & (c | d);
        [a | b | c | d, union(self.twice & cells) | in_two_directions]
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn union(sets: impl Quad) -> Sides {
    let [a, b, c, d] = sets.lanes();
    a | b | c | d
}

/// Each side's count of cells over all directions.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn total(sets: impl Quad) -> [u32; 2] {
    let [a, b, c, d] = sets.counts().lanes();
    halves(a + b + c + d)
}
