//! Values in plain words.

use retrotab::rules::Scoring;
use retrotab::{Error, Side, Worth};

use super::opened::Opened;
use crate::analysis::{Outcome, Ply, for_mover};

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

/// A value [for the mover](for_mover), as a noun: "a win in 3 plies".
pub fn prospect(opened: &Opened, value: Worth) -> String {
    match value {
        Worth::Win { plies, .. } if opened.is_puzzle() => {
            format!("a solution in {}", count(plies, "move", "moves"))
        }
        _ if opened.is_puzzle() => "a dead end".into(),
        Worth::Win { plies, .. } => {
            let outcome = Outcome::of(value).name();
            format!("a {outcome} in {}", count(plies, "ply", "plies"))
        }
        Worth::Draw { .. } => "a draw".into(),
        _ => format!("worth {}", opened.number(value)),
    }
}

/// If a move lost value, the words "r3c1, turned a win into a loss; r1c3 was best".
pub fn mistake(opened: &Opened, ply: &Ply<'_>) -> Result<Option<String>, Error> {
    let Some(best) = ply.better() else {
        return Ok(None);
    };
    let prospect = |value| prospect(opened, for_mover(value, ply.from.node().mover));
    let loss = match (best.value, ply.played.value) {
        (Worth::Sum(best), played) => format!("lost {}", best.abs_diff(played.number())),
        (Worth::Expected(best), played) => {
            let cost = Worth::Expected((best - played.real()).abs());
            format!("lost {} on average", opened.number(cost))
        }
        (best, played) => format!("turned {} into {}", prospect(best), prospect(played)),
    };
    let played = opened.move_name(&ply.from, ply.played.action)?;
    let best = opened.move_name(&ply.from, best.action)?;
    Ok(Some(format!("{played}, {loss}; {best} was best")))
}

fn count(number: u32, one: &str, several: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { several })
}
