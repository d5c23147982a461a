//! A `tiny` staircase answers as `fast` does, in a few bits a position. `exactness` compares its
//! values with plain minimax too.

use std::ops::{ControlFlow, RangeInclusive};

use retrotab::internal::header;
use retrotab::internal::staircase::Split;
use retrotab::staircase::{MAX_SCORE, Profile, Staircase, Table};
use retrotab::{Cell, Encoding, Error, Game, Index, Move};
use retrotab_build::{BuildError, Builder, Progress, VerifyError, verify_deep};

use crate::common::oracle::Grid;
use crate::fuzz::table::repaired;

const WIDEST: RangeInclusive<i64> = -MAX_SCORE..=MAX_SCORE;

fn bytes(game: &Staircase<'_>, encoding: Encoding) -> Vec<u8> {
    Builder::new().encoding(encoding).to_vec(game).unwrap()
}

/// Else it has the layout of `small`, and a test of it says nothing of moves.
fn stores_moves(tiny: &[u8]) -> bool {
    Table::from_bytes(tiny).unwrap().file().format_version() == 2
}

/// About so many profiles, evenly spread, or all if there are fewer.
fn profiles(game: &Staircase<'_>, count: u64) -> Vec<Profile> {
    let slots = |block| (0..game.block_len(block)).map(move |slot| Index { block, slot });
    let step = (game.positions() / count) as usize | 1;
    let indices = (0..game.blocks()).flat_map(slots).step_by(step);
    indices.map(|index| game.position(index)).collect()
}

fn fields(each: Move<Staircase<'_>>) -> (Cell, i64, bool, i64, Profile) {
    (each.action, each.value, each.best, each.score, each.next)
}

/// Returns the `tiny` table's bytes.
fn check(game: &Staircase<'_>) -> Vec<u8> {
    let [fast, small, bytes] =
        [Encoding::Fast, Encoding::Small, Encoding::Tiny].map(|encoding| bytes(game, encoding));
    assert!(bytes.len() <= small.len());
    let fast = Table::from_bytes(&fast).unwrap();
    let tiny = Table::from_bytes(&bytes).unwrap().checked();
    assert_eq!(tiny.file().encoding(), Encoding::Tiny);
    for profile in profiles(game, 6_000) {
        assert_eq!(tiny.value(profile).unwrap(), fast.value(profile).unwrap());
        let best = |table: &Table<'_>| table.best_move(profile).unwrap().map(fields);
        assert_eq!(best(&tiny), best(&fast), "{profile}");
    }
    for profile in profiles(game, 100) {
        let answers = |table: &Table<'_>| {
            let line = table.best_line(profile).map(Result::unwrap);
            let moves = table.moves(profile).unwrap().chain(line);
            moves.map(fields).collect::<Vec<_>>()
        };
        assert_eq!(answers(&tiny), answers(&fast), "{profile}");
    }
    bytes
}

/// Scores so far apart that moves are worth storing, and so few that moves often tie.
fn with_ties(rows: usize, columns: usize) -> Grid {
    let mut grid = Grid::random(rows, columns, -1..=1, 5);
    let scores = grid.first.iter_mut().chain(&mut grid.second);
    scores.for_each(|score| *score *= MAX_SCORE);
    grid
}

#[test]
fn every_kind_of_shape_answers_as_fast_does_with_ties_in_its_order() {
    for (short, long) in [(2, 62), (3, 61), (4, 30), (5, 6), (6, 15), (9, 10)] {
        for (rows, columns) in [(short, long), (long, short)] {
            let tiny = check(&with_ties(rows, columns).game());
            assert!(stores_moves(&tiny), "{rows}x{columns}");
        }
    }
    for (rows, columns) in [(1, 1), (1, 63), (63, 1), (2, 3)] {
        check(&with_ties(rows, columns).game());
    }
}

#[test]
fn any_split_answers_as_fast_does() {
    let splits = [7, 10, 14].map(Split::Bits);
    for split in splits.into_iter().chain([3, 5, 8].map(Split::Ones)) {
        let game = Grid::random(9, 8, WIDEST, 3).game();
        assert!(stores_moves(&check(&game.with_split(split).unwrap())));
    }
}

#[test]
fn odd_scores_are_exact_and_never_take_more_than_small() {
    let grid = |scores| Grid::random(9, 9, scores, 1);
    for equal in [0, 1, 100_000, -MAX_SCORE] {
        assert!(!stores_moves(&check(&grid(equal..=equal).game())));
    }
    check(&grid(0..=1).game());
    // These take 16, 32 and 64-bit lanes.
    for scores in [-9..=9, 0..=100_000, WIDEST] {
        assert!(stores_moves(&check(&grid(scores).game())));
    }
    for (scores, cell) in [(0..=0, 0), (0..=0, 40), (0..=1, 80), (0..=100_000, 44)] {
        let mut outlier = grid(scores);
        outlier.second[cell] = MAX_SCORE;
        check(&outlier.game());
    }
}

/// Every cell favours one side, so the value is the bound of a lane that also names a move.
#[test]
fn values_at_the_edge_of_each_lane() {
    for total in [(1 << 10) - 1, 1 << 10, (1 << 26) - 1, 1 << 26] {
        for sign in [1, -1] {
            let weights = Grid::random(8, 8, 0..=total / 64, 2).first;
            let mut first: Vec<_> = weights.iter().map(|weight| sign * weight).collect();
            first[36] += sign * (total - weights.iter().sum::<i64>());
            let second: Vec<_> = first.iter().map(|score| -score).collect();
            let tiny = check(&Staircase::new(8, 8, &first, &second).unwrap());
            assert!(stores_moves(&tiny));
            let table = Table::from_bytes(&tiny).unwrap();
            assert_eq!(table.value(table.start()).unwrap(), sign * total);
        }
    }
}

#[test]
fn random_scores_take_under_three_bits_a_position() {
    for (rows, columns, seed) in [(10, 10, 1), (10, 10, 2), (11, 12, 3), (6, 26, 4)] {
        let game = Grid::random(rows, columns, 0..=100_000, seed).game();
        let len = bytes(&game, Encoding::Tiny).len() as f64;
        let bits = 8.0 * len / game.positions() as f64;
        assert!(bits < 3.0, "{rows}x{columns}: {bits}");
        let cost = Builder::new().encoding(Encoding::Tiny).cost(&game).unwrap();
        assert!((0.8..1.5).contains(&(cost.disk as f64 / len)));
    }
}

/// Only a table too large for the cache walks a batch abreast.
#[test]
fn a_batch_of_a_large_table_answers_as_single_probes_do() {
    let grid = Grid::random(13, 14, 0..=100_000, 1);
    let mut bytes = bytes(&grid.game(), Encoding::Tiny);
    assert!(bytes.len() > 4 << 20);
    let mut asked = profiles(&grid.game(), 3_000);
    asked.splice(70..70, ["15", "14,14,3"].map(|text| text.parse().unwrap()));
    let answers = |table: Table<'_>| {
        let plain = |value: Result<i64, Error>| value.map_err(|error| error.to_string());
        let batch: Vec<_> = table.values(asked.iter().copied()).map(plain).collect();
        let singly = asked.iter().map(|&profile| plain(table.value(profile)));
        assert!(singly.eq(batch.iter().cloned()));
        batch
    };
    let sound = answers(Table::from_bytes(&bytes).unwrap());
    assert_eq!(sound.iter().filter(|value| value.is_err()).count(), 1);

    let end = bytes.len() - 20_000;
    (bytes[10_000..end].iter_mut().step_by(50_001)).for_each(|byte| *byte = !*byte);
    let checked = answers(Table::from_bytes(&bytes).unwrap().checked());
    let (refused, answered): (Vec<_>, Vec<_>) =
        (checked.iter().zip(&sound)).partition(|(value, _)| value.is_err());
    assert!(refused.len() > 100 && answered.len() > 100);
    assert!(answered.iter().all(|(value, sound)| value == sound));

    (bytes[10_000..end].iter_mut().step_by(7)).for_each(|byte| *byte = !*byte);
    answers(Table::from_bytes(&bytes).unwrap());
}

#[test]
fn a_forged_table_passes_the_proof_only_if_its_values_and_best_moves_are_right() {
    let game = with_ties(5, 5).game();
    let (whole, all) = (bytes(&game, Encoding::Tiny), profiles(&game, 252));
    let answers = |table: &Table<'_>| {
        let answer = |&profile| {
            let best = table.best_move(profile).ok()?;
            Some((table.value(profile).ok()?, best.map(fields)))
        };
        all.iter().map(answer).collect::<Vec<_>>()
    };
    let right = answers(&Table::from_vec(bytes(&game, Encoding::Fast)).unwrap());
    let mut wrong_moves = 0;
    for at in header::LEN + 8 * game.parameters().count()..whole.len() {
        let mut forged = whole.clone();
        forged[at] ^= 128 >> (at % 8);
        let table = Table::from_vec(repaired(&forged).unwrap()).unwrap();
        let proof = verify_deep(&table, |_| ControlFlow::Continue(()));
        assert_eq!(proof.is_ok(), answers(&table) == right, "byte {at}");
        wrong_moves += u32::from(matches!(proof, Err(VerifyError::WrongMove { .. })));
    }
    assert!(wrong_moves > 0);
}

/// Builds to a file until the watcher's `stop`th call, and returns how many calls there were.
fn build_until(stop: usize, game: &Staircase<'_>, path: &std::path::Path) -> (usize, Option<u64>) {
    let mut seen = Vec::new();
    let watcher = |progress: Progress| {
        seen.push(progress.done);
        match seen.len() < stop {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    };
    let builder = Builder::new().encoding(Encoding::Tiny);
    let built = builder.on_progress(watcher).to_file(game, path);
    assert!(seen.is_sorted(), "progress went back");
    assert!(matches!(built, Ok(_) | Err(BuildError::Stopped)));
    (seen.len(), built.ok().map(|report| report.resumed_bytes))
}

#[test]
fn a_build_resumes_from_any_point_in_either_layout() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.rtab");
    for (grid, split, has_moves) in [
        (Grid::random(8, 8, WIDEST, 1), Split::Bits(6), true),
        (with_ties(21, 4), Split::Ones(2), true),
        (Grid::random(6, 6, 5..=5, 1), Split::Bits(4), false),
    ] {
        let game = grid.game().with_split(split).unwrap();
        assert!(game.levels() > 25, "a resumed build looks 17 levels back");
        let expected = bytes(&game, Encoding::Tiny);
        assert_eq!(stores_moves(&expected), has_moves);
        let (calls, _) = build_until(usize::MAX, &game, &path);
        for stop in (1..=calls).rev().step_by(calls / 12) {
            assert_eq!(build_until(stop, &game, &path).1, None);
            let resumed = build_until(usize::MAX, &game, &path).1.unwrap();
            assert!(resumed > 0 || !has_moves || stop < calls / 2);
            assert!(std::fs::read(&path).unwrap() == expected, "after {stop}");
        }
    }
}
