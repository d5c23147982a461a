//! The solver against plain fixed-point iteration, on seeded random graphs.

use std::collections::HashSet;
use std::hash::Hash;

use retrotab::rules::{KeyTable, Keyed, Rules};
use retrotab::{Encoding, Error, PositionError, Side, Table, TableFile, Worth};
use retrotab_build::verify_deep;

use super::{bytes_of, go_on, solved};
use crate::common::graph::{Graph, OutcomeGraph, SumGraph};

/// Returns the values of the unfinished nodes that play reaches.
fn check<Key, const IS_SUM: bool>(graph: Graph<Key, IS_SUM>) -> Vec<Worth>
where
    Key: Copy + Eq + Hash + Into<u128> + TryFrom<u128> + Sync,
{
    let (values, is_reached) = (graph.values(), graph.reached());
    let fast = TableFile::from_vec(bytes_of(&Keyed(graph.clone()), Encoding::Fast)).unwrap();
    let fast = Table::new(fast, Keyed(graph.clone())).unwrap();
    let tiny = solved(graph.clone(), Encoding::Tiny);
    let by_key = KeyTable::new(TableFile::from_bytes(tiny.file().as_bytes()).unwrap()).unwrap();
    let (mut stored, mut tally) = (Vec::new(), [0; 3]);
    for (at, node) in graph.nodes.iter().enumerate() {
        let found = fast.value((at, Side::Max));
        if !is_reached[at] && !node.edges.is_empty() {
            assert!(
                matches!(found, Err(Error::Position(PositionError::NotInTable))),
                "{at}"
            );
            continue;
        }
        assert_eq!(found.unwrap(), values[at], "node {at}");
        let exchanged = fast.value((at, Side::Min)).unwrap();
        assert_eq!(exchanged.number(), -values[at].number());
        assert_eq!(exchanged.plies(), values[at].plies());
        tally[(1 - values[at].number().signum()) as usize] += u64::from(is_reached[at]);
        if !node.edges.is_empty() {
            let key = graph.key((at, Side::Max)).into();
            assert_eq!(by_key.value_of_reached(node.tier, key).unwrap(), values[at]);
            stored.push(values[at]);
        }
    }
    let summary = by_key.summary();
    assert_eq!([summary.wins, summary.draws, summary.losses], tally);
    assert_eq!(fast.file().positions(), tally.iter().sum::<u64>());
    verify_deep(&fast, go_on).unwrap();
    verify_deep(&tiny, go_on).unwrap();
    stored
}

fn shapes() -> impl Iterator<Item = (usize, usize, u64)> {
    let shapes = [
        (1, 1),
        (5, 1),
        (12, 3),
        (40, 1),
        (40, 40),
        (300, 1),
        (300, 7),
        (2000, 2),
    ];
    shapes
        .into_iter()
        .cycle()
        .zip(0..160)
        .map(|((len, tiers), seed)| (len, tiers, seed))
}

#[test]
fn outcomes_and_distances_with_cycles() {
    let graphs = shapes().map(|(len, tiers, seed)| OutcomeGraph::random(len, tiers, seed));
    let values = Vec::from_iter(graphs.flat_map(check));
    // The graphs are worth testing only if they have draws and long fights.
    assert!(values.contains(&Worth::Draw { plies: None }));
    for winner in [Side::Max, Side::Min] {
        assert!(values.contains(&Worth::Win { winner, plies: 15 }));
    }
}

#[test]
fn sums() {
    for (len, tiers, seed) in shapes() {
        check(SumGraph::random(len, tiers, seed));
    }
}

#[test]
fn tiers_of_several_shards() {
    // A tier has a second shard from 2^15 unfinished positions on.
    assert!(check(OutcomeGraph::random(90_000, 2, 3).connected()).len() > 1 << 16);
    assert!(check(SumGraph::random(90_000, 2, 4).connected()).len() > 1 << 16);
}

#[test]
fn a_position_with_more_moves_than_a_task_posts() {
    let star = Vec::from_iter(1..70_000);
    let mut edges: Vec<&[usize]> = vec![&[0, 70_000]; 70_000];
    (edges[0], edges[1], edges[2]) = (&star, &star, &star);
    edges.push(&[]);
    assert_eq!(check(OutcomeGraph::of_edges(&edges)).len(), 70_000);
}

#[test]
fn the_best_line_ends_the_game_or_comes_round() {
    let mut rounds = 0;
    for seed in 0..40 {
        let graph = OutcomeGraph::random(60, 1 + seed as usize % 3, seed);
        let table = solved(graph.clone(), Encoding::Fast);
        for at in (0..60).filter(|&at| graph.reached()[at]) {
            let start = table.find((at, Side::Max)).unwrap();
            let line = table.best_line(start).map(|step| step.unwrap().next.get());
            let line = Vec::from_iter([start.get()].into_iter().chain(line));
            let (last, earlier) = line.split_last().unwrap();
            assert_eq!(HashSet::<_>::from_iter(earlier).len(), earlier.len());
            let goes_on = !graph.nodes[last.0].edges.is_empty();
            assert_eq!(earlier.contains(last), goes_on);
            match table.value(start).unwrap().plies() {
                Some(plies) => assert!(!goes_on && earlier.len() == plies as usize),
                None => rounds += u32::from(goes_on),
            }
        }
    }
    assert!(rounds > 100, "{rounds}");
}
