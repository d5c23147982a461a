//! Values in plain words.

use retrotab::{Side, Worth};

use super::face::Face;

/// A side, as the subject of a sentence.
pub fn player(face: &impl Face, side: Side) -> &'static str {
    match face.side_name(side) {
        "first" => "the first player",
        "second" => "the second player",
        mark => mark,
    }
}

/// What a sum counts.
pub fn sum(face: &impl Face) -> &'static str {
    match face.counts_lines() {
        true => "O's lines minus X's at the end",
        false => "the first player's gain minus the second's",
    }
}

/// How the game ends, as a clause: "X wins in 3 plies".
pub fn verdict(face: &impl Face, worth: Worth) -> String {
    let lead = worth.number().unsigned_abs();
    let leader = match worth.number() > 0 {
        true => player(face, Side::Max),
        false => player(face, Side::Min),
    };
    match (worth, face.counts_lines(), lead) {
        (Worth::Sum(_), true, 0) => "O and X end with as many lines each".into(),
        (Worth::Sum(_), true, 1) => format!("{leader} ends 1 line ahead"),
        (Worth::Sum(_), true, _) => format!("{leader} ends {lead} lines ahead"),
        (Worth::Sum(_), false, 0) => "neither player gains more than the other".into(),
        (Worth::Sum(_), false, _) => format!("{leader} gains {lead} more"),
        (Worth::Win { plies: 0, .. }, ..) => format!("{leader} wins"),
        (Worth::Win { plies, .. }, ..) => format!("{leader} wins in {}", count(plies)),
        _ => "it is a draw".into(),
    }
}

/// What `mover` gave up with a move worth `played` where `best` could be had.
pub fn loss(mover: Side, best: Worth, played: Worth) -> String {
    let prospect = |worth| match worth {
        Worth::Win { winner, plies } if winner == mover => format!("a win in {}", count(plies)),
        Worth::Win { plies, .. } => format!("a loss in {}", count(plies)),
        _ => "a draw".into(),
    };
    match best {
        Worth::Sum(best) => format!("lost {}", best.abs_diff(played.number())),
        _ => format!("turned {} into {}", prospect(best), prospect(played)),
    }
}

fn count(plies: u32) -> String {
    match plies {
        1 => "1 ply".into(),
        _ => format!("{plies} plies"),
    }
}
