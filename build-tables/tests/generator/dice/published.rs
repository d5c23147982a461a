//! The examples, against published facts and against odds that are worked out by hand.

use std::collections::HashSet;

use retrotab::rules::{Keyed, Rules};
use retrotab::{Notation, Table, TableFile};
use retrotab_build::Builder;

use super::network::{Network, Spot, choice, end, throw, transient};
use super::{assert_value, build, error_of, proved};
use crate::cube::Cube;
use crate::ur::Ur;
use crate::yahtzee::Yahtzee;

/// Jeroen Olieslagers gives 0.51857291 for the starter's chance to win.
#[test]
fn ur_with_two_pieces() {
    let table = proved(Ur::new([2]).unwrap());
    let chance = (table.value(table.start()).unwrap().real() + 1.0) / 2.0;
    assert!(
        (chance - 0.51857291).abs() <= error_of(table.file()) / 2.0 + 5e-9,
        "{chance}"
    );
    assert!(error_of(table.file()) <= 2e-7);
}

/// Neller and Presser give 0.5306 for the starter's chance to win.
#[test]
#[ignore = "takes some seconds, optimised"]
fn pig_to_100() {
    use retrotab::Side::{Max, Min};
    // Each state has two spots: the choice, and the throw. The last two spots are the wins.
    let place = |side: usize, mine: usize, theirs: usize, turn: usize| match mine + turn {
        100.. => 4_000_000 + side,
        _ => 2 * (((side * 100 + mine) * 100 + theirs) * 100 + turn),
    };
    let spots = (0..2_000_000).flat_map(|at| {
        let [side, mine, theirs, turn] = [1_000_000, 10_000, 100, 1].map(|unit| at / unit % 100);
        if mine + turn >= 100 {
            return [transient(end(0)), transient(end(0))];
        }
        let faces = (2..=6).map(|face| (1, place(side, mine, theirs, turn + face)));
        let faces = Vec::from_iter(faces.chain([(1, place(1 - side, theirs, mine, 0))]));
        let held = place(1 - side, theirs, mine + turn, 0);
        let mover = [Max, Min][side];
        [
            choice(mover, &[(0, held), (0, 2 * at + 1)]),
            transient(Spot {
                mover,
                ..throw(&faces)
            }),
        ]
    });
    let table = proved(Network::of(spots.chain([end(1), end(-1)])));
    assert!(((table.value(0).unwrap().real() + 1.0) / 2.0 - 0.5306).abs() < 5e-5);
}

#[test]
fn yahtzee_with_one_box() {
    let five_alike = 2_783_176.0 / 60_466_176.0;
    let a_six = 1.0 - (5.0_f64 / 6.0).powi(3);
    for (open, mean) in [(11, 50.0 * five_alike), (12, 70.0 / 3.0), (5, 30.0 * a_six)] {
        let table = proved(Yahtzee::new([0, 1 << open]).unwrap());
        assert_value(&table, table.start(), mean);
    }
}

fn after<R>(table: &Table<'_, Keyed<R>>, names: &str) -> R::Position
where
    R: Rules + Notation<R::Position, R::Action>,
{
    names.split(' ').fold(table.start(), |at, name| {
        let mut moves = table.moves(at).unwrap();
        moves
            .find(|it| table.game().0.print_move(it.action) == name)
            .unwrap()
            .next
    })
}

#[test]
fn a_second_yahtzee_is_a_joker() {
    let table = proved(Yahtzee::new([1, 1 << 11 | 1 << 10]).unwrap());
    assert_value(&table, after(&table, "33333 yahtzee 22222"), 140.0);
    assert_value(&table, after(&table, "12345 large-straight 22222"), 50.0);
    // With a throw to go, a die is kept for the sum if it shows more than 3.5.
    let table = proved(Yahtzee::new([1, 1 << 12]).unwrap());
    let best = table
        .best_move(after(&table, "11111 keep 13456"))
        .unwrap()
        .unwrap();
    assert_eq!(table.game().0.print_move(best.action), "keep456");
}

#[test]
#[ignore = "takes minutes, optimised"]
fn the_whole_of_yahtzee() {
    for (joker, mean) in [(0, 245.8707745), (1, 254.5877287)] {
        let table = build(Builder::new(), Yahtzee::new([joker, 8191]).unwrap()).unwrap();
        assert_value(&table, table.start(), mean);
    }
}

const CUBES_BY_DISTANCE: [usize; 12] = [
    1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644,
];

/// The cubes that are each count of moves from the solved one.
fn cubes_by_distance() -> impl Iterator<Item = Vec<u64>> {
    let mut seen = HashSet::from([Cube.start()]);
    std::iter::successors(Some(vec![Cube.start()]), move |level| {
        let next = level
            .iter()
            .flat_map(|&cube| Cube.moves(cube).map(|step| step.next));
        Some(Vec::from_iter(next.filter(|&cube| seen.insert(cube))))
    })
}

#[test]
fn the_cube_near_its_goal() {
    let counts = cubes_by_distance().map(|level| level.len());
    assert_eq!(Vec::from_iter(counts.take(6)), CUBES_BY_DISTANCE[..6]);
}

#[test]
#[ignore = "takes some seconds, optimised"]
fn the_whole_cube() {
    let file = TableFile::from_vec(Builder::new().to_vec(&Keyed(Cube)).unwrap()).unwrap();
    let table = Table::new(file, Keyed(Cube)).unwrap();
    assert_eq!(table.file().positions(), 3_674_160);
    for ((level, count), plies) in cubes_by_distance().zip(CUBES_BY_DISTANCE).zip(0..) {
        assert_eq!(level.len(), count);
        assert!(
            level
                .iter()
                .all(|&cube| table.value(cube).unwrap().plies() == Some(plies))
        );
    }
}
