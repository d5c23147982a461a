//! Builds under a cap on memory. A cap of one byte sends every full page to disk.

use std::fs;
use std::ops::ControlFlow;

use retrotab::rules::{Keyed, Played, Rules};
use retrotab::{Encoding, Side, Step, Table, TableFile};
use retrotab_build::{BuildError, Buildable, Builder, Progress};

use super::{ENCODINGS, bytes_of};
use crate::common::graph::{OutcomeGraph, SumGraph};

fn check_same_bytes(game: &impl Buildable) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.rtab");
    for encoding in ENCODINGS {
        let mut most_spilled = 0;
        let watcher = |_| {
            let spill = fs::metadata(folder.path().join("graph.rtab.partial-spill0"));
            most_spilled = most_spilled.max(spill.map_or(0, |it| it.len()));
            ControlFlow::Continue(())
        };
        let capped = Builder::new().encoding(encoding).memory(1);
        capped.on_progress(watcher).to_file(game, &path).unwrap();
        assert!(most_spilled > 100_000, "{most_spilled}");
        assert!(fs::read(&path).unwrap() == bytes_of(game, encoding));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_cap() {
    check_same_bytes(&Keyed(OutcomeGraph::random(90_000, 2, 3).connected()));
    check_same_bytes(&Keyed(SumGraph::random(90_000, 2, 4).connected()));
}

#[test]
fn a_single_tier_is_solved_a_few_steps_at_a_time() {
    let game = Keyed(OutcomeGraph::random(3000, 1, 5).connected());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.rtab");
    let mut reports = 0;
    let count = |_| {
        reports += 1;
        ControlFlow::Continue(())
    };
    let expected = Builder::new().on_progress(count).to_vec(&game).unwrap();
    // Each try has a tenth of the steps, so it gets there only if it keeps work within the tier.
    let is_built = |_: &u32| {
        let mut left = reports / 10;
        let watcher = |_: Progress| {
            left -= 1;
            match left {
                ..=0 => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        };
        let mut builder = Builder::new().memory(1).on_progress(watcher);
        match builder.to_file(&game, &path) {
            Err(BuildError::Stopped) => false,
            built => built.map(|_| true).unwrap(),
        }
    };
    assert!((1..30).find(is_built).is_some_and(|tries| tries > 5));
    assert!(fs::read(&path).unwrap() == expected);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

/// Each number is a tier. The start leads to the next `width`, and any other to the next one.
struct Ladder {
    top: u64,
    width: u64,
}

impl Rules for Ladder {
    type Position = (u64, Side);
    type Action = u64;
    type Key = u64;

    const NAME: &'static str = "ladder";

    fn start(&self) -> (u64, Side) {
        (0, Side::Max)
    }

    fn to_move(&self, (_, side): (u64, Side)) -> Side {
        side
    }

    fn moves(&self, (rung, side): (u64, Side)) -> impl Iterator<Item = Step<u64, (u64, Side)>> {
        let width = if rung == 0 { self.width } else { 1 };
        (1..=width.min(self.top - rung)).map(move |action| Step {
            action,
            score: 0,
            next: (rung + action, !side),
        })
    }

    fn result(&self, (_, side): (u64, Side)) -> i64 {
        side.orient(-1)
    }

    fn key(&self, (rung, _): (u64, Side)) -> u64 {
        rung
    }

    fn position(&self, rung: u64) -> (u64, Side) {
        (rung, Side::Max)
    }

    fn tier(&self, (rung, _): (u64, Side)) -> u64 {
        rung
    }
}

fn plies_to_win(top: u64, width: u64, memory: u64) -> Option<u32> {
    let game = Played::new(Ladder { top, width });
    let mut builder = Builder::new().encoding(Encoding::Fast).memory(memory);
    let file = TableFile::from_vec(builder.to_vec(&game).unwrap()).unwrap();
    let table = Table::new(file, game).unwrap();
    table.value(table.start()).unwrap().plies()
}

#[test]
fn a_start_may_reach_thirty_thousand_tiers() {
    assert_eq!(plies_to_win(30_002, 30_000, 100_000_000), Some(3));
}

#[test]
#[ignore = "takes half a minute, optimised"]
fn a_game_may_have_a_million_tiers() {
    assert_eq!(plies_to_win(1_000_001, 1, 2_000_000_000), Some(1_000_001));
}

#[test]
fn endless_tiers_end_in_an_error() {
    let (top, width) = (u64::MAX, 1);
    let built = Builder::new()
        .memory(1)
        .to_vec(&Keyed(Ladder { top, width }));
    assert!(matches!(
        built,
        Err(BuildError::Outgrown {
            found: 10_000..,
            ..
        })
    ));
}
