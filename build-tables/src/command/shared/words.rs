//! Values in plain words.

use retrotab::rules::Scoring;
use retrotab::{Side, Worth};

use super::opened::Opened;

/// A side, as the subject of a sentence.
pub fn player(opened: &Opened, side: Side) -> &'static str {
    match opened.side_name(side) {
        "first" => "the first player",
        "second" => "the second player",
        mark => mark,
    }
}

/// What a sum counts.
pub fn sum(opened: &Opened) -> &'static str {
    match opened.table.scoring() {
        Scoring::Expected => "what the first player can expect to gain",
        _ if opened.counts_lines() => "O's lines minus X's at the end",
        _ => "the first player's gain minus the second's",
    }
}

/// How the game ends, as a clause: "X wins in 3 plies".
pub fn verdict(opened: &Opened, worth: Worth) -> String {
    if opened.is_puzzle() {
        return match worth.plies() {
            Some(0) => "it is solved".into(),
            Some(moves) => format!("it can be solved in {}", count(moves, "move", "moves")),
            None => "it cannot be solved".into(),
        };
    }
    let lead = worth.number().unsigned_abs();
    let leader = match worth.number() > 0 {
        true => player(opened, Side::Max),
        false => player(opened, Side::Min),
    };
    match (worth, opened.counts_lines(), lead) {
        (Worth::Expected(_), ..) => format!("the first player can expect {}", opened.number(worth)),
        (Worth::Sum(sum), ..) if opened.table.scoring() == Scoring::Expected => {
            format!("the first player scores {sum}")
        }
        (Worth::Sum(_), true, 0) => "O and X end with as many lines each".into(),
        (Worth::Sum(_), true, 1) => format!("{leader} ends 1 line ahead"),
        (Worth::Sum(_), true, _) => format!("{leader} ends {lead} lines ahead"),
        (Worth::Sum(_), false, 0) => "neither player gains more than the other".into(),
        (Worth::Sum(_), false, _) => format!("{leader} gains {lead} more"),
        (Worth::Win { plies: 0, .. }, ..) => format!("{leader} wins"),
        (Worth::Win { plies, .. }, ..) => {
            format!("{leader} wins in {}", count(plies, "ply", "plies"))
        }
        _ => "it is a draw".into(),
    }
}

/// What `mover` gave up with a move worth `played` where `best` could be had.
pub fn loss(opened: &Opened, mover: Side, best: Worth, played: Worth) -> String {
    let prospect = |worth| match worth {
        Worth::Win { plies, .. } if opened.is_puzzle() => {
            format!("a solution in {}", count(plies, "move", "moves"))
        }
        _ if opened.is_puzzle() => "a dead end".into(),
        Worth::Win { winner, plies } => {
            let outcome = if winner == mover { "win" } else { "loss" };
            format!("a {outcome} in {}", count(plies, "ply", "plies"))
        }
        _ => "a draw".into(),
    };
    match best {
        Worth::Sum(best) => format!("lost {}", best.abs_diff(played.number())),
        Worth::Expected(best) => {
            let cost = Worth::Expected((best - played.real()).abs());
            format!("lost {} on average", opened.number(cost))
        }
        _ => format!("turned {} into {}", prospect(best), prospect(played)),
    }
}

fn count(number: u32, one: &str, several: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { several })
}
