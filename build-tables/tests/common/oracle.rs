//! The games again, written from their statements with no code of the library's or the solver's.

use std::collections::HashMap;
use std::ops::RangeInclusive;

/// A staircase as plain numbers.
#[derive(Clone, Debug)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub first: Vec<i64>,
    pub second: Vec<i64>,
}

impl Grid {
    pub fn random(rows: usize, columns: usize, scores: RangeInclusive<i64>, seed: u64) -> Grid {
        let mut state = seed;
        let mut matrix = || {
            let score = |_| {
                state = state
                    .wrapping_mul(6364136223846793005)
                    .wrapping_add(1442695040888963407);
                scores.start() + (state >> 16) as i64 % (scores.end() - scores.start() + 1)
            };
            (0..rows * columns).map(score).collect()
        };
        Grid {
            rows,
            columns,
            first: matrix(),
            second: matrix(),
        }
    }

    pub fn game(&self) -> retrotab::staircase::Staircase<'static> {
        retrotab::staircase::Staircase::new(self.rows, self.columns, &self.first, &self.second)
            .unwrap()
    }

    /// The grid in the contest's format.
    pub fn text(&self) -> String {
        let mut text = format!("{} {}\n", self.rows, self.columns);
        for row in [&self.first, &self.second]
            .iter()
            .flat_map(|matrix| matrix.chunks(self.columns))
        {
            text += &(row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n");
        }
        text
    }

    /// The value of every profile, by its row lengths.
    pub fn values(&self) -> HashMap<Vec<usize>, i64> {
        let mut known = HashMap::new();
        self.minimax(&mut vec![0; self.rows], &mut known);
        known
    }

    pub fn minimax(&self, lengths: &mut Vec<usize>, known: &mut HashMap<Vec<usize>, i64>) -> i64 {
        if let Some(&value) = known.get(lengths) {
            return value;
        }
        let first_moves = lengths.iter().sum::<usize>() % 2 == 0;
        let mut results = Vec::new();
        for row in 0..self.rows {
            if lengths[row]
                < if row == 0 {
                    self.columns
                } else {
                    lengths[row - 1]
                }
            {
                let cell = row * self.columns + lengths[row];
                let score = if first_moves {
                    self.first[cell]
                } else {
                    -self.second[cell]
                };
                lengths[row] += 1;
                results.push(score + self.minimax(lengths, known));
                lengths[row] -= 1;
            }
        }
        let results = results.into_iter();
        let value = if first_moves {
            results.max()
        } else {
            results.min()
        }
        .unwrap_or(0);
        known.insert(lengths.clone(), value);
        value
    }
}

/// The value of a board, and the plies to the end.
pub type Verdict = (i64, u32);

/// Tic-tac-toe on strings of `O`, `X` and `.`.
pub struct Boards {
    lines: Vec<Vec<usize>>,
    rule: &'static str,
    known: HashMap<(Vec<u8>, u8), Verdict>,
}

impl Boards {
    pub fn new(rows: usize, columns: usize, line: usize, rule: &'static str) -> Boards {
        let mut lines = Vec::new();
        for start in 0..rows * columns {
            for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let cell = |step: usize| {
                    let row = start / columns + down * step;
                    let column = (start % columns).checked_add_signed(right * step as isize)?;
                    (row < rows && column < columns).then_some(row * columns + column)
                };
                lines.extend((0..line).map(cell).collect::<Option<Vec<_>>>());
            }
        }
        lines.dedup();
        Boards {
            lines,
            rule,
            known: HashMap::new(),
        }
    }

    /// Every mix of marks on so many cells.
    pub fn all(cells: usize) -> impl Iterator<Item = Vec<u8>> {
        let mark = |number: usize, cell| b".OX"[number / 3_usize.pow(cell) % 3];
        (0..3_usize.pow(cells as u32))
            .map(move |number| (0..cells as u32).map(|cell| mark(number, cell)).collect())
    }

    /// `None` if the board is no position under the rule.
    pub fn minimax(&mut self, cells: &mut [u8], mover: u8) -> Option<Verdict> {
        if let Some(&verdict) = self.known.get(&(cells.to_vec(), mover)) {
            return Some(verdict);
        }
        let owned = |mark| {
            self.lines
                .iter()
                .filter(|line| line.iter().all(|&cell| cells[cell] == mark))
                .count() as i64
        };
        let (o, x) = (owned(b'O'), owned(b'X'));
        let empty: Vec<usize> = (0..cells.len())
            .filter(|&cell| cells[cell] == b'.')
            .collect();
        match self.rule {
            "classic" | "misere" if o > 0 && x > 0 => return None,
            "classic" if o + x > 0 => return Some(((o - x).signum(), 0)),
            "misere" if o + x > 0 => return Some(((x - o).signum(), 0)),
            _ if empty.is_empty() => return Some((o - x, 0)),
            _ => {}
        }
        let (other, sign) = if mover == b'O' { (b'X', 1) } else { (b'O', -1) };
        let play = |cell: usize| {
            cells[cell] = mover;
            let (value, plies) = self.minimax(cells, other).unwrap();
            cells[cell] = b'.';
            (value, plies + 1)
        };
        let hurry_or_delay =
            |&(value, plies): &Verdict| (sign * value, -sign * value * i64::from(plies));
        let best = empty.into_iter().map(play).max_by_key(hurry_or_delay)?;
        self.known.insert((cells.to_vec(), mover), best);
        Some(best)
    }
}
