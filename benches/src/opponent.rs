//! How each level of the opponent fares against random moves.

use retrotab::tictactoe::{Mark, Table};
use retrotab::{Game, Opponent, Skill};

const GAMES: u32 = 20_000;

pub fn run() {
    for (size, path) in [
        ("3×3", "tables/tictactoe-classic.rtab"),
        ("4×4", "tables/tictactoe-classic-4x4.rtab"),
    ] {
        let table = Table::read(path).unwrap();
        for &skill in Skill::ALL {
            let [first, second] = [Mark::X, Mark::O].map(|mark| shares(&table, skill, mark));
            println!("| {size}, `{skill}` | first: {first} | second: {second} |  |");
        }
    }
}

fn shares(table: &Table<'_>, skill: Skill, mark: Mark) -> String {
    let (mut opponent, mut rng) = (Opponent::new(skill, 1), fastrand::Rng::with_seed(1));
    let mut by_result = [0; 3];
    for _ in 0..GAMES {
        let next = |&board: &_| match table.game().to_move(board) == mark.side() {
            true => Some(opponent.choose(table, board).unwrap()?.next),
            false => Some(rng.choice(Vec::from_iter(table.game().moves(board)))?.next),
        };
        let end = std::iter::successors(Some(table.start()), next)
            .last()
            .unwrap();
        by_result[(1 + mark.side().orient(table.value(end).unwrap().number())) as usize] += 1;
    }
    let [lost, _, won] = by_result.map(|count: u32| 100.0 * f64::from(count) / f64::from(GAMES));
    format!("wins {won:.1}%, loses {lost:.1}%")
}
