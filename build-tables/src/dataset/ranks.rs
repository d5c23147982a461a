//! Numbering the *candidates* of a ply: the ways to take so many cells in turn, whether or not a
//! game would have ended first.

use retrotab::Side;
use retrotab::host::{BuiltIn, Form};
use retrotab::internal::places;
use retrotab::internal::staircase::{choose, unrank};

/// More than any position has.
const MOST_NUMBERS: usize = 64;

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

    /// The position of a rank, if play reaches it. Otherwise the next rank that is worth trying.
    #[inline]
    pub fn position(&self, ply: usize, rank: u64) -> Result<G::Position, u64> {
        let (game, mut numbers) = (self.game, [0; MOST_NUMBERS]);
        let numbers = &mut numbers[..G::FORM.width(game.rows(), game.columns())];
        let starter = game.to_move(game.start());
        match G::FORM {
            Form::Cells => self.mark(ply, rank, starter, numbers)?,
            Form::RowLengths => self.fill(ply, rank, numbers),
        }
        let mover = [starter, !starter][ply % 2];
        let position = game.read(numbers, Some(mover.orient(1) as i8)).ok();
        position
            .filter(|&position| game.arises_in_play(position))
            .ok_or(rank + 1)
    }

    #[inline]
    fn mark(&self, ply: usize, rank: u64, starter: Side, cells: &mut [i8]) -> Result<(), u64> {
        let ([_, ways], all) = (self.ways_of_sides(ply), cells.len() as u32);
        let first = unrank(rank / ways, all, ply.div_ceil(2) as u32);
        if !self.game.can_be_held(first) {
            return Err((rank / ways + 1) * ways);
        }
        let second = unrank(rank % ways, all - first.count_ones(), ply as u32 / 2);
        let sign = starter.orient(1) as i8;
        cells.fill(sign);
        for (nth, cell) in places(!first & ((1 << all) - 1)).enumerate() {
            cells[cell as usize] = -sign * (second >> nth & 1) as i8;
        }
        Ok(())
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
