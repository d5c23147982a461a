//! Threads, progress, estimates and resuming.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use retrotab::Encoding;
use retrotab::rules::Keyed;
use retrotab_build::{BuildError, Builder, Report};

use super::{ENCODINGS, bytes_of};
use crate::common::graph::OutcomeGraph;
use crate::connect_four::ConnectFour;

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let game = Keyed(OutcomeGraph::random(90_000, 2, 3).connected());
    for encoding in ENCODINGS {
        let on = |threads| {
            Builder::new()
                .encoding(encoding)
                .threads(threads)
                .to_vec(&game)
        };
        assert!(on(1).unwrap() == on(5).unwrap(), "{encoding}");
    }
}

#[test]
fn progress_counts_what_is_found_and_then_what_is_solved() {
    let (game, mut seen) = (Keyed(ConnectFour::new([4, 4]).unwrap()), Vec::new());
    let watcher = |progress| {
        seen.push(progress);
        ControlFlow::Continue(())
    };
    let bytes = Builder::new().on_progress(watcher).to_vec(&game).unwrap();
    let (finding, solving) = seen.split_at(seen.partition_point(|it| it.is_finding));
    let positions = solving.last().unwrap().done;
    assert!(finding.is_sorted_by_key(|it| it.total) && solving.is_sorted_by_key(|it| it.done));
    assert!(finding[0].total == 1 && finding.last().unwrap().total == positions);
    assert!(
        solving
            .iter()
            .all(|it| it.total == positions && !it.is_finding)
    );
    // Positions leave memory, and only the list of the 17 tiers stays.
    let memory = Vec::from_iter(seen.iter().map(|it| it.memory.unwrap()));
    let most = *memory.iter().max().unwrap();
    assert!(most > 100_000 && *memory.last().unwrap() < 17 * 1000);

    let cost = Builder::new().cost(&game).unwrap();
    assert_eq!(cost.positions, positions);
    for (likely, real) in [(cost.disk, bytes.len() as u64), (cost.memory, most)] {
        assert!(
            real / 2 < likely && likely < 2 * real,
            "{likely} for {real}"
        );
    }
}

/// `None` if it is stopped, which is at this report.
fn build(
    game: &Keyed<OutcomeGraph>,
    encoding: Encoding,
    path: &Path,
    mut reports: u32,
) -> Option<Report> {
    let watcher = move |_| {
        reports -= 1;
        match reports {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    };
    match Builder::new()
        .encoding(encoding)
        .on_progress(watcher)
        .to_file(game, path)
    {
        Err(BuildError::Stopped) => None,
        built => Some(built.unwrap()),
    }
}

#[test]
fn a_build_that_is_stopped_anywhere_resumes_to_the_same_bytes() {
    let (game, folder) = (
        Keyed(OutcomeGraph::random(400, 8, 5)),
        tempfile::tempdir().unwrap(),
    );
    let path = folder.path().join("graph.rtab");
    for encoding in ENCODINGS {
        let (expected, mut resumed) = (bytes_of(&game, encoding), Vec::new());
        for stop in (1..).step_by(3) {
            if build(&game, encoding, &path, stop).is_some() {
                break;
            }
            resumed.push(
                build(&game, encoding, &path, u32::MAX)
                    .unwrap()
                    .resumed_bytes,
            );
            assert!(
                fs::read(&path).unwrap() == expected,
                "{encoding}, at report {stop}"
            );
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
        assert!(resumed.is_sorted() && resumed[0] == 0);
        assert!(
            *resumed.last().unwrap() > expected.len() as u64 / 3,
            "{resumed:?}"
        );
    }
}

#[test]
fn a_build_that_is_stopped_again_and_again_gets_there() {
    let (game, folder) = (
        Keyed(OutcomeGraph::random(400, 40, 6)),
        tempfile::tempdir().unwrap(),
    );
    let path = folder.path().join("graph.rtab");
    let builds = (1..100).find(|nth| build(&game, Encoding::Tiny, &path, 20 * nth).is_some());
    assert!(builds.unwrap() > 3);
    assert!(fs::read(&path).unwrap() == bytes_of(&game, Encoding::Tiny));
}

#[test]
fn the_work_of_other_rules_with_the_same_name_is_not_resumed() {
    let [old, new] = [7, 8].map(|seed| Keyed(OutcomeGraph::random(400, 40, seed)));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.rtab");
    assert!(build(&old, Encoding::Fast, &path, 100).is_none());
    assert_eq!(
        build(&new, Encoding::Fast, &path, u32::MAX)
            .unwrap()
            .resumed_bytes,
        0
    );
    assert!(fs::read(&path).unwrap() == bytes_of(&new, Encoding::Fast));
}
