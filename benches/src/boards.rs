//! Boards in the `tiny` encoding.

use retrotab::tictactoe::{Board, Table};
use retrotab::{Game, GridGame};

use crate::build::Site;
use crate::five;
use crate::programs::retrotab;
use crate::report::{Time, row};
use crate::timing::{median, seconds};

pub fn run() {
    for (size, line) in [("3x3", "3"), ("4x4", "3"), ("4x4", "4"), ("4x5", "4")] {
        let site = build(size, line, "classic");
        report_probes(&open(&site));
    }
    report_proof(&build("4x4", "4", "classic"));
}

pub fn run_five() {
    checked_five();
}

pub fn run_five_with_proof() {
    report_proof(&checked_five());
}

pub fn run_other_large() {
    for (size, line, rule, known) in [
        ("5x5", "3", "classic", Some(-1)),
        ("4x6", "4", "classic", None),
        ("5x5", "5", "classic", Some(0)),
        ("5x5", "4", "misere", None),
    ] {
        let site = build(size, line, rule);
        retrotab(&["verify", &site.table, "--sample", "100000"]);
        let table = open(&site);
        let value = table.value(table.start()).unwrap();
        assert!(known.is_none_or(|known| known == value.number()));
        println!("| Its empty board | {value:?} |  |  |");
    }
}

fn checked_five() -> Site {
    let site = build("5x5", "4", "classic");
    let table = open(&site);
    report_probes(&table);
    five::check_published_facts(&table);
    five::check_against_a_search(&table, &played(&table));
    site
}

fn build(size: &str, line: &str, rule: &str) -> Site {
    let site = Site::new();
    let game = ["tictactoe", "--size", size, "--line", line, "--rule", rule];
    let usage = site.build(&[&game[..], &["--encoding", "tiny"]].concat());
    let size = size.replace('x', "×");
    site.report(
        &format!("`build`, {size}, {line} in a row, `{rule}`"),
        &usage,
    );
    site
}

fn open(site: &Site) -> Table<'static> {
    Table::read(&site.table).unwrap()
}

/// The boards of games of random moves, shuffled.
fn played(table: &Table<'_>) -> Vec<Board> {
    let (game, mut rng, mut boards) = (table.game(), fastrand::Rng::with_seed(3), Vec::new());
    while boards.len() < 1 << 20 {
        let next = |&board: &Board| Some(rng.choice(Vec::from_iter(game.moves(board)))?.next);
        boards.extend(std::iter::successors(Some(game.start()), next));
    }
    rng.shuffle(&mut boards);
    boards
}

fn report_probes(table: &Table<'_>) {
    let boards = played(table);
    let probe = |&board: &Board| table.score(board).unwrap();
    let round = |_| seconds(|| boards.iter().map(probe).sum::<i64>()) / boards.len() as f64;
    let time = median((0..5).map(round).collect());
    row("A probe of it", "", "", (1e9 * time, " ns"));
}

fn report_proof(site: &Site) {
    let usage = retrotab(&["verify", &site.table, "--deep"]);
    let peak = (usage.peak_megabytes, " MB of memory");
    row("`verify --deep` of it", Time(usage.seconds), "", peak);
}
