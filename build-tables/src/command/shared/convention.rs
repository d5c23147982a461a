//! Boards on the command line: the flags that say how they are written, and a leading hyphen.

use std::ffi::OsString;

use retrotab::PositionError;
use retrotab::built_in::Refusal;
use retrotab::tictactoe::{Convention, Mark, Marks};

use crate::input;

#[derive(clap::Args)]
pub struct ConventionArgs {
    /// Also read boards written in these signs, as in 0,1,2 or 0,1,-1
    #[arg(long, value_name = "EMPTY,X,O", allow_hyphen_values = true, value_parser = marks)]
    marks: Option<Marks>,
    /// Who moves on a board with equal counts and no side given [default: x]
    #[arg(long, ignore_case = true, value_parser = ["x", "o"])]
    starts: Option<String>,
}

fn marks(text: &str) -> Result<Marks, PositionError> {
    input::normalized(text).parse()
}

impl ConventionArgs {
    /// `None` if neither flag was given.
    pub fn given(&self) -> Option<Convention> {
        let starts: Option<Mark> = self.starts.as_ref().and_then(|name| name.parse().ok());
        let usual = Convention::default();
        let marked = self.marks.map(|marks| usual.marks(marks));
        let started = starts.map(|starts| marked.unwrap_or(usual).starts(starts));
        started.or(marked)
    }
}

/// Names `--marks` where a board has a sign that the flag could explain. The library's message
/// cannot, because it also reaches languages that have no such flag.
pub fn with_marks_hint(refusal: Refusal) -> anyhow::Error {
    use PositionError::{BadCell, MixedEmptyCells, NumbersOnly, StoneOrEmpty, StrayNumber};
    match refusal {
        Refusal::Misread {
            cause:
                BadCell { .. }
                | MixedEmptyCells
                | NumbersOnly
                | StoneOrEmpty { .. }
                | StrayNumber { .. },
            ..
        } => anyhow::anyhow!(
            "{refusal}; for other signs give --marks EMPTY,X,O, as in --marks 0,1,2"
        ),
        _ => refusal.into(),
    }
}

/// Keeps boards such as `-X--O----` from being taken for flags, by starting them with a typeset
/// minus, which is read as a hyphen. Letting positions start with hyphens would make a position of
/// every flag after the first.
pub fn with_boards_unflagged(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments = Vec::from_iter(arguments);
    let takes_boards = |name: &OsString| ["query", "show", "play"].iter().any(|it| name == it);
    if arguments.get(1).is_some_and(takes_boards) {
        for word in arguments.iter_mut().take_while(|word| *word != "--") {
            if let Some(rest) = word.to_str().and_then(board_after_hyphen) {
                *word = format!("−{rest}").into();
            }
        }
    }
    arguments
}

fn board_after_hyphen(word: &str) -> Option<&str> {
    let is_of_a_board = |symbol: char| !symbol.is_alphabetic() || "XOBxob".contains(symbol);
    // The parser lets a number through as it is.
    let is_number = |rest: &str| rest.bytes().all(|digit| digit.is_ascii_digit());
    let rest = word.strip_prefix('-')?;
    (rest.chars().all(is_of_a_board) && !is_number(rest)).then_some(rest)
}
