//! Minimax: a position is worth the best of its moves, for whoever is to move.

use rustc_hash::FxHashMap;

use super::Searchable;
use super::walk::{Searched, Walk};

pub(super) fn plain<G: Searchable>(walk: &mut Walk<'_, G>, position: G::Position) -> Searched<i64> {
    walk.visit(position, |walk| best_of_moves(walk, position, plain))
}

pub(super) fn memoised<G: Searchable>(
    walk: &mut Walk<'_, G>,
    memo: &mut FxHashMap<G::Position, i64>,
    position: G::Position,
) -> Searched<i64> {
    walk.visit(position, |walk| {
        if let Some(&score) = memo.get(&position) {
            return Ok(score);
        }
        let score = best_of_moves(walk, position, |walk, next| memoised(walk, memo, next))?;
        walk.remember(memo, position, score)?;
        Ok(score)
    })
}

#[inline(always)]
fn best_of_moves<'a, G: Searchable>(
    walk: &mut Walk<'a, G>,
    position: G::Position,
    mut search: impl FnMut(&mut Walk<'a, G>, G::Position) -> Searched<i64>,
) -> Searched<i64> {
    let game = walk.game;
    let (mover, mut best) = (game.to_move(position), None);
    for step in game.moves(position) {
        let score = walk.in_range(position, step.score)? + search(walk, step.next)?;
        best = best.max(Some(mover.orient(score)));
    }
    let score = best.map_or_else(|| game.final_score(position), |best| mover.orient(best));
    walk.in_range(position, score)
}
