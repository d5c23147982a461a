//! A table's bytes depend on the game and the encoding alone. These tests are inside the crate
//! because the choice of vector instructions is not public.

use fearless_simd::Level;
use retrotab::Encoding;
use retrotab::internal::staircase::Split;
use retrotab::staircase::{MAX_SCORE, Staircase};
use retrotab::tictactoe::{Rule, TicTacToe};

use crate::{Builder, Solvable};

/// Every level that this processor has and that kernels are compiled for, plainest first.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        best.as_sse2().map(Level::Sse2),
        best.as_avx2().map(Level::Avx2),
        best.as_avx512().map(Level::Avx512),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(Level::fallback()), Some(best)];
    levels.into_iter().flatten().collect()
}

fn build(game: &impl Solvable, encoding: Encoding, vectors: Level, threads: usize) -> Vec<u8> {
    let mut builder = Builder::new().encoding(encoding).threads(threads);
    builder.vectors = vectors;
    builder.to_vec(game).unwrap()
}

fn grid(rows: usize, columns: usize, magnitude: i64) -> Staircase<'static> {
    let score = |nth: u64| (nth.pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 8) as i64;
    let scores = (1..).map(|nth| score(nth) % (2 * magnitude + 1) - magnitude);
    let scores: Vec<_> = scores.take(2 * rows * columns).collect();
    let (first, second) = scores.split_at(rows * columns);
    Staircase::new(rows, columns, first, second).unwrap()
}

fn check_levels(game: &impl Solvable, encodings: &[Encoding]) {
    let levels = levels();
    for &encoding in encodings {
        let expected = build(game, encoding, levels[0], 1);
        for &level in &levels[1..] {
            assert!(
                build(game, encoding, level, 1) == expected,
                "{level:?}, {encoding}"
            );
        }
    }
}

#[test]
fn every_vector_level_solves_staircases_alike() {
    // These take 16, 32 and 64-bit lanes.
    for magnitude in [200, 100_000, MAX_SCORE] {
        for (rows, columns) in [(1, 1), (3, 4), (10, 10), (30, 4)] {
            check_levels(&grid(rows, columns, magnitude), Encoding::ALL);
        }
        // Among these, one block of a band is shorter than a vector and the other is not.
        for width in 4..=10 {
            let game = grid(7, 7, magnitude).with_split(Split::Bits(width));
            check_levels(&game.unwrap(), &[Encoding::Fast]);
        }
        // Enough like bands to fill every lane.
        check_levels(
            &grid(11, 11, magnitude).with_split(Split::Bits(9)).unwrap(),
            Encoding::ALL,
        );
    }
}

#[test]
fn every_vector_level_solves_boards_alike() {
    for &rule in Rule::ALL {
        check_levels(
            &TicTacToe::new(3, 3, 3, rule).unwrap(),
            &[Encoding::Fast, Encoding::Small],
        );
        check_levels(
            &TicTacToe::new(2, 7, 3, rule).unwrap(),
            &[Encoding::Fast, Encoding::Small],
        );
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    fn check(game: &impl Solvable, encoding: Encoding) {
        let forecast = game.forecast().unwrap();
        assert!(
            forecast.slots >= forecast.threads_pay_from,
            "too small for threads"
        );
        let expected = build(game, encoding, Level::new(), 1);
        for threads in [2, 7] {
            assert!(
                build(game, encoding, Level::new(), threads) == expected,
                "{threads}"
            );
        }
    }
    check(&grid(12, 12, 100_000), Encoding::Fast);
    check(&grid(12, 12, 100_000), Encoding::Tiny);
    check(&grid(6, 34, 100_000), Encoding::Small);
    check(
        &TicTacToe::new(3, 5, 3, Rule::Classic).unwrap(),
        Encoding::Fast,
    );
}
