//! The opponent: perfect play stays perfect, and the skills are in order.

use std::collections::BTreeSet;

use retrotab::internal::Random;
use retrotab::{Cell, GridGame, Opponent, Skill, Table, Worth, staircase, tictactoe};

fn classic() -> tictactoe::Table<'static> {
    tictactoe::Table::classic()
}

/// The sum of its results against random moves, as each side in turn.
fn score<G: GridGame<Value: Into<Worth>>>(table: &Table<'_, G>, skill: Skill, games: u64) -> i64 {
    let (game, mut opponent, mut random) = (table.game(), Opponent::new(skill, 1), Random(2));
    let result = |round| {
        let (mut position, mut sum) = (table.start(), 0);
        let side = [game.to_move(position), !game.to_move(position)][round as usize % 2];
        while let count @ 1.. = game.moves(position).count() {
            let (next, score) = if game.to_move(position) == side {
                let chosen = opponent.choose(table, position).unwrap().unwrap();
                assert!(chosen.best || skill != Skill::Perfect);
                (chosen.next, chosen.score)
            } else {
                let step = game
                    .moves(position)
                    .nth(random.below(count as u64) as usize);
                (step.unwrap().next, step.unwrap().score)
            };
            (position, sum) = (next, sum + score);
        }
        side.orient(sum + Into::<Worth>::into(table.value(position).unwrap()).number())
    };
    (0..games).map(result).sum()
}

#[track_caller]
fn assert_in_order<G: GridGame<Value: Into<Worth>>>(table: &Table<'_, G>, games: u64) {
    let scores = Vec::from_iter(Skill::ALL.iter().map(|&skill| score(table, skill, games)));
    assert!(
        0 < scores[0] && scores.is_sorted_by(|a, b| a < b),
        "{scores:?}"
    );
}

#[test]
fn each_skill_does_better_against_random_play_than_the_one_below() {
    assert_in_order(&classic(), 4000);
    assert_in_order(
        &tictactoe::Table::read("tables/tictactoe.rtab").unwrap(),
        4000,
    );
    assert_in_order(
        &staircase::Table::read("tables/staircase-10x10.rtab").unwrap(),
        200,
    );
}

fn choices(skill: Skill, board: &str) -> BTreeSet<usize> {
    let (table, mut opponent) = (classic(), Opponent::new(skill, 0));
    let board = table.parse(board).unwrap();
    let mut choose = || opponent.choose(&table, board).unwrap().unwrap().action;
    let number = |Cell { row, column }| 3 * row + column;
    (0..200).map(|_| number(choose())).collect()
}

#[test]
fn perfect_play_opens_in_any_corner_where_seven_replies_of_eight_lose() {
    assert_eq!(choices(Skill::Perfect, ".../.../..."), [0, 2, 6, 8].into());
}

#[test]
fn a_lower_skill_misses_the_deeper_things_first() {
    let (win_in_1, threat, loss_in_6) = ("XX./OO./...", "XX./.O./...", "X../.../...");
    assert_eq!(choices(Skill::Easy, win_in_1), [2].into());
    assert!(choices(Skill::Easy, threat).len() > 1);
    assert_eq!(choices(Skill::Medium, threat), [2].into());
    assert!(choices(Skill::Hard, loss_in_6).len() > 1);
}

#[test]
fn its_seed_carries_it_on() {
    let (table, mut opponent) = (classic(), Opponent::new(Skill::Easy, 5));
    for _ in 0..20 {
        let mut heir = Opponent::new(Skill::Easy, opponent.seed());
        let choose = |it: &mut Opponent| it.choose(&table, table.start()).unwrap().unwrap().action;
        assert_eq!(choose(&mut heir), choose(&mut opponent));
    }
}
