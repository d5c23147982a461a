//! Chooses the rim, and lists and counts its bands.

use retrotab::GridGame;
use retrotab::internal::boards::{MAX_INNER, Sides, place, sides};
use retrotab::internal::{low_ones, places, subsets};
use retrotab::tictactoe::TicTacToe;

use crate::workers::Workers;

pub struct Rim {
    game: TicTacToe,
    pub cells: u32,
    pub inner_cells: u32,
}

impl Rim {
    /// Chooses a rim that each symmetry maps to itself. The outer cells are preferred because they
    /// can hold a whole line, and a band whose rim has ended the game need not be solved.
    pub fn of(game: &TicTacToe) -> Rim {
        let (rows, columns) = (game.rows() as u32, game.columns() as u32);
        let mut cells: Vec<u32> = (0..rows * columns).collect();
        cells.sort_by_key(|cell| {
            let [down, across] = [(cell / columns, rows), (cell % columns, columns)]
                .map(|(at, len)| (2 * at + 1).abs_diff(len));
            down * down + across * across
        });
        let inner_cells = cells.into_iter().fold(0, |taken, cell| {
            let images = game.symmetries().images(1 << cell);
            let more = images
                .iter()
                .fold(taken, |more, &image| more | image as u32);
            if more.count_ones() <= MAX_INNER {
                more
            } else {
                taken
            }
        });
        Rim {
            game: *game,
            cells: game.all_cells() ^ inner_cells,
            inner_cells,
        }
    }

    pub fn levels(&self) -> u32 {
        self.cells.count_ones() + 1
    }

    fn ends_the_game(&self, marks: u32) -> bool {
        self.game.rule().ends_at_first_line() && self.game.counted_lines(marks) > 0
    }

    /// The rim's marks in each band of a level, in the order of their places.
    pub fn bands(&self, level: u32, workers: &Workers) -> Vec<Sides> {
        let (symmetries, reach) = (self.game.symmetries(), self.inner_cells.count_ones());
        let markings = |taken: u32| {
            let balanced = |first: &u32| {
                let twice = 2 * first.count_ones();
                level <= twice + reach && twice <= level + reach + 1
            };
            let markings = subsets(taken)
                .filter(balanced)
                .map(|first| (first, taken ^ first));
            let bands = markings.filter(|&(first, second)| {
                let marks = sides(first, second);
                symmetries.images(marks).iter().all(|&image| marks <= image)
                    && !self.ends_the_game(first)
                    && !self.ends_the_game(second)
            });
            bands
                .map(|(first, second)| sides(first, second))
                .collect::<Vec<_>>()
        };
        let taken = subsets(self.cells).filter(|taken| taken.count_ones() == level);
        let mut bands = workers.map(taken.collect(), markings).concat();
        bands.sort_by_cached_key(|&marks| place(marks));
        bands
    }

    /// For each level, the boards with balanced counts and no line on the rim that ends the game.
    pub fn boards(&self) -> Vec<u64> {
        // A set of the rim's cells is known here by its number among the rim's subsets.
        let all = low_ones(self.cells.count_ones()) as u32;
        let spread = |number: u32| {
            let cells = places(self.cells.into()).enumerate();
            cells.fold(0, |set, (nth, cell)| set | (number >> nth & 1) << cell)
        };
        let goes_on: Vec<_> = (0..=all)
            .map(|number| !self.ends_the_game(spread(number)))
            .collect();
        let mut rims = vec![[0_u64; 32]; self.levels() as usize];
        for first in (0..=all).filter(|&first| goes_on[first as usize]) {
            let rims = &mut rims[first.count_ones() as usize];
            for second in subsets(all ^ first) {
                rims[second.count_ones() as usize] += u64::from(goes_on[second as usize]);
            }
        }
        let of_level = |level: usize| {
            let of_rims = |first: usize| {
                let lead = 2 * first as i32 - level as i32;
                rims[first][level - first] * balanced_markings(self.inner_cells.count_ones(), lead)
            };
            (0..=level).map(of_rims).sum()
        };
        (0..rims.len()).map(of_level).collect()
    }
}

/// Counts the ways to mark `cells` cells so that the starter is level or one mark ahead, given its
/// `lead` on the other cells.
pub fn balanced_markings(cells: u32, lead: i32) -> u64 {
    let choose = |n: u32, k: u32| {
        (0..k).fold(1, |ways, nth| {
            ways * u64::from(n - nth) / u64::from(nth + 1)
        })
    };
    let counts =
        (0..=cells).flat_map(|first| (0..=cells - first).map(move |second| (first, second)));
    counts
        .filter(|&(first, second)| matches!(lead + first as i32 - second as i32, 0 | 1))
        .map(|(first, second)| choose(cells, first) * choose(cells - first, second))
        .sum()
}
