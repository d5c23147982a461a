//! Spawning the command for each of a hundred thousand faults would be slow, so all of them go
//! through the calls that it makes, and a sample through the command itself.

use std::fs;
use std::ops::ControlFlow;

use retrotab::internal::{chunk, header};
use retrotab::{AnyTable, Encoding, Error, GridGame, Table, TableFile, staircase, tictactoe};
use retrotab_build::{Builder, Solvable, verify_deep};

use crate::common::oracle::{Boards, Grid};
use crate::common::{feed, retrotab, run};
use crate::fixtures::*;

/// A whole table, and some positions with their true values.
struct Case {
    bytes: Vec<u8>,
    answers: Vec<(String, i64)>,
}

/// The first table has one chunk. The second has three, so damage leaves some answers whole.
/// The third stores moves.
fn cases() -> [Case; 3] {
    let profiles = |grid: &Grid| {
        let values = grid.values().into_iter();
        values
            .map(|(lengths, value)| (profile_text(&lengths), value))
            .collect()
    };
    let wide = Grid::random(5, 5, 0..=1 << 39, 1);
    let tiny = fs::read(table_of(&wide.game(), Encoding::Tiny)).unwrap();
    assert_eq!(TableFile::from_bytes(&tiny).unwrap().format_version(), 2);
    let mut oracle = Boards::new(3, 3, 3, "difference");
    let boards = Boards::all(9).step_by(2801).map(|mut cells| {
        let (value, _) = oracle.minimax(&mut cells, b'X').unwrap();
        (board_text(&cells, 3, b'X'), value)
    });
    [
        Case {
            bytes: fs::read(sample()).unwrap(),
            answers: profiles(&sample_grid()),
        },
        Case {
            bytes: fs::read(difference()).unwrap(),
            answers: boards.collect(),
        },
        Case {
            bytes: tiny,
            answers: profiles(&wide),
        },
    ]
}

/// Every unfinished board of 3×3 with equal counts, and X to move.
fn tiny_board() -> Case {
    let game = tictactoe::TicTacToe::new(3, 3, 3, tictactoe::Rule::Classic).unwrap();
    let mut oracle = Boards::new(3, 3, 3, "classic");
    let count = |cells: &[u8], mark| cells.iter().filter(|&&cell| cell == mark).count();
    let even = Boards::all(9).filter(|cells| count(cells, b'X') == count(cells, b'O'));
    let answers = even.filter_map(|mut cells| {
        let (value, plies) = oracle.minimax(&mut cells, b'X')?;
        (plies > 0).then(|| (board_text(&cells, 3, b'X'), value))
    });
    Case {
        bytes: fs::read(table_of(&game, Encoding::Tiny)).unwrap(),
        answers: answers.collect(),
    }
}

/// There is a fault for each bit, which flips it, and then one for each shorter length.
fn faults(whole: &[u8]) -> std::ops::Range<usize> {
    0..9 * whole.len()
}

fn with_fault(whole: &[u8], fault: usize) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    match bytes.get_mut(fault / 8) {
        Some(byte) => *byte ^= 1 << (fault % 8),
        None => bytes.truncate(fault - 8 * whole.len()),
    }
    bytes
}

/// How many of the positions are answered, all of them rightly.
fn answered<G: GridGame>(table: &Table<'_, G>, answers: &[(String, i64)]) -> usize {
    let positions = answers.iter().map(|(text, _)| table.parse(text).unwrap());
    let mut count = 0;
    for (found, (text, expected)) in table.values(positions).zip(answers) {
        match found {
            Ok(value) => assert_eq!(value.into().number(), *expected, "{text}"),
            Err(Error::Damaged { .. }) => continue,
            Err(other) => panic!("{text}: {other}"),
        }
        count += 1;
    }
    count
}

#[test]
fn every_flip_and_truncation_fails_verify_and_gives_no_wrong_value() {
    let (mut survivors, mut tiny) = (0, tiny_board());
    tiny.answers.truncate(100);
    for Case { bytes, answers } in cases().into_iter().chain([tiny]) {
        for fault in faults(&bytes) {
            let bytes = with_fault(&bytes, fault);
            let Ok(table) = TableFile::from_bytes(&bytes).and_then(AnyTable::try_from) else {
                continue;
            };
            assert!(table.file().verify().is_err(), "fault {fault}");
            let table = table.checked();
            survivors += retrotab::with_built_in!(table.built_in().unwrap().clone(), game => {
                answered(&table.typed(game).unwrap(), &answers)
            });
        }
    }
    assert!(survivors > 0, "a probe should check only what it reads");
}

#[test]
fn the_command_agrees_on_a_sample_of_those() {
    for Case { bytes, answers } in cases() {
        let (input, expected): (String, String) = (answers.iter())
            .map(|(text, value)| (format!("{text}\n"), format!("{value}\n")))
            .unzip();
        for fault in faults(&bytes).step_by((faults(&bytes).len() / 60) | 1) {
            let file = file_of(&with_fault(&bytes, fault));
            let name = file.to_str().unwrap();
            run(&[&"verify", &file]).refused(&[name]);
            let query = feed(&mut retrotab(&[&"query", &file]), &input);
            assert!(expected.starts_with(&query.out), "fault {fault}");
            if query.out != expected {
                query.refused(&[name]);
            }
        }
    }
}

#[test]
fn each_kind_of_bad_file_has_its_own_message_in_every_subcommand() {
    let whole = fs::read(sample()).unwrap();
    let flipped = |byte: usize| with_fault(&whole, 8 * byte + 1);
    for (bytes, message) in [
        (Vec::new(), "empty"),
        (sample_grid().text().into(), "not a retrotab table"),
        (whole[..whole.len() - 1].into(), "truncated"),
        ([&whole[..], b"\n"].concat(), "extra bytes"),
        (flipped(8), "format version 3"),
        (flipped(50), "damaged in its header"),
        (flipped(header::LEN), "damaged in its game parameters"),
    ] {
        let file = file_of(&bytes);
        for subcommand in ["query", "show", "play", "info", "verify", "export"] {
            let refusal = run(&[&subcommand, &file]);
            refusal.refused(&[file.to_str().unwrap(), message]);
            assert_eq!(refusal.out, "");
        }
    }
    run(&[&"info", &"no-such.rtab"]).refused(&["no-such.rtab"]);
    run(&[&"info", &"."]).refused(&["not a regular file"]);
}

fn first_value_byte(table: &[u8]) -> usize {
    header::LEN + 8 * TableFile::from_bytes(table).unwrap().parameters().count()
}

#[test]
fn no_subcommand_answers_from_damaged_values() {
    let whole = fs::read(sample()).unwrap();
    let file = file_of(&with_fault(&whole, 8 * first_value_byte(&whole)));
    let message = [file.to_str().unwrap(), "damaged in its values"];
    for (refusal, out) in [
        (run(&[&"verify", &file, &"--deep"]), ""),
        (run(&[&"query", &file, &"0", &"--json"]), ""),
        (run(&[&"show", &file]), ""),
        (run(&[&"export", &file]), "position,value,best\n"),
    ] {
        refusal.refused(&message);
        assert_eq!(refusal.out, out);
    }
    run(&[&"play", &file]).refused(&message);
}

/// Flips a bit of the first chunk, and gives the chunk the checksum of its new bytes.
fn forged(whole: &[u8], bit: usize) -> Vec<u8> {
    let (mut bytes, start) = (with_fault(whole, bit), first_value_byte(whole) as u64);
    let mut guesses = (start..whole.len() as u64).map(|end| chunk::Chunks { start, end });
    let fills_the_file = |chunks: &chunk::Chunks| chunks.file_len() == Some(whole.len() as u64);
    let chunks = guesses.find(fills_the_file).unwrap();
    let sum = chunk::chunk_checksum(0, &bytes[start as usize..chunks.span(0).end as usize]);
    bytes[chunks.end as usize..][..8].copy_from_slice(&sum.to_le_bytes());
    bytes
}

#[test]
fn deep_verify_catches_one_wrong_value_under_correct_checksums() {
    for path in [sample(), difference()] {
        let proof = run(&[&"verify", &path, &"--deep"]).answers();
        assert!(proof.contains("every value follows from the rules"));

        let whole = fs::read(path).unwrap();
        let file = file_of(&forged(&whole, 8 * first_value_byte(&whole)));
        assert!(run(&[&"verify", &file]).answers().contains(": ok"));
        let refusal = run(&[&"verify", &file, &"--deep"]);
        refusal.refused(&["wrong value at position"]);
        assert_eq!(refusal.out, "");
    }
}

#[test]
fn a_forged_tiny_board_passes_deep_verify_only_if_all_its_values_are_right() {
    let Case { bytes, answers } = tiny_board();
    let mut refused = 0;
    for bit in 8 * first_value_byte(&bytes)..8 * (bytes.len() - 8) {
        let Ok(table) = tictactoe::Table::from_vec(forged(&bytes, bit)) else {
            continue;
        };
        let is_right = |(text, value): &(String, i64)| {
            let found = table.value(table.parse(text).unwrap());
            found.is_ok_and(|found| found.number() == *value)
        };
        match verify_deep(&table, |_| ControlFlow::Continue(())) {
            Ok(()) => assert!(answers.iter().all(is_right), "bit {bit}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_sample_proves_a_sound_table_and_catches_a_forged_one() {
    let Case { bytes, .. } = tiny_board();
    let sampled = |bytes: &[u8]| run(&[&"verify", &file_of(bytes), &"--sample", &"2000"]);
    let proof = sampled(&bytes).answers();
    assert!(
        proof.contains("a sample of 2,000 values follows"),
        "{proof}"
    );
    let whole = fs::read(sample()).unwrap();
    sampled(&forged(&whole, 8 * first_value_byte(&whole))).refused(&["wrong value at position"]);
}

#[test]
fn a_forged_table_passes_deep_verify_only_if_all_its_values_are_right() {
    let (whole, values) = (fs::read(sample()).unwrap(), sample_grid().values());
    for bit in 8 * first_value_byte(&whole)..8 * (whole.len() - 8) {
        let table = staircase::Table::from_vec(forged(&whole, bit)).unwrap();
        table.verify().unwrap();
        let is_right = values.iter().all(|(lengths, &value)| {
            table.value(table.profile(lengths).unwrap()).ok() == Some(value)
        });
        let proof = verify_deep(&table, |_| ControlFlow::Continue(()));
        assert_eq!(proof.is_ok(), is_right, "bit {bit}");
    }
}

/// These have several bands, and the board has games that end early and slots that are no position.
#[test]
fn the_proof_by_blocks_catches_a_wrong_value_in_any_slot() {
    fn check<G: GridGame + Solvable>(game: &G, open: impl Fn(Vec<u8>) -> Table<'static, G>) {
        let whole = Builder::new().to_vec(game).unwrap();
        let all = (0..game.blocks()).flat_map(|it| game.positions_in(it, 0..game.block_len(it)));
        let (all, sound) = (Vec::from_iter(all), open(whole.clone()));
        let first = first_value_byte(&whole);
        for bit in (8 * first..8 * (first + 2000)).step_by(97) {
            let table = open(forged(&whole, bit));
            let is_right = all
                .iter()
                .all(|&it| table.score(it).ok() == sound.score(it).ok());
            let proof = verify_deep(&table, |_| ControlFlow::Continue(()));
            assert_eq!(proof.is_ok(), is_right, "bit {bit}");
        }
    }
    let board = tictactoe::TicTacToe::new(2, 4, 3, tictactoe::Rule::Classic).unwrap();
    check(&board, |bytes| tictactoe::Table::from_vec(bytes).unwrap());
    for (rows, columns) in [(7, 7), (22, 3)] {
        let grid = crate::common::oracle::Grid::random(rows, columns, 0..=999, 1).game();
        check(&grid, |bytes| staircase::Table::from_vec(bytes).unwrap());
    }
}
