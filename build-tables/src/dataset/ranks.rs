//! Numbers the *candidates* of a ply. Those are the ways to take that many cells in turn, whether
//! or not the game would have ended earlier.

use std::ops::Range;

use retrotab::built_in::{BuiltIn, Form};
use retrotab::internal::staircase::{choose, next_pattern, unrank};
use retrotab::internal::{low_ones, places};

/// More than any grid has.
const MOST_ROWS: usize = 64;

pub struct Ranks<'g, G> {
    game: &'g G,
    /// For row lengths: by the rows, the longest that one may be, and the sum, the ways to fill them.
    ways: Vec<Vec<Vec<u64>>>,
}

impl<'g, G: BuiltIn> Ranks<'g, G> {
    pub fn new(game: &'g G) -> Self {
        let mut ranks = Ranks {
            game,
            ways: Vec::new(),
        };
        for rows in (0..=game.rows()).filter(|_| G::FORM == Form::RowLengths) {
            ranks.ways.push(Vec::new());
            for longest in 0..=game.columns() {
                let ways = (0..=rows * longest).map(|sum| match sum {
                    0 => 1,
                    _ => {
                        let rest = sum.checked_sub(longest);
                        ranks.ways(rows, longest - 1, sum)
                            + rest.map_or(0, |rest| ranks.ways(rows - 1, longest, rest))
                    }
                });
                let ways = ways.collect();
                ranks.ways[rows].push(ways);
            }
        }
        ranks
    }

    fn ways(&self, rows: usize, longest: usize, sum: usize) -> u64 {
        self.ways[rows][longest].get(sum).copied().unwrap_or(0)
    }

    pub fn cells(&self) -> usize {
        self.game.rows() * self.game.columns()
    }

    pub fn count(&self, ply: usize) -> u64 {
        match G::FORM {
            Form::Cells => self.ways_of_sides(ply).into_iter().product(),
            Form::RowLengths => self.ways(self.game.rows(), self.game.columns(), ply),
        }
    }

    /// The ways to mark cells for the starter, and then for the other side.
    fn ways_of_sides(&self, ply: usize) -> [u64; 2] {
        let (cells, first, second) = (self.cells() as u32, ply.div_ceil(2) as u32, ply as u32 / 2);
        [choose(cells, first), choose(cells - first, second)]
    }

    /// Visits the positions that play reaches among these ranks.
    #[inline]
    pub fn visit(&self, ply: usize, ranks: Range<u64>, mut visit: impl FnMut(G::Position)) {
        let (game, mut lengths) = (self.game, [0; MOST_ROWS]);
        match G::FORM {
            Form::Cells => self.visit_marked(ply, ranks, visit),
            Form::RowLengths => ranks.for_each(|rank| {
                let lengths = &mut lengths[..game.rows()];
                self.fill(ply, rank, lengths);
                game.read(lengths, None).into_iter().for_each(&mut visit);
            }),
        }
    }

    /// A rank counts the starter's ways, and within each those of the other side.
    #[inline]
    fn visit_marked(&self, ply: usize, ranks: Range<u64>, mut visit: impl FnMut(G::Position)) {
        let ([_, ways], cells) = (self.ways_of_sides(ply), self.cells() as u32);
        let (firsts, seconds) = (ply.div_ceil(2) as u32, ply as u32 / 2);
        for nth in ranks.start / ways..ranks.end.div_ceil(ways) {
            let first = unrank(nth, cells, firsts);
            if !self.game.can_be_held(first) {
                continue;
            }
            let mut free = [0; u32::BITS as usize];
            for (bit, cell) in free.iter_mut().zip(places(first ^ low_ones(cells))) {
                *bit = 1 << cell;
            }
            let within = ranks.start.max(nth * ways)..ranks.end.min((nth + 1) * ways);
            let mut among_free = unrank(within.start % ways, cells - firsts, seconds);
            for _ in within {
                let second = places(among_free).map(|nth| free[nth as usize]).sum();
                self.game
                    .reached(first, second)
                    .into_iter()
                    .for_each(&mut visit);
                among_free = next_pattern(among_free);
            }
        }
    }

    #[inline]
    fn fill(&self, mut sum: usize, mut rank: u64, lengths: &mut [i8]) {
        let (rows, mut longest) = (lengths.len(), self.game.columns());
        for (row, length) in lengths.iter_mut().enumerate() {
            while longest > 0 {
                let shorter = self.ways(rows - row, longest - 1, sum);
                if let Some(rest) = rank.checked_sub(shorter) {
                    rank = rest;
                    break;
                }
                longest -= 1;
            }
            (*length, sum) = (longest as i8, sum - longest);
        }
    }
}
