//! Values in plain words.

use retrotab::Side;
use retrotab::tictactoe::Outcome;

use super::built_in::BuiltIn;

/// How the game ends, as a clause: "X wins in 3 plies".
pub fn verdict(game: &impl BuiltIn, outcome: Outcome) -> String {
    match outcome {
        Outcome::Difference(difference) => game.lead(difference),
        Outcome::Win { winner, plies: 0 } => format!("{winner} wins"),
        Outcome::Win { winner, plies } => format!("{winner} wins in {}", count(plies)),
        Outcome::Draw { .. } => "it is a draw".into(),
    }
}

/// What `mover` gave up with a move worth `played` where `best` could be had.
pub fn loss(mover: Side, best: Outcome, played: Outcome) -> String {
    let prospect = |outcome| match outcome {
        Outcome::Win { winner, plies } if winner.side() == mover => {
            format!("a win in {}", count(plies))
        }
        Outcome::Win { plies, .. } => format!("a loss in {}", count(plies)),
        _ => "a draw".into(),
    };
    match best {
        Outcome::Difference(best) => format!("lost {}", best.abs_diff(played.number())),
        _ => format!("turned {} into {}", prospect(best), prospect(played)),
    }
}

fn count(plies: u32) -> String {
    match plies {
        1 => "1 ply".into(),
        _ => format!("{plies} plies"),
    }
}
