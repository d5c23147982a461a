//! Probes of mapped tables.

use std::collections::HashMap;
use std::fs::File;
use std::hint::black_box;
use std::process::Command;

use memmap2::Mmap;
use retrotab::internal::tiny_staircase::stops::PERIOD;
use retrotab::staircase::{Profile, Table};
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab::{Encoding, Game, GridGame, Index, TableFile};
use retrotab_benches::{grid, profiles};
use retrotab_build::{Builder, Solvable};
use tempfile::TempPath;

use crate::bare::{BareReader, outline};
use crate::report::{faster, slower};
use crate::timing::{best_of, race, seconds};

const PROBES: usize = 1 << 22;

fn build(side: usize, encoding: Encoding) -> TempPath {
    build_game(&grid(side, side, 1), encoding)
}

fn build_game(game: &impl Solvable, encoding: Encoding) -> TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    Builder::new()
        .encoding(encoding)
        .to_file(game, &path)
        .unwrap();
    path
}

fn map(path: &TempPath) -> Table<'static> {
    // SAFETY: nothing else knows of the file.
    unsafe { Table::map(path) }.unwrap()
}

/// The seconds a probe, where `sum` makes them all.
fn each(sum: impl FnOnce() -> i64) -> f64 {
    seconds(sum) / PROBES as f64
}

/// The same, for probes so slow that [`PROBES`] of them would take too long.
fn each_of<T>(asked: &[Profile], probe: impl Fn(Profile) -> T) -> f64 {
    let all = || {
        asked
            .iter()
            .for_each(|&profile| _ = black_box(probe(profile)))
    };
    seconds(all) / asked.len() as f64
}

fn one_by_one(table: &Table<'_>, asked: &[Profile]) -> f64 {
    each(|| {
        asked
            .iter()
            .map(|&profile| table.value(profile).unwrap())
            .sum()
    })
}

fn batch(table: &Table<'_>, asked: &[Profile]) -> f64 {
    each(|| {
        table
            .values(asked.iter().copied())
            .map(Result::unwrap)
            .sum()
    })
}

/// A `for` loop takes the values one by one, where `sum` leaves the loop to the batch.
fn batch_in_a_loop(table: &Table<'_>, asked: &[Profile]) -> f64 {
    each(|| {
        let mut sum = 0;
        for value in table.values(asked.iter().copied()) {
            sum += value.unwrap();
        }
        sum
    })
}

fn against_a_hash_map(side: usize) {
    let (fast, small) = (build(side, Encoding::Fast), build(side, Encoding::Small));
    let (table, checked, small) = (map(&fast), map(&fast).checked(), map(&small));
    let game = table.game();
    let indices = |block| (0..game.block_len(block)).map(move |slot| Index { block, slot });
    let all = (0..game.blocks())
        .flat_map(indices)
        .map(|index| game.position(index));
    // An outline hashes faster than a profile.
    let entry = |profile| (outline(profile), table.value(profile).unwrap() as i32);
    let hash_map: HashMap<u64, i32> = all.map(entry).collect();
    let asked = profiles(game, PROBES);
    let keys: Vec<_> = asked.iter().copied().map(outline).collect();
    let [ours, together, looped, theirs, checked, small] = race(
        9,
        [
            &mut || one_by_one(&table, &asked),
            &mut || batch(&table, &asked),
            &mut || batch_in_a_loop(&table, &asked),
            &mut || each(|| keys.iter().map(|key| i64::from(hash_map[key])).sum()),
            &mut || one_by_one(&checked, &asked),
            &mut || one_by_one(&small, &asked),
        ],
    );
    faster(
        &format!("One random probe, {side}×{side}"),
        ours,
        "`HashMap`",
        theirs,
    );
    slower("The same, as a batch", together, "one at a time", ours);
    slower("The batch in a `for` loop", looped, "one at a time", ours);
    slower("The same, checked", checked, "unchecked", ours);
    slower("The same, `small`", small, "`fast`", ours);
}

fn against_an_array(table: &Table<'_>) {
    let array: Vec<i32> = (0..table.game().positions() as i32).collect();
    let places: Vec<_> = (0..PROBES)
        .map(|_| fastrand::usize(..array.len()))
        .collect();
    let asked = profiles(table.game(), PROBES);
    let reader = BareReader::new(table);
    let key = |&profile: &Profile| (outline(profile), profile.taken() % 2 == 1);
    let keys: Vec<_> = asked.iter().map(key).collect();
    // SAFETY: the table was just built, and the outlines are of its grid.
    let read = |&(outline, second_moves): &_| unsafe { reader.value(outline, second_moves) };
    let values = table.values(asked.iter().copied()).map(Result::unwrap);
    assert!(values.eq(keys.iter().map(read)));
    let [ours, theirs, single, bare] = best_of(
        9,
        [
            &mut || batch(table, &asked),
            &mut || each(|| places.iter().map(|&place| i64::from(array[place])).sum()),
            &mut || one_by_one(table, &asked),
            &mut || each(|| keys.iter().map(read).sum()),
        ],
    );
    let (side, rival) = (table.game().rows(), "an `i32` array");
    let work = format!("Batch of random probes, {side}×{side}");
    slower(&work, ours, rival, theirs);
    let work = "The same, one at a time";
    slower(work, single, rival, theirs);
    slower(work, single, "a bare reader", bare);

    let few = Vec::from_iter(asked[..1000].iter().copied().cycle().take(PROBES));
    let [together, single] = best_of(
        9,
        [&mut || batch(table, &few), &mut || one_by_one(table, &few)],
    );
    slower(
        "A batch whose reads are all cached",
        together,
        "one at a time",
        single,
    );
}

fn open_and_probe(path: &TempPath) -> f64 {
    seconds(|| {
        let table = map(path);
        black_box(table.value(table.start()).unwrap());
        table
    })
}

/// The seconds that `work` takes on a table that the system holds nothing of.
fn cold(path: &TempPath, work: impl FnOnce()) -> f64 {
    let mut evict = Command::new("dd");
    evict
        .arg(format!("if={}", path.display()))
        .args(["iflag=nocache", "count=0", "status=none"]);
    assert!(evict.status().unwrap().success());
    seconds(work)
}

/// The library advises that probes are random, and lifts that advice for a sweep.
fn from_disk(path: &TempPath) {
    let compare = |name: &str, work: &dyn Fn(&Table<'_>)| {
        let mut hinted = || cold(path, || work(&map(path)));
        let mut unhinted = || {
            // SAFETY: nothing else knows of the file.
            let bytes = unsafe { Mmap::map(&File::open(path).unwrap()) }.unwrap();
            cold(path, || work(&Table::from_bytes(&bytes).unwrap()))
        };
        let [ours, theirs] = race(5, [&mut hinted, &mut unhinted]);
        slower(
            &format!("Open and {name}, 16×16, from disk"),
            ours,
            "no advice",
            theirs,
        );
    };
    for (name, count) in [("one probe", 1), ("20,000 probes", 20_000)] {
        let asked = profiles(&grid(16, 16, 1), count);
        compare(name, &|table| _ = one_by_one(table, &asked));
    }
    compare("`verify`", &|table| table.verify().unwrap());
}

pub fn run_tiny() {
    let (fast, tiny) = (build(13, Encoding::Fast), build(13, Encoding::Tiny));
    let (fast, checked, tiny) = (map(&fast), map(&tiny).checked(), map(&tiny));
    let asked = profiles(tiny.game(), 1 << 16);
    let is_farthest = |profile: &Profile| (13 * 13 - profile.taken() as u32) % PERIOD == PERIOD - 1;
    let farthest = profiles(tiny.game(), 1 << 19)
        .into_iter()
        .filter(is_farthest);
    let farthest: Vec<_> = farthest.collect();
    let [ours, theirs, checked, longest, best, moves] = race(
        9,
        [
            &mut || each_of(&asked, |profile| tiny.value(profile).unwrap()),
            &mut || each_of(&asked, |profile| fast.value(profile).unwrap()),
            &mut || each_of(&asked, |profile| checked.value(profile).unwrap()),
            &mut || each_of(&farthest, |profile| tiny.value(profile).unwrap()),
            &mut || each_of(&asked, |profile| tiny.best_move(profile).unwrap()),
            &mut || {
                each_of(&asked[..1 << 13], |profile| {
                    tiny.moves(profile).unwrap().count()
                })
            },
        ],
    );
    slower("One random probe, 13×13, `tiny`", ours, "`fast`", theirs);
    slower("The same, checked", checked, "unchecked", ours);
    slower("The longest walks alone", longest, "any", ours);
    slower("`best_move`", best, "a value", ours);
    slower("`moves`", moves, "a value", ours);

    let tiny = build(16, Encoding::Tiny);
    let tiny = map(&tiny);
    let asked = profiles(tiny.game(), 1 << 16);
    let sum = || {
        tiny.values(asked.iter().copied())
            .map(Result::unwrap)
            .sum::<i64>()
    };
    let [batch, single] = race(
        9,
        [&mut || seconds(sum) / asked.len() as f64, &mut || {
            each_of(&asked, |profile| tiny.value(profile).unwrap())
        }],
    );
    faster(
        "Batch of random probes, 16×16, `tiny`",
        batch,
        "one at a time",
        single,
    );
}

pub fn run_batches() {
    against_an_array(&map(&build(15, Encoding::Fast)));

    let oblong = grid(8, 40, 1);
    against_single_probes("8×40", &profiles(&oblong, PROBES), oblong);
    let board = TicTacToe::new(3, 6, 4, Rule::Difference).unwrap();
    let indices = std::iter::repeat_with(|| Index {
        block: fastrand::u64(4..board.blocks()),
        slot: fastrand::u64(..board.block_len(4).min(board.block_len(5))),
    });
    let boards = Vec::from_iter(indices.take(PROBES).map(|index| board.position(index)));
    against_single_probes("a 3×6 board", &boards, board);
}

fn against_single_probes<G: Solvable>(name: &str, asked: &[G::Position], game: G) {
    let path = build_game(&game, Encoding::Fast);
    // SAFETY: nothing else knows of the file.
    let table = retrotab::Table::new(unsafe { TableFile::map(&path) }.unwrap(), game).unwrap();
    let keep = |value: Result<G::Value, _>| _ = black_box(value.unwrap());
    let [together, single] = best_of(
        9,
        [
            &mut || seconds(|| table.values(asked.iter().copied()).for_each(keep)) / PROBES as f64,
            &mut || seconds(|| asked.iter().for_each(|&it| keep(table.value(it)))) / PROBES as f64,
        ],
    );
    faster(
        &format!("Batch of random probes, {name}"),
        together,
        "one at a time",
        single,
    );
}

pub fn run() {
    against_a_hash_map(10);
    against_a_hash_map(13);

    let (large, little) = (build(16, Encoding::Fast), build(10, Encoding::Fast));
    let [ours, theirs] = race(
        1001,
        [&mut || open_and_probe(&large), &mut || {
            open_and_probe(&little)
        }],
    );
    slower("Open and first probe, 16×16, cached", ours, "10×10", theirs);

    from_disk(&large);
}
