//! How near each side is to its lines. A line is *open* to a side if the other has no mark in it.

use super::{Sides, both, halves};
use crate::format::retrieval::Features;
use crate::tictactoe::lines::Lines;

/// Sets of cells, each for the mover and then for the other side.
pub struct Survey {
    empty: u32,
    /// The lines made.
    pub made: [u32; 2],
    /// The cells that would complete a line.
    pub completing: Sides,
    /// The empty cells of the open lines that lack two marks, and those in several such lines.
    threatening: Cover,
    /// The same for three marks.
    preparing: Cover,
    /// The lines of `preparing` that hold two cells of `threatening`, where one threat can follow another.
    following: [u32; 2],
}

#[derive(Clone, Copy, Default)]
struct Cover {
    once: Sides,
    twice: Sides,
}

impl Cover {
    #[inline(always)]
    fn add(&mut self, cells: Sides) {
        self.twice |= self.once & cells;
        self.once |= cells;
    }
}

impl Survey {
    /// `board` has the mover's marks first.
    #[inline(always)]
    pub fn new(lines: &Lines, board: Sides, empty: u32) -> Survey {
        // The usual lengths get their loops unrolled.
        match lines.length {
            4 => Self::of_length(4, lines, board, empty),
            length => Self::of_length(length, lines, board, empty),
        }
    }

    #[inline(always)]
    fn of_length(length: u32, lines: &Lines, board: Sides, empty: u32) -> Survey {
        let open = both(empty);
        let (mut made, mut completing, mut threes) = ([0; 2], 0, [0; 4]);
        let (mut threatening, mut preparing) = (Cover::default(), Cover::default());
        for (&(step, starts), threes) in lines.directions.iter().zip(&mut threes) {
            if starts == 0 {
                continue;
            }
            // The first cells of the open lines that lack 0, 1, 2 and 3 marks so far.
            let mut lacking = [both(starts), 0, 0, 0];
            for distance in 0..length {
                let [own, gap] = [board, open].map(|cells| cells >> (distance * step));
                let [none, one, two, three] = lacking;
                lacking = [
                    none & own,
                    one & own | none & gap,
                    two & own | one & gap,
                    three & own | two & gap,
                ];
            }
            for distance in 0..length {
                completing |= lacking[1] << (distance * step);
                threatening.add(lacking[2] << (distance * step));
                preparing.add(lacking[3] << (distance * step));
            }
            if lacking[0] != 0 {
                tally(&mut made, lacking[0]);
            }
            *threes = lacking[3];
        }
        for cover in [&mut threatening, &mut preparing] {
            (cover.once, cover.twice) = (cover.once & open, cover.twice & open);
        }
        let mut following = [0; 2];
        for (&(step, starts), threes) in lines.directions.iter().zip(threes) {
            let mut within = Cover::default();
            for distance in 0..if starts == 0 { 0 } else { length } {
                within.add(threatening.once >> (distance * step));
            }
            tally(&mut following, threes & within.twice);
        }
        Survey {
            empty,
            made,
            completing: completing & open,
            threatening,
            preparing,
            following,
        }
    }

    /// The cells that may give the mover two ways to complete a line. No other can.
    #[inline(always)]
    pub fn possible_forks(&self) -> u32 {
        self.threatening.twice as u32
    }

    /// Every image of a board has the same.
    #[inline(always)]
    pub fn features(&self) -> Features {
        let counts = |cells| halves(cells).map(u32::count_ones);
        let [a, b] = counts(self.completing | self.threatening.twice);
        let [c, d] = counts(self.threatening.once);
        let [e, f] = counts(self.preparing.once);
        let [g, h] = self.following;
        let [i, _] = counts(self.preparing.twice);
        Features::new([self.empty.count_ones(), a, b, c, d, e, f, g, h, i])
    }
}

#[inline(always)]
fn tally(counts: &mut [u32; 2], lines: Sides) {
    for (count, lines) in counts.iter_mut().zip(halves(lines)) {
        *count += lines.count_ones();
    }
}
