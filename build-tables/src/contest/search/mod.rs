//! Forward searches that need no table: minimax, memoised minimax and alpha-beta.
//!
//! They use a game's rules and nothing of the solver, so they can check a table. They also show
//! what remembering and pruning save:
//!
//! ```
//! use retrotab::GridGame;
//! use retrotab::Worth;
//! use retrotab::tictactoe::{Rule, TicTacToe};
//! use retrotab_build::search::{Method, Search};
//!
//! let game = TicTacToe::new(3, 3, 3, Rule::Classic)?;
//! let mut plain = Search::new(&game, Method::Minimax);
//! assert_eq!(plain.value(game.start())?, Worth::Draw { plies: Some(9) });
//! assert_eq!(plain.nodes(), 549_946);
//!
//! let mut pruned = Search::new(&game, Method::AlphaBeta);
//! assert_eq!(pruned.value(game.start())?, Worth::Draw { plies: Some(9) });
//! assert!(pruned.nodes() < 5_000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabeta;
mod error;
mod minimax;
mod size;
mod walk;

use rustc_hash::FxHashMap;

use alphabeta::AlphaBeta;
pub use error::SearchError;
pub use size::Searchable;
use walk::Walk;

/// A way to search. All give the same values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Follows every line of play, and needs no memory.
    Minimax,
    /// Minimax that remembers the value of each position.
    Memo,
    /// Alpha-beta, with move ordering and a transposition table of bounds.
    AlphaBeta,
}

/// Searches the positions of one game. What it learns from one position serves for the next.
pub struct Search<'a, G: Searchable> {
    method: Method,
    walk: Walk<'a, G>,
    /// The nodes that plain minimax visits from a position.
    tree_sizes: FxHashMap<G::Position, u64>,
    memo: FxHashMap<G::Position, i64>,
    alphabeta: AlphaBeta<G>,
}

impl<'a, G: Searchable> Search<'a, G> {
    /// A search within the default limits, which allow about half a minute and 1 GB.
    pub fn new(game: &'a G, method: Method) -> Self {
        Search {
            method,
            walk: Walk::new(game),
            tree_sizes: FxHashMap::default(),
            memo: FxHashMap::default(),
            alphabeta: AlphaBeta::new(),
        }
    }

    /// Sets the most nodes to visit for one value. The default is 2,000,000,000.
    #[must_use]
    pub fn node_limit(mut self, nodes: u64) -> Self {
        self.walk.node_limit = nodes;
        self
    }

    /// Sets the most positions to remember. The default is 14,000,000.
    #[must_use]
    pub fn position_limit(mut self, positions: u64) -> Self {
        self.walk.position_limit = positions;
        self
    }

    /// The nodes visited so far: each arrival at a position, even a remembered or finished one.
    pub fn nodes(&self) -> u64 {
        self.walk.nodes
    }

    /// The result of perfect play from a position.
    pub fn value(&mut self, position: G::Position) -> Result<G::Value, SearchError> {
        let position = self.walk.game.admit(position)?;
        let score = self.score(position)?;
        Ok(self.walk.game.value(position, score))
    }

    /// That result as the plain number that the game's scores add up to.
    pub fn score(&mut self, position: G::Position) -> Result<i64, SearchError> {
        let position = self.walk.game.admit(position)?;
        self.check([position])?;
        // Forget earlier searches if their entries could push this one past the limit.
        let remembered = (self.memo.len() + self.alphabeta.len()) as u64;
        let reachable = self.walk.game.reachable(position);
        let reachable = reachable.unwrap_or(self.walk.position_limit / 2);
        if remembered.saturating_add(reachable) > self.walk.position_limit {
            self.memo.clear();
            self.alphabeta.clear();
        }
        let walk = self.walk.restart();
        let score = match self.method {
            Method::Minimax => minimax::plain(walk, position),
            Method::Memo => minimax::memoised(walk, &mut self.memo, position),
            Method::AlphaBeta => self.alphabeta.score(walk, position),
        };
        score.map_err(|error| *error)
    }

    /// Refuses, quickly and without searching, positions that together are past the limits.
    /// [`Search::value`] does this for its one position.
    pub fn check(
        &mut self,
        positions: impl IntoIterator<Item = G::Position>,
    ) -> Result<(), SearchError> {
        let (game, mut nodes) = (self.walk.game, 0_u64);
        for position in positions {
            let position = game.admit(position)?;
            let memo_fits = self.walk.check_reachable(position);
            if self.method != Method::Minimax {
                memo_fits?;
                continue;
            }
            let mut counting = Walk::new(game);
            let limit = self.walk.node_limit;
            let size = size::tree(&mut counting, &mut self.tree_sizes, position, limit);
            nodes = nodes.saturating_add(size.map_err(|error| *error)?);
            if nodes > limit {
                return Err(SearchError::TreeTooLarge {
                    limit,
                    memo_fits: memo_fits.is_ok(),
                });
            }
        }
        Ok(())
    }
}
