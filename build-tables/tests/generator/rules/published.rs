//! The examples, against published facts and against searches that share nothing with them.

use std::collections::HashMap;

use retrotab::rules::{Rules, Summary};
use retrotab::{Encoding, Side, Worth};
use retrotab_build::command::Notation;
use retrotab_build::verify_deep;

use super::{ENCODINGS, go_on, solved};
use crate::connect_four::ConnectFour;
use crate::dobutsu::Dobutsu;
use crate::kalah::Kalah;
use crate::tapatan::Tapatan;

const DRAW: Worth = Worth::Draw { plies: None };

/// John Tromp counts the positions with mirror images apart, and finds a draw.
#[test]
fn connect_four() {
    let game = || ConnectFour::new([4, 4]).unwrap();
    // Each drawing, and the key that it has.
    let (rules, mut keys) = (game(), HashMap::new());
    let mut waiting = vec![rules.start()];
    while let Some(board) = waiting.pop() {
        if keys.insert(rules.draw(board), rules.key(board)).is_none() {
            waiting.extend(rules.moves(board).map(|step| step.next));
        }
    }
    assert_eq!(keys.len(), 161_029);
    let mirrored = |drawing: &str| {
        let row = |row: &str| format!(" {}\n", String::from_iter(row.trim().chars().rev()));
        drawing.lines().take(4).map(row).collect::<String>() + " 1 2 3 4"
    };
    assert!(
        keys.iter()
            .all(|(drawing, key)| keys[&mirrored(drawing)] == *key)
    );
    let classes = keys
        .keys()
        .filter(|&drawing| *drawing <= mirrored(drawing))
        .count();
    for encoding in ENCODINGS {
        let table = solved(game(), encoding);
        assert_eq!(table.file().positions(), classes as u64);
        assert_eq!(table.value(table.start()).unwrap(), DRAW);
        verify_deep(&table, go_on).unwrap();
    }
}

#[test]
#[ignore = "takes half a minute, optimised"]
fn the_second_player_wins_connect_four_on_six_columns() {
    let table = solved(ConnectFour::new([6, 4]).unwrap(), Encoding::Fast);
    let (winner, plies) = (Side::Min, 24);
    assert_eq!(
        table.value(table.start()).unwrap(),
        Worth::Win { winner, plies }
    );
}

#[test]
fn in_tapatan_the_centre_wins_a_corner_draws_and_an_edge_loses() {
    for encoding in ENCODINGS {
        let table = solved(Tapatan, encoding);
        let mut values = [9; 9];
        for opening in table.moves(table.start()).unwrap() {
            values[opening.action.1 as usize] = opening.value.number();
            let line = table.best_line(opening.next).count();
            assert!(
                opening
                    .value
                    .plies()
                    .is_none_or(|plies| plies as usize == line + 1)
            );
        }
        assert_eq!(values, [0, -1, 0, -1, 1, -1, 0, -1, 0]);
        verify_deep(&table, go_on).unwrap();
    }
}

/// Kalah on one ring of holes, each side's pits and then its store: the first store's final lead
/// if that is within the window.
fn alpha_beta(ring: &[i64], side: usize, mut window: [i64; 2]) -> i64 {
    let half = ring.len() / 2;
    let pits = |side: usize| side * half..(side + 1) * half - 1;
    if (0..2).any(|side| ring[pits(side)].iter().all(|&seeds| seeds == 0)) {
        return ring[..half].iter().sum::<i64>() - ring[half..].iter().sum::<i64>();
    }
    let (store, their_store) = (pits(side).end, pits(1 - side).end);
    for pit in pits(side).rev().filter(|&pit| ring[pit] > 0) {
        let mut next = ring.to_vec();
        let holes = (pit + 1..)
            .map(|hole| hole % ring.len())
            .filter(|&hole| hole != their_store);
        let holes = holes.take(std::mem::take(&mut next[pit]) as usize);
        let last = holes.inspect(|&hole| next[hole] += 1).last().unwrap();
        if pits(side).contains(&last) && next[last] == 1 {
            let opposite = ring.len() - 2 - last;
            if next[opposite] > 0 {
                next[store] += 1 + next[opposite];
                (next[last], next[opposite]) = (0, 0);
            }
        }
        let lead = alpha_beta(&next, if last == store { side } else { 1 - side }, window);
        window[side] = [window[0].max(lead), window[1].min(lead)][side];
        if window[0] >= window[1] {
            break;
        }
    }
    window[side]
}

#[test]
fn kalah_agrees_with_alpha_beta() {
    for (pits, seeds) in [(1, 5), (2, 6), (3, 2), (3, 3), (4, 2)] {
        let encoding = ENCODINGS[seeds as usize % 2];
        let table = solved(Kalah::new([pits, seeds]).unwrap(), encoding);
        let (rules, mut position) = (table.game().rules(), table.start());
        // Along a line that is seldom the best.
        while let Some(step) = table.moves(position).unwrap().take(2).last() {
            let text = rules.print(position.get());
            assert_eq!(rules.parse(&text), Ok(position.get()));
            let (rows, mover) = text.split_once(':').unwrap();
            let ring = rows.replace('/', ",0,") + ",0";
            let ring = Vec::from_iter(ring.split(',').map(|seeds| seeds.parse().unwrap()));
            let expected = alpha_beta(&ring, usize::from(mover == "2"), [-99, 99]);
            assert_eq!(
                table.value(position).unwrap(),
                Worth::Sum(expected),
                "{text}"
            );
            position = step.next;
        }
    }
}

#[test]
fn dobutsu_captures_promotes_drops_and_ends() {
    let after = |moves: &str| {
        moves
            .split_whitespace()
            .fold(Dobutsu.start(), |board, name| {
                let step = Dobutsu
                    .moves(board)
                    .find(|step| Dobutsu.print_move(step.action) == name);
                step.unwrap_or_else(|| panic!("{name} is not legal")).next
            })
    };
    let names = Dobutsu
        .moves(after(""))
        .map(|step| Dobutsu.print_move(step.action));
    assert_eq!(Vec::from_iter(names), ["b3b2", "b4a3", "b4c3", "c4c3"]);
    for (moves, text, result) in [
        ("", "gle/.c./.C./ELG [] 1", None),
        ("b3b2 c1b2 C*b3", "gl./.e./.C./ELG [c] 2", None),
        ("b3b2 b1a2 b2b1 a1b1", ".ge/l../.../ELG [Cc] 1", None),
        ("b3b2 b1a2 b2b1", "gHe/l../.../ELG [C] 2", None),
        ("b3b2 a1a2", ".le/gC./.../ELG [C] 1", Some(1)),
        (
            "b4a3 b1c2 c4b4 a1b1 a3a2 b2b3 b4b3 b1b2 a2a1",
            "L.e/.gl/.G./E.. [Cc] 2",
            Some(1),
        ),
    ] {
        let board = after(moves);
        assert_eq!(Dobutsu.print(board), text);
        let is_over = Dobutsu.moves(board).next().is_none();
        assert_eq!(is_over.then(|| Dobutsu.result(board)), result, "{text}");
        assert_eq!(
            Dobutsu.key(Dobutsu.position(Dobutsu.key(board))),
            Dobutsu.key(board)
        );
    }
}

/// Tetsuro Tanaka's counts. His 78 plies end with the capture of the lion.
#[test]
#[ignore = "takes minutes and 9 GB, optimised"]
fn dobutsu() {
    let table = solved(Dobutsu, Encoding::Tiny);
    let Summary {
        wins,
        draws,
        losses,
        ..
    } = Summary::of(table.file()).unwrap().unwrap();
    assert_eq!([wins, draws, losses], [196_773_087, 2_682_700, 47_347_380]);
    assert_eq!(
        table.value(table.start()).unwrap().winner(),
        Some(Side::Min)
    );
}
