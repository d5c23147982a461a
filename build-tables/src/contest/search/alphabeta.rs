//! Alpha-beta: minimax that stops looking at a position once it is known not to matter.
//!
//! A search is given a window, and need only find a value that lies strictly inside it. Otherwise
//! it returns a bound at or past the window's edge. A bound must never pass for a value, so the
//! transposition table keeps a lower and an upper bound, and the value is known when they meet.

use retrotab::{Game, MAX_VALUE, Side, Step};
use rustc_hash::FxHashMap;

use super::Searchable;
use super::walk::{Searched, Walk};

#[derive(Clone, Copy, PartialEq)]
struct Interval {
    low: i64,
    high: i64,
}

impl Interval {
    /// Wider than any value, and than any sum of a value and a score.
    const ALL: Interval = Interval {
        low: -4 * MAX_VALUE,
        high: 4 * MAX_VALUE,
    };

    /// Turns an interval from the maximiser's side to `side`'s, or back.
    fn orient(self, side: Side) -> Interval {
        match side {
            Side::Max => self,
            Side::Min => Interval {
                low: -self.high,
                high: -self.low,
            },
        }
    }
}

/// An estimate of a move's value to the mover, and the move.
type Candidate<G> = (i64, Step<<G as Game>::Action, <G as Game>::Position>);

pub(super) struct AlphaBeta<G: Searchable> {
    /// Bounds on each position's value, from the maximiser's side.
    table: FxHashMap<G::Position, Interval>,
    /// The moves still to try at every node of the current line, the next one last.
    waiting: Vec<Candidate<G>>,
}

impl<G: Searchable> AlphaBeta<G> {
    pub fn new() -> Self {
        AlphaBeta {
            table: FxHashMap::default(),
            waiting: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn clear(&mut self) {
        self.table.clear();
    }

    pub fn score(&mut self, walk: &mut Walk<'_, G>, position: G::Position) -> Searched<i64> {
        self.waiting.clear();
        self.search(walk, position, Interval::ALL)
    }

    /// The window and the result are from the maximiser's side.
    fn search(
        &mut self,
        walk: &mut Walk<'_, G>,
        position: G::Position,
        window: Interval,
    ) -> Searched<i64> {
        walk.visit(position, |walk| {
            let mut known = self.table.get(&position).copied().unwrap_or(Interval::ALL);
            if known.low >= window.high || known.low == known.high {
                return Ok(known.low);
            }
            if known.high <= window.low {
                return Ok(known.high);
            }
            // Different lines of play reach a position with different windows. A second visit finds
            // the exact value, so that no position is searched a third time.
            let window = match known {
                Interval::ALL => Interval {
                    low: window.low.max(known.low),
                    high: window.high.min(known.high),
                },
                bounds => bounds,
            };
            let Some(score) = self.best_of_moves(walk, position, window)? else {
                return walk.in_range(position, walk.game.final_score(position));
            };
            if score > window.low {
                known.low = score;
            }
            if score < window.high {
                known.high = score;
            }
            walk.remember(&mut self.table, position, known)?;
            walk.in_range(position, score)
        })
    }

    /// `None` if the game is over.
    #[inline(always)]
    fn best_of_moves(
        &mut self,
        walk: &mut Walk<'_, G>,
        position: G::Position,
        window: Interval,
    ) -> Searched<Option<i64>> {
        let mover = walk.game.to_move(position);
        let Interval {
            low: mut alpha,
            high: beta,
        } = window.orient(mover);
        let (others, mut best) = (self.waiting.len(), None);
        self.list_moves(walk.game, position);
        while alpha < beta
            && self.waiting.len() > others
            && let Some((_, step)) = self.waiting.pop()
        {
            let gain = mover.orient(walk.in_range(position, step.score)?);
            let rest = Interval {
                low: alpha - gain,
                high: beta - gain,
            };
            let worth = gain + mover.orient(self.search(walk, step.next, rest.orient(mover))?);
            best = best.max(Some(worth));
            alpha = alpha.max(worth);
        }
        self.waiting.truncate(others);
        Ok(best.map(|best| mover.orient(best)))
    }

    /// Puts the moves on `waiting`. The sooner the best one is tried, the more is pruned.
    #[inline(never)]
    fn list_moves(&mut self, game: &G, position: G::Position) {
        let (mover, others) = (game.to_move(position), self.waiting.len());
        for step in game.moves(position) {
            let guess = step.score.saturating_add(guess(game, step.next));
            self.waiting.push((mover.orient(guess), step));
        }
        // Of equal moves, the game's first is tried first.
        self.waiting[others..].reverse();
        self.waiting[others..].sort_by_key(|&(guess, _)| guess);
    }
}

/// What the greediest move would score, or the final score if there is no move.
fn guess<G: Searchable>(game: &G, position: G::Position) -> i64 {
    let mover = game.to_move(position);
    let greediest = game
        .moves(position)
        .map(|step| mover.orient(step.score))
        .max();
    greediest.map_or_else(|| game.final_score(position), |gain| mover.orient(gain))
}
