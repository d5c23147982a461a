//! Finds the lines in a set of cells, one direction at a time.

use crate::bits::places;

/// Every line of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    pub length: u32,
    /// For each direction, the bits from one cell to the next, and the cells where a line can start.
    pub directions: [(u32, u32); 4],
}

impl Lines {
    pub fn new(rows: u32, columns: u32, length: u32) -> Lines {
        let reach = length - 1;
        let mut directions = [1, columns, columns + 1, columns - 1].map(|step| (step, 0));
        for row in 0..rows {
            for column in 0..columns {
                let (right, left) = (column + reach < columns, column >= reach);
                // A single cell is one line, not one in each direction.
                let down = row + reach < rows && reach > 0;
                let fits = [right, down, down && right, down && left];
                for ((_, starts), fits) in directions.iter_mut().zip(fits) {
                    *starts |= u32::from(fits) << (row * columns + column);
                }
            }
        }
        Lines { length, directions }
    }

    /// For each direction, the first cell of each line within `cells`.
    #[inline(always)]
    fn starts(&self, cells: u32) -> [u32; 4] {
        let [(a, e), (b, f), (c, g), (d, h)] = self.directions;
        let (mut starts, mut shifted) = ([e, f, g, h], [cells; 4]);
        for _ in 0..self.length {
            for (way, step) in [a, b, c, d].into_iter().enumerate() {
                starts[way] &= shifted[way];
                shifted[way] >>= step;
            }
        }
        starts
    }

    #[inline]
    pub fn count(&self, cells: u32) -> u32 {
        self.starts(cells)
            .iter()
            .map(|starts| starts.count_ones())
            .sum()
    }

    #[inline]
    pub fn any(&self, cells: u32) -> bool {
        let [a, b, c, d] = self.starts(cells);
        a | b | c | d != 0
    }

    /// The cells of each line within `cells`.
    pub fn within(self, cells: u32) -> impl Iterator<Item = u32> {
        let directions = self.directions.into_iter().zip(self.starts(cells));
        directions.flat_map(move |((step, _), starts)| {
            places(starts.into()).map(move |start| {
                (0..self.length).fold(0, |line, distance| line | 1 << (start + distance * step))
            })
        })
    }

    /// The cells of `empty` that would give `cells` a line.
    #[inline]
    pub fn completing(&self, cells: u32, empty: u32) -> u32 {
        let mut completing = 0;
        for &(step, starts) in &self.directions {
            let (mut whole, mut nearly) = (starts, 0);
            for distance in 0..self.length {
                let [own, gap] = [cells, empty].map(|cells| cells.unbounded_shr(distance * step));
                (whole, nearly) = (whole & own, nearly & own | whole & gap);
            }
            for distance in 0..self.length {
                completing |= nearly.unbounded_shl(distance * step);
            }
        }
        completing & empty
    }
}
