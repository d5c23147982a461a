//! Playing from a table of expected values.

use retrotab::rules::Rules;
use retrotab::{Opponent, Skill};
use retrotab_build::Builder;

use super::build;
use super::network::{Network, end, throw};
use crate::ur::Ur;

#[test]
fn the_opponent_throws_by_the_weights() {
    let network = Network::of([throw(&[(1, 1), (3, 2)]), end(1), end(0)]);
    let table = build(Builder::new(), network).unwrap();
    let mut opponent = Opponent::new(Skill::Perfect, 1);
    let throws = (0..4000).map(|_| opponent.choose(&table, 0).unwrap().unwrap().next);
    let rare = throws.filter(|&next| next == 1).count();
    // That is four standard deviations either way.
    assert!((890..1110).contains(&rare), "{rare}");
}

#[test]
fn each_level_gives_less_away_than_the_one_below() {
    let table = build(Builder::new(), Ur::new([2]).unwrap()).unwrap();
    let given_away = |&skill: &Skill| {
        let (mut opponent, mut lost) = (Opponent::new(skill, 1), 0.0);
        for _ in 0..300 {
            let mut board = table.start();
            while let Some(chosen) = opponent.choose(&table, board).unwrap() {
                if let Some(best) = table.best_move(board).unwrap() {
                    let mover = table.game().0.to_move(board);
                    lost += mover.orient(1) as f64 * (best.value.real() - chosen.value.real());
                }
                board = chosen.next;
            }
        }
        lost
    };
    let lost = Vec::from_iter(Skill::ALL.iter().map(given_away));
    assert!(
        lost.is_sorted_by(|a, b| a > b) && lost[3] == 0.0,
        "{lost:?}"
    );
}
