//! Puzzles and dice: the examples `cube`, `ur` and `yahtzee`.

use retrotab::internal::Random;
use retrotab::rules::{Played, Summary};
use retrotab::{Encoding, Table};

use crate::programs::{UR_BASELINE, measure};
use crate::report::{Time, faster, row};
use crate::rules::Example;
use crate::timing::seconds;
use crate::yahtzee::Yahtzee;

/// The value of the start, and the table's bound on its error.
fn value_and_error(example: &Example) -> (f64, f64) {
    let value = example.run(&["query", &example.table, "start"]).output;
    let summary = Summary::of(&example.file()).unwrap().unwrap();
    (value.trim().parse().unwrap(), summary.error)
}

fn build_ur(pieces: &str, flags: &[&str], encoding: Encoding, chance_to_win: f64) -> f64 {
    let ur = Example::new("ur");
    let usage = ur.build(&[&["--pieces", pieces], flags].concat(), encoding);
    let work = format!("Ur, {pieces} pieces {}", flags.join(" "));
    ur.report(work.trim(), &usage, ur.file().positions());
    let (value, error) = value_and_error(&ur);
    assert!(
        ((value + 1.0) / 2.0 - chance_to_win).abs() <= error,
        "{value}"
    );
    usage.seconds
}

fn race_ur(pieces: &str) {
    let theirs = measure(UR_BASELINE, &[pieces]);
    let chance = theirs.output.split_whitespace().nth(1).unwrap();
    let ours = build_ur(pieces, &[], Encoding::Fast, chance.parse().unwrap());
    let work = format!("Ur, {pieces} pieces");
    faster(&work, ours, "plain value iteration", theirs.seconds);
}

pub fn run() {
    let cube = Example::new("cube");
    let usage = cube.build(&[], Encoding::Fast);
    assert_eq!(cube.file().positions(), 3_674_160);
    cube.report("The 2×2×2 cube", &usage, 3_674_160);
    race_ur("4");
}

pub fn run_ur_five() {
    race_ur("5");
}

/// Jeroen Olieslagers gives the starter's chance.
pub fn run_ur_seven() {
    build_ur("7", &[], Encoding::Fast, 0.515404732509);
}

pub fn run_ur_seven_tiny() {
    build_ur(
        "7",
        &["--tolerance", "2e-5"],
        Encoding::Tiny,
        0.515404732509,
    );
}

pub fn run_yahtzee() {
    let yahtzee = Example::new("yahtzee");
    let usage = yahtzee.build(&[], Encoding::Fast);
    yahtzee.report("Yahtzee", &usage, yahtzee.file().positions());
    let (mean, error) = value_and_error(&yahtzee);
    assert!((mean - 254.5877287).abs() <= error, "{mean}");

    // The first decision of a game has the most positions behind it.
    let game = Played::new(Yahtzee::new([1, 8191]).unwrap());
    let table = Table::new(yahtzee.file(), game).unwrap();
    let (throws, mut random) = (
        Vec::from_iter(table.moves(table.start()).unwrap()),
        Random(1),
    );
    let time = seconds(|| {
        for _ in 0..1000 {
            let thrown = throws[random.below(throws.len() as u64) as usize].next;
            assert!(table.best_move(thrown).unwrap().is_some());
        }
    });
    let work = "Yahtzee, the best move after the first throw";
    row(work, Time(time / 1000.0), "", (1000.0 / time, " a second"));
}
