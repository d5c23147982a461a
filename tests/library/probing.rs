//! What every probe promises, on the ready-made tables.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use retrotab::{
    AnyTable, Encoding, Error, Game, Index, Part, Table, TableFile, staircase, tictactoe,
};
use retrotab_build::Builder;

const BOARD: &[u8] = include_bytes!("../../tables/tictactoe.rtab");
const GRID: &[u8] = include_bytes!("../../tables/staircase-10x10.rtab");

fn positions<G: Game>(game: &G) -> impl Iterator<Item = G::Position> {
    let slots = |block| (0..game.block_len(block)).map(move |slot| Index { block, slot });
    (0..game.blocks())
        .flat_map(slots)
        .map(|index| game.position(index))
}

#[test]
fn bytes_open_at_any_alignment() {
    for padding in 0..16 {
        let padded = [&vec![0; padding], BOARD].concat();
        let table = tictactoe::Table::from_bytes(&padded[padding..])
            .unwrap()
            .checked();
        assert_eq!(table.value(".OO/X.O/OXO:x".parse().unwrap()).unwrap(), 2);
    }
}

#[test]
fn a_batch_answers_as_single_probes_do_and_in_order() {
    let table = staircase::Table::from_bytes(GRID).unwrap();
    let mut profiles: Vec<_> = positions(table.game()).step_by(97).collect();
    profiles[70] = "11".parse().unwrap();
    profiles[71] = "3,1".parse().unwrap();
    for len in [0, 1, 63, 64, 65, profiles.len()] {
        let asked = || profiles[..len].iter().copied();
        let singles: Vec<_> = asked().map(|profile| table.value(profile).ok()).collect();
        assert_eq!(
            table.values(asked()).map(Result::ok).collect::<Vec<_>>(),
            singles
        );
    }
}

/// Only a table that outgrows the cache is read ahead in a batch.
#[test]
fn a_batch_on_a_large_table_answers_and_refuses_as_single_probes_do() {
    let scores: Vec<i64> = (0..312).map(|n| n * n * 7919 % 100_003).collect();
    let game = staircase::Staircase::new(12, 13, &scores[..156], &scores[156..]).unwrap();
    let mut profiles: Vec<_> = positions(&game).step_by(211).collect();
    profiles[70] = "14".parse().unwrap();
    profiles[71] = "3,1".parse().unwrap();
    for encoding in [Encoding::Fast, Encoding::Small] {
        let mut bytes = Builder::new().encoding(encoding).to_vec(&game).unwrap();
        assert!(bytes.len() > 4 << 20);
        bytes[1 << 20] ^= 1;
        let open = || staircase::Table::from_bytes(&bytes).unwrap();
        for (table, is_checked) in [(open(), false), (open().checked(), true)] {
            let text = |answer: Result<i64, Error>| answer.map_err(|error| error.to_string());
            let batch: Vec<_> = table.values(profiles.iter().copied()).map(text).collect();
            let singles = profiles.iter().map(|&profile| text(table.value(profile)));
            assert!(singles.eq(batch.iter().cloned()));
            let refused = batch.iter().filter(|answer| answer.is_err()).count();
            assert!(batch[70].is_err());
            assert_eq!(refused > 1, is_checked);

            // A batch may end at any point of a group, and `fold` may take over from `next` at any.
            for len in 0..140 {
                let mut values = table.values(profiles[..len].iter().copied());
                let mut found = Vec::from_iter((0..len / 3).map(|_| text(values.next().unwrap())));
                assert_eq!(values.size_hint(), (len - len / 3, Some(len - len / 3)));
                values.for_each(|answer| found.push(text(answer)));
                assert_eq!(found, batch[..len]);
            }
        }
    }
}

#[test]
fn the_best_line_scores_the_value() {
    let table = staircase::Table::from_bytes(GRID).unwrap();
    for profile in positions(table.game()).step_by(499) {
        let line: Vec<_> = table.best_line(profile).map(Result::unwrap).collect();
        assert_eq!(line.len(), 100 - profile.taken());
        let total: i64 = line.iter().map(|step| step.score).sum();
        assert_eq!(total, table.value(profile).unwrap());
    }
}

#[test]
fn each_kind_of_bad_file_has_its_own_error() {
    let open = |bytes: &[u8]| tictactoe::Table::from_bytes(bytes).unwrap_err();
    let with = |at: usize, byte| [&BOARD[..at], &[byte], &BOARD[at + 1..]].concat();
    assert!(matches!(open(b""), Error::Empty));
    assert!(matches!(open(b"2 3\n2 7 3\n"), Error::NotATable));
    assert!(matches!(
        open(&BOARD[..50]),
        Error::Truncated { found: 50, .. }
    ));
    assert!(matches!(
        open(&BOARD[..5000]),
        Error::Truncated { found: 5000, .. }
    ));
    assert!(matches!(
        open(&[BOARD, b"\n"].concat()),
        Error::Extended { .. }
    ));
    assert!(matches!(
        open(&with(8, 3)),
        Error::NewerVersion { found: 3 }
    ));
    assert!(matches!(
        open(&with(20, 0)),
        Error::Damaged {
            part: Part::Header,
            ..
        }
    ));
    assert!(matches!(
        open(&with(104, 4)),
        Error::Damaged {
            part: Part::Parameters,
            ..
        }
    ));
    assert!(matches!(open(GRID), Error::WrongGame { .. }));
}

#[test]
fn a_checked_probe_fails_only_where_the_damage_is() {
    let mut bytes = GRID.to_vec();
    bytes[100_000] ^= 1;
    let good = staircase::Table::from_bytes(GRID).unwrap();
    let plain = staircase::Table::from_bytes(&bytes).unwrap();
    let checked = staircase::Table::from_bytes(&bytes).unwrap().checked();
    let (mut misread, mut refused) = (0, 0);
    for profile in positions(good.game()) {
        let expected = good.value(profile).unwrap();
        misread += usize::from(plain.value(profile).unwrap() != expected);
        match checked.value(profile) {
            Ok(value) => assert_eq!(value, expected),
            Err(Error::Damaged {
                part: Part::Values,
                start: 98_304,
                end: 102_400,
            }) => refused += 1,
            Err(other) => panic!("{other}"),
        }
    }
    assert_eq!(misread, 1);
    // A chunk holds about 1,700 values.
    assert!((1_000..2_500).contains(&refused), "{refused}");
}

#[test]
fn a_chunk_that_has_passed_vouches_for_no_other() {
    let good = staircase::Table::from_bytes(GRID).unwrap();
    let directory = u64::from_le_bytes(*GRID[80..].first_chunk().unwrap()) as usize;
    // The end of a value that begins in the chunk before, and the base of a middle block.
    for at in [10 * 4096, 50 * 4096, directory + 16 * 170 + 8] {
        let mut bytes = GRID.to_vec();
        bytes[at] ^= 1;
        let plain = staircase::Table::from_bytes(&bytes).unwrap();
        let checked = staircase::Table::from_bytes(&bytes).unwrap().checked();
        let mut misread = Vec::new();
        for profile in positions(good.game()) {
            _ = checked.value(profile);
            if plain.value(profile).unwrap() != good.value(profile).unwrap() {
                misread.push(profile);
            }
        }
        assert!(!misread.is_empty(), "{at}");
        for profile in misread {
            let answer = checked.value(profile);
            assert!(matches!(answer, Err(Error::Damaged { .. })), "{at}");
        }
    }
}

#[test]
fn tables_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<AnyTable<'_>>();
    is_shareable::<TableFile<'_>>();
    let table = tictactoe::Table::from_bytes(BOARD).unwrap().checked();
    let board = "XXX/XXX/XXX:o".parse().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(table.value(board).unwrap(), -8));
        }
    });
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[allow(unsafe_code)]
// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn opening_borrowed_bytes_and_probing_never_allocate() {
    fn probe<G: Game>(table: &Table<'_, G>, position: G::Position) {
        black_box(table.value(position).unwrap());
        black_box(table.moves(position).unwrap().last());
        black_box(table.best_line(position).last());
        black_box(table.values([position; 100]).last());
    }
    let before = ALLOCATIONS.get();
    let grid = staircase::Table::from_bytes(GRID).unwrap();
    probe(&grid, grid.parse("3,1").unwrap());
    let board = tictactoe::Table::from_bytes(BOARD).unwrap();
    probe(&board, board.start());
    assert_eq!(ALLOCATIONS.get(), before);

    let checked = grid.checked();
    let before_probing = ALLOCATIONS.get();
    assert!(
        before_probing > before,
        "the count sees the list of checked chunks"
    );
    probe(&checked, checked.start());
    assert_eq!(ALLOCATIONS.get(), before_probing);
}
