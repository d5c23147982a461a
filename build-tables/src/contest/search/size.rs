//! How large a search would be, worked out without running it.

use retrotab::staircase::{Profile, Staircase};
use retrotab::tictactoe::{Board, TicTacToe};
use retrotab::{Game, GridGame};
use rustc_hash::FxHashMap;

use super::walk::{Searched, Walk};

/// The most sizes to remember. A game that needs more has few transpositions, so more would not help.
const MOST_TREE_SIZES: usize = 1 << 20;

/// A game that [`Search`](super::Search) can search. For a game of your own the whole
/// implementation is `impl Searchable for MyGame {}`.
pub trait Searchable: Game {
    /// At most how many positions play reaches from this admitted one, itself included.
    ///
    /// With an answer, a search that could not remember them all is refused before it starts.
    /// Without one, it stops when it reaches the limit.
    fn reachable(&self, _position: Self::Position) -> Option<u64> {
        None
    }
}

impl Searchable for Staircase<'_> {
    /// The profiles that contain this one, counted a row at a time.
    fn reachable(&self, profile: Profile) -> Option<u64> {
        // For each length of the next row, the ways to fill the rows above it.
        let mut ways = vec![1_u64; self.columns() + 1];
        for taken in self.admit(profile).ok()?.lengths() {
            let mut at_least_as_long = 0;
            for (length, ways) in ways.iter_mut().enumerate().rev() {
                at_least_as_long += if length >= taken { *ways } else { 0 };
                *ways = at_least_as_long;
            }
        }
        Some(ways[0])
    }
}

impl Searchable for TicTacToe {
    /// The ways to share some of the empty cells evenly, the mover getting any odd one.
    fn reachable(&self, board: Board) -> Option<u64> {
        let empty = board.cells().filter(Option::is_none).count() as u64;
        let (mut ways, mut sum) = (1, 1);
        for ply in 0..empty {
            ways = ways * (empty - ply) / (ply / 2 + 1);
            sum += ways;
        }
        Some(sum)
    }
}

/// The nodes that plain minimax visits from `position`, or a number above `limit`. Each position is
/// counted once, so this takes a tiny part of the time that the visits would.
pub(super) fn tree<G: Searchable>(
    walk: &mut Walk<'_, G>,
    sizes: &mut FxHashMap<G::Position, u64>,
    position: G::Position,
    limit: u64,
) -> Searched<u64> {
    walk.visit(position, |walk| {
        if let Some(&size) = sizes.get(&position) {
            return Ok(size);
        }
        let (game, mut size) = (walk.game, 1_u64);
        for step in game.moves(position) {
            size = size.saturating_add(tree(walk, sizes, step.next, limit.saturating_sub(size))?);
            if size > limit {
                return Ok(size);
            }
        }
        if sizes.len() < MOST_TREE_SIZES {
            sizes.insert(position, size);
        }
        Ok(size)
    })
}
