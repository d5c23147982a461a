//! Why a search was refused or given up.

use retrotab::{MAX_VALUE, PositionError};

/// A search that is too large, or a game that breaks the contract of [`Game`](retrotab::Game).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SearchError {
    #[error(
        "plain minimax would visit more than {limit} nodes; use the method {}",
        if *memo_fits { "memo, alphabeta or table" } else { "table" }
    )]
    TreeTooLarge { limit: u64, memo_fits: bool },
    #[error(
        "play reaches {reachable} positions, and a search remembers at most {limit}; use the method table"
    )]
    TooManyReachable { reachable: u64, limit: u64 },
    #[error("the search would remember more than {limit} positions; use the method table")]
    TooManyPositions { limit: u64 },
    #[error("the search would visit more than {limit} nodes; use the method table")]
    TooManyNodes { limit: u64 },
    #[error("not enough memory to remember more than {positions} positions; use the method table")]
    NotEnoughMemory { positions: u64 },
    #[error("a line of play goes on past {plies} plies, too deep to search; use the method table")]
    TooDeep { plies: usize },
    #[error("at position {position}: play comes back to it, but a game may not have a cycle")]
    Cycle { position: String },
    #[error(
        "at position {position}: its value or a score is past the limit of -{MAX_VALUE} to {MAX_VALUE}"
    )]
    ValueTooLarge { position: String },
    #[error(transparent)]
    Position(#[from] PositionError),
}
