//! Seeded inputs for the benchmarks.

use fastrand::Rng;
use retrotab::staircase::{Profile, Staircase};
use retrotab::{Game, GridGame};

/// Random scores from 0 to 100,000.
pub fn grid(rows: usize, columns: usize, seed: u64) -> Staircase<'static> {
    grid_up_to(100_000, rows, columns, seed)
}

pub fn grid_up_to(most: i64, rows: usize, columns: usize, seed: u64) -> Staircase<'static> {
    let mut rng = Rng::with_seed(seed);
    let scores: Vec<_> = (0..2 * rows * columns).map(|_| rng.i64(0..=most)).collect();
    let (first, second) = scores.split_at(rows * columns);
    Staircase::new(rows, columns, first, second).expect("within the limits")
}

/// A grid in the contest's format.
pub fn grid_text(game: &Staircase<'_>) -> String {
    let (rows, columns) = (game.rows(), game.columns());
    let scores: Vec<_> = game.parameters().map(|score| score.to_string()).collect();
    let lines = scores[scores.len() - 2 * rows * columns..].chunks(columns);
    let lines = lines.map(|row| row.join(" ") + "\n");
    format!("{rows} {columns}\n{}", lines.collect::<String>())
}

/// All 39,366 tic-tac-toe cases in the contest's format, shuffled.
pub fn board_cases() -> String {
    let case = |number: usize| {
        let mut cells = (0..9).map(|cell| ['.', 'O', 'X'][number / 2 / 3_usize.pow(cell) % 3]);
        let rows = [(); 3].map(|()| cells.by_ref().take(3).collect::<String>());
        format!("{}\n{}\n", number % 2, rows.join("\n"))
    };
    let mut cases: Vec<_> = (0..39_366).map(case).collect();
    Rng::with_seed(1).shuffle(&mut cases);
    format!("{}\n{}", cases.len(), cases.concat())
}

/// Profiles drawn evenly from all of a grid's.
pub fn profiles(game: &Staircase<'_>, count: usize) -> Vec<Profile> {
    let mut rng = Rng::with_seed(2);
    let draw = |_| {
        // A random walk along the outline, from the top right corner.
        let (mut lengths, mut length) = (Vec::new(), game.columns());
        while lengths.len() < game.rows() {
            match rng.usize(..length + game.rows() - lengths.len()) < length {
                true => length -= 1,
                false => lengths.push(length),
            }
        }
        game.profile(&lengths).expect("a profile of the grid")
    };
    (0..count).map(draw).collect()
}
