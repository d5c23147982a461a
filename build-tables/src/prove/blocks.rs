//! The proof of a built-in game's `fast` table, a block at a time.
//!
//! Both indexes split a position into a high part, which picks the block, and a low part, which
//! picks the slot. So blocks of one *shape* have the same moves within the low part, from the same
//! slots to the same slots. The rules and the index are asked for those once, on the first such
//! block. Any other move is open in every slot, and keeps the order of the slots or reverses it.
//!
//! That only finds which values follow at once. Any other goes to the plain proof, which has the
//! last word.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;
use retrotab::staircase::{self, Staircase};
use retrotab::tictactoe::{self, Rule, TicTacToe};
use retrotab::{Cell, Game, GridGame, Index, Step, Table};
use rustc_hash::FxHashMap;

use super::{Share, VerifyError, prove};
use crate::simd::dispatch;

pub struct Blocks<'t, G> {
    table: &'t Table<'t, G>,
    /// The same game, but played until the grid is full.
    unending: G,
    /// Only where the game can end before that.
    score_finished: Option<ScoreFinished<'t>>,
    /// Whether a move in the high part reverses the slots.
    reverses: bool,
    shape_of: fn(&G, u64) -> [u32; 4],
    shapes: Mutex<FxHashMap<[u32; 4], Arc<Vec<LowMove>>>>,
}

/// Gives each finished position of a block its score, in place of the best of the moves that it lacks.
type ScoreFinished<'t> = Box<dyn Fn(u64, &mut [i64]) + Sync + 't>;

/// One action, in all the slots of a shape where it is legal.
struct LowMove {
    action: Cell,
    /// For the mover.
    score: i64,
    /// Whether it leads to the block that the action before it does.
    follows_suit: bool,
    /// From a slot, to a slot.
    links: Vec<[u32; 2]>,
}

impl<'t> Blocks<'t, TicTacToe> {
    pub fn of_boards(table: &'t tictactoe::Table<'t>) -> Option<Self> {
        let game = table.game();
        let unending = TicTacToe::new(game.rows(), game.columns(), game.line(), Rule::Difference);
        Some(Blocks {
            table,
            unending: unending.ok()?.with_low_cells(game.layout().low_cells)?,
            score_finished: (game.rule().ends_at_first_line()).then(|| finished_boards(game)),
            reverses: true,
            shape_of: |game, block| [game.block_len(block) as u32, 0, 0, 0],
            shapes: Mutex::default(),
        })
    }
}

fn finished_boards(game: &TicTacToe) -> ScoreFinished<'_> {
    // There are far fewer sets of cells than boards.
    let has_line = Vec::from_iter((0..=game.all_cells()).map(|set| game.counted_lines(set) > 0));
    Box::new(move |block, best| {
        dispatch!(Level::new(), _ => {
            let mut board = game.position(Index { block, slot: 0 });
            for (slot, best) in (1..).zip(best) {
                let [x, o] = board.marks().map(|set| has_line[set as usize]);
                if x | o {
                    *best = game.to_move(board).orient(game.final_score(board));
                }
                board = game.following(board, Index { block, slot });
            }
        });
    })
}

impl<'t> Blocks<'t, Staircase<'t>> {
    pub fn of_staircase(table: &'t staircase::Table<'t>) -> Self {
        Blocks {
            table,
            unending: table.game().clone(),
            score_finished: None,
            reverses: false,
            shape_of: |game, block| {
                let layout = game.layout();
                layout.block(block).map_or([0; 4], |(band, mover)| {
                    let is_blocked = band.high.unbounded_shr(band.width) as u32 & 1;
                    let turn = 2 * layout.low_parity(band, mover) + mover as u32;
                    [band.width, band.ones, is_blocked, turn]
                })
            },
            shapes: Mutex::default(),
        }
    }
}

impl<G: GridGame> Blocks<'_, G> {
    /// Proves some blocks, and returns their count.
    pub fn prove(&self, blocks: Range<u64>) -> Share {
        // Unpacking is mostly shifts, which newer processors do in one step.
        dispatch!(Level::new(), _ => self.prove_each(blocks))
    }

    #[inline(always)]
    fn prove_each(&self, blocks: Range<u64>) -> Share {
        let (mut best, mut decoded) = (Vec::new(), Vec::new());
        for block in blocks
            .clone()
            .filter(|&block| self.unending.block_len(block) > 0)
        {
            self.find_best(block, &mut best, &mut decoded)?;
            self.decode(block, &mut decoded)?;
            if let Some(score_finished) = &self.score_finished {
                score_finished(block, &mut best);
            }
            let pairs = (0..).zip(decoded.iter().zip(&best));
            for (slot, _) in pairs.filter(|(_, (found, best))| found != best) {
                let position = self.unending.position(Index { block, slot });
                // An index may have slots for things that are no position, such as a board with two winners.
                if let Ok(position) = self.table.game().admit(position) {
                    prove(self.table, position)?;
                }
            }
        }
        Ok(blocks.end - blocks.start)
    }

    /// Sets each slot to the best of its moves. All values here are from the mover's side.
    #[inline(always)]
    fn find_best(
        &self,
        block: u64,
        best: &mut Vec<i64>,
        next: &mut Vec<i64>,
    ) -> Result<(), VerifyError> {
        let game = &self.unending;
        best.clear();
        best.resize(game.block_len(block) as usize, i64::MIN);
        let low_moves = self.low_moves(block);
        for each in &*low_moves {
            if !each.follows_suit {
                let slot = each.links[0][0].into();
                let position = game.position(Index { block, slot });
                let after = game
                    .play(position, each.action)
                    .map_err(retrotab::Error::from)?;
                self.decode(game.index(after).block, next)?;
            }
            let (best, next) = (&mut best[..], &next[..]);
            for &[from, to] in &each.links {
                let worth = each.score.wrapping_sub(next[to as usize]);
                best[from as usize] = best[from as usize].max(worth);
            }
        }
        let first = game.position(Index { block, slot: 0 });
        let is_high = |step: &Step<Cell, _>| low_moves.iter().all(|low| low.action != step.action);
        for step in game.moves(first).filter(is_high) {
            let score = game.to_move(first).orient(step.score);
            let values = self
                .table
                .stored_values(game.index(step.next).block, best.len())?;
            let raise = |best: &mut i64, next| *best = score.wrapping_sub(next).max(*best);
            if self.reverses {
                for (best, next) in best.iter_mut().rev().zip(values) {
                    raise(best, next);
                }
            } else {
                for (best, next) in best.iter_mut().zip(values) {
                    raise(best, next);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn decode(&self, block: u64, values: &mut Vec<i64>) -> Result<(), VerifyError> {
        values.resize(self.unending.block_len(block) as usize, 0);
        let stored = self.table.stored_values(block, values.len())?;
        for (value, stored) in values.iter_mut().zip(stored) {
            *value = stored;
        }
        Ok(())
    }

    fn low_moves(&self, block: u64) -> Arc<Vec<LowMove>> {
        let shape = (self.shape_of)(&self.unending, block);
        let mut shapes = self.shapes.lock().unwrap_or_else(PoisonError::into_inner);
        let slots = 0..self.unending.block_len(block);
        let found = || Arc::new(self.find_low_moves(block, slots));
        shapes.entry(shape).or_insert_with(found).clone()
    }

    fn find_low_moves(&self, block: u64, slots: Range<u64>) -> Vec<LowMove> {
        let (game, len) = (&self.unending, slots.end as u32);
        let mut by_action = FxHashMap::default();
        for (position, from) in game.positions_in(block, slots).zip(0..) {
            for Step {
                action,
                score,
                next,
            } in game.moves(position)
            {
                let (score, to) = (game.to_move(position).orient(score), game.index(next));
                let (_, links) = by_action
                    .entry((to.block, action))
                    .or_insert((score, Vec::new()));
                links.push([from, to.slot as u32]);
            }
        }
        let like_a_high_move = |from| [from, if self.reverses { len - 1 - from } else { from }];
        by_action.retain(|_, (_, links)| !links.iter().copied().eq((0..len).map(like_a_high_move)));
        let mut by_action = Vec::from_iter(by_action);
        by_action.sort_unstable_by_key(|&(target_and_action, _)| target_and_action);
        let mut last_target = None;
        let low_move = |((target, action), (score, links))| LowMove {
            action,
            score,
            follows_suit: last_target.replace(target) == Some(target),
            links,
        };
        by_action.into_iter().map(low_move).collect()
    }
}
