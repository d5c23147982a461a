//! Proves a built-in game's `fast` table a block at a time.
//!
//! Asking the rules and the index about every move takes ten times as long as a build. So the proof
//! asks about every move of one block of each *shape*, and reuses the answers for a later block
//! only after it has checked that they apply:
//!
//! 1. Every slot holds the position that the shape predicts. The index is asked about each one.
//! 2. Every such position has the legal moves that the shape predicts. The rules are asked.
//! 3. Each cell that can be taken leads where the shape predicts. The rules and the index are asked
//!    in one slot of the block, and give the score. Taking that cell changes the same bits in the
//!    other slots, so check 1 on the block that it leads to settles where they lead.
//!
//! If a check fails, the plain proof takes over and asks about every move. It also has the last
//! word on any value that does not follow here.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Level;
use retrotab::internal::BitPatterns;
use retrotab::staircase::{self, Staircase};
use retrotab::tictactoe::{self, Rule, TicTacToe};
use retrotab::{Game, GridGame, Index, Step, Table};
use rustc_hash::FxHashMap;

use super::{Share, VerifyError, prove};
use crate::simd::dispatch;

/// The best of no moves. It is below every true value, and near enough to subtract from one.
const NO_MOVE: i64 = -1 << 62;

pub struct Blocks<'t, G: Game> {
    table: &'t Table<'t, G>,
    /// The same game, but played until the grid is full.
    unending: G,
    /// Present if the real game can end before that.
    early_ending: Option<EarlyEnding<'t>>,
    /// Guesses which blocks are alike, by giving them one number. A wrong guess only costs time.
    shape_number: fn(&G, u64) -> usize,
    shapes: Vec<OnceLock<Box<Shape<G::Action>>>>,
}

/// Gives a block's finished positions their final scores, in place of the best of their moves. It
/// takes the bits that the block's positions share, and the bits of each that vary.
type EarlyEnding<'t> = Box<dyn Fn(u64, &[u64], &mut [i64]) + Sync + 't>;

/// What the rules and the index said about one block.
struct Shape<Action> {
    /// The bits of each slot's position that vary from slot to slot.
    patterns: Varying,
    /// Likewise for the places where a move can be made.
    open_places: Varying,
    /// The moves that do not simply keep or reverse the order of the slots.
    listed_moves: Vec<ListedMove<Action>>,
}

/// A set of bits for each slot, less the bits that are the same in all slots.
struct Varying {
    mask: u64,
    by_slot: Vec<u64>,
}

/// One action, in all the slots where it leads to one block.
struct ListedMove<Action> {
    action: Action,
    target_shape: usize,
    /// Each slot where the action is legal, and the slot that it leads to.
    links: Vec<[u32; 2]>,
}

/// A thread's buffers. All values are from the mover's side.
#[derive(Default)]
struct Buffers {
    best: Vec<i64>,
    stored: Vec<i64>,
    stored_block: Option<u64>,
}

impl<'t> Blocks<'t, TicTacToe> {
    pub fn of_boards(table: &'t tictactoe::Table<'t>) -> Option<Self> {
        let game = table.game();
        let unending = TicTacToe::new(game.rows(), game.columns(), game.line(), Rule::Difference);
        Some(Blocks {
            table,
            unending: unending.ok()?.with_low_cells(game.layout().low_cells)?,
            early_ending: (game.rule().ends_at_first_line()).then(|| first_line_ends(game)),
            shape_number: |game, block| game.block_len(block) as usize % 2,
            shapes: unknown_shapes(2),
        })
    }
}

fn first_line_ends(game: &TicTacToe) -> EarlyEnding<'_> {
    // There are far fewer sets of cells than boards, so the rules are asked once about each set.
    let has_line = Vec::from_iter((0..=game.all_cells()).map(|set| game.counted_lines(set) > 0));
    Box::new(move |shared, patterns, best| {
        // A final score depends only on who has a line and on the number of marks.
        let mut final_scores = [[None; 4]; tictactoe::MAX_CELLS + 1];
        dispatch!(scalar: Level::new(), for (pattern, best) in patterns.iter().zip(best) {
            let pattern = shared | pattern;
            let [mine, theirs] = [pattern as u32, (pattern >> 32) as u32];
            let owners = usize::from(has_line[mine as usize]) + 2 * usize::from(has_line[theirs as usize]);
            let score = final_scores[pattern.count_ones() as usize][owners].get_or_insert_with(|| {
                let board = game.with_pattern(pattern).expect("the block has passed its check");
                game.to_move(board).orient(game.final_score(board))
            });
            *best = std::hint::select_unpredictable(owners > 0, *score, *best);
        });
    })
}

impl<'t> Blocks<'t, Staircase<'t>> {
    pub fn of_staircase(table: &'t staircase::Table<'t>) -> Self {
        Blocks {
            table,
            unending: table.game().clone(),
            early_ending: None,
            shape_number: staircase_shape,
            shapes: unknown_shapes(staircase_shapes(table.game())),
        }
    }
}

fn staircase_shapes(game: &Staircase<'_>) -> usize {
    ((game.layout().bits + 1) * (game.layout().ones + 1) * 8) as usize
}

fn staircase_shape(game: &Staircase<'_>, block: u64) -> usize {
    let layout = game.layout();
    layout.block(block).map_or(0, |(band, mover)| {
        let is_blocked = band.high.unbounded_shr(band.width) as u32 & 1;
        let flags = 4 * is_blocked + 2 * layout.low_parity(band, mover) + mover as u32;
        ((band.width * (layout.ones + 1) + band.ones) * 8 + flags) as usize
    })
}

fn unknown_shapes<T>(count: usize) -> Vec<OnceLock<T>> {
    Vec::from_iter((0..count).map(|_| OnceLock::new()))
}

impl<G: BitPatterns> Blocks<'_, G> {
    /// Proves some blocks, and returns their count.
    pub fn prove(&self, blocks: Range<u64>) -> Share {
        if !self.prove_by_shapes(blocks.clone())? {
            // Other blocks rely on these ones' shapes, so nothing that was proved by shapes stands.
            for block in 0..self.unending.blocks() {
                (0..self.unending.block_len(block))
                    .try_for_each(|slot| self.prove_slot(Index { block, slot }))?;
            }
        }
        Ok(blocks.end - blocks.start)
    }

    /// Returns false if a block is not as its shape predicts.
    fn prove_by_shapes(&self, blocks: Range<u64>) -> Result<bool, VerifyError> {
        let buffers = &mut Buffers::default();
        for block in blocks.filter(|&block| self.unending.block_len(block) > 0) {
            let shape = self.shape(block);
            // Unpacking is mostly shifts, which newer processors do in one step.
            let has_shape = dispatch!(scalar: Level::new(), {
                let shared = self.check_slots(block, shape);
                let found = shared.and_then(
                    #[inline(always)]
                    |shared| self.find_best(shape, shared, buffers),
                );
                found.is_some() && self.read(block, buffers).is_some()
            });
            if !has_shape {
                return Ok(false);
            }
            if buffers.stored != buffers.best || buffers.stored.contains(&NO_MOVE) {
                let pairs = (0..).zip(buffers.stored.iter().zip(&buffers.best));
                for (slot, _) in
                    pairs.filter(|&(_, (stored, &best))| *stored != best || best == NO_MOVE)
                {
                    self.prove_slot(Index { block, slot })?;
                }
            }
        }
        Ok(true)
    }

    fn prove_slot(&self, index: Index) -> Result<(), VerifyError> {
        // An index may have slots for things that are no position, such as a board with two winners.
        match self.table.game().admit(self.unending.position(index)) {
            Ok(position) => prove(self.table, position),
            Err(_) => Ok(()),
        }
    }

    /// Makes checks 1 and 2. If they pass, it returns the bits that the block's positions share.
    #[inline(always)]
    fn check_slots(&self, block: u64, shape: &Shape<G::Action>) -> Option<u64> {
        let (patterns, open) = (&shape.patterns, &shape.open_places);
        let game = &self.unending;
        let first = game.position(Index { block, slot: 0 });
        let shared = game.pattern(first) & !patterns.mask;
        let always_open = game.open_places(first) & !open.mask;
        (game.block_len(block) == patterns.by_slot.len() as u64).then_some(())?;
        let slots = (0..).zip(patterns.by_slot.iter().zip(&open.by_slot));
        let faults = faults_in(game, block, (shared, always_open), slots)?;
        (faults == 0).then_some(shared)
    }

    /// Sets each slot to the best of its moves. It returns `None` if check 3 fails.
    #[inline(always)]
    fn find_best(&self, shape: &Shape<G::Action>, shared: u64, into: &mut Buffers) -> Option<()> {
        let (game, patterns) = (&self.unending, &shape.patterns.by_slot);
        into.best.clear();
        into.best.resize(patterns.len(), NO_MOVE);

        for listed in &shape.listed_moves {
            let [from, to] = listed.links[0];
            let position = game.with_pattern(shared | patterns[from as usize])?;
            let step = game.moves(position).find(|it| it.action == listed.action)?;
            let (score, target) = self.follow(position, step);
            let target_shape = (self.shape_number)(game, target.block);
            ((target_shape, target.slot) == (listed.target_shape, to.into())).then_some(())?;
            self.read(target.block, into)?;
            let (best, next) = (&mut into.best[..], &into.stored[..]);
            for &[from, to] in &listed.links {
                let best = &mut best[from as usize];
                *best = score.wrapping_sub(*next.get(to as usize)?).max(*best);
            }
        }

        let first = game.with_pattern(shared | patterns[0])?;
        for step in game.moves(first) {
            if (shape.listed_moves.iter()).any(|it| it.action == step.action && it.links[0][0] == 0)
            {
                continue;
            }
            let (score, target) = self.follow(first, step);
            self.read(target.block, into)?;
            let reached = self
                .shape(target.block)
                .patterns
                .by_slot
                .get(..patterns.len())?;
            let (reached, next) = (reached.iter(), into.stored.get(..patterns.len())?.iter());
            let is_as_predicted = if target.slot == 0 {
                raise(&mut into.best, score, next);
                differ_alike::<G>(patterns, reached)
            } else {
                raise(&mut into.best, score, next.rev());
                target.slot + 1 == patterns.len() as u64
                    && differ_alike::<G>(patterns, reached.rev())
            };
            is_as_predicted.then_some(())?;
        }

        if let Some(early_ending) = &self.early_ending {
            early_ending(shared, patterns, &mut into.best);
        }
        Some(())
    }

    /// Returns a move's score for its mover, and the index that it leads to.
    #[inline(always)]
    fn follow(&self, from: G::Position, step: Step<G::Action, G::Position>) -> (i64, Index) {
        let game = &self.unending;
        (game.to_move(from).orient(step.score), game.index(step.next))
    }

    /// Reads a block's values, unless they are the ones at hand. The plain proof reports any damage.
    #[inline(always)]
    fn read(&self, block: u64, into: &mut Buffers) -> Option<()> {
        if into.stored_block.replace(block) != Some(block) {
            (into.stored).resize(self.unending.block_len(block) as usize, 0);
            self.table.read_block(block, &mut into.stored).ok()?;
        }
        Some(())
    }

    fn shape(&self, block: u64) -> &Shape<G::Action> {
        let number = (self.shape_number)(&self.unending, block);
        self.shapes[number].get_or_init(|| Box::new(self.learn_shape(block)))
    }

    /// Asks the rules and the index about every move of a block.
    fn learn_shape(&self, block: u64) -> Shape<G::Action> {
        let game = &self.unending;
        let (mut patterns, mut open_places) = (Vec::new(), Vec::new());
        let mut links = FxHashMap::<_, Vec<_>>::default();
        for (position, from) in game.positions_in(block, 0..game.block_len(block)).zip(0..) {
            patterns.push(game.pattern(position));
            open_places.push(game.open_places(position));
            for step in game.moves(position) {
                let to = game.index(step.next);
                (links.entry((to.block, step.action)).or_default()).push([from, to.slot as u32]);
            }
        }
        let last = patterns.len() as u32 - 1;
        let mut links = Vec::from_iter(links);
        links.retain(|(_, links)| {
            let keeps = links.iter().all(|&[from, to]| to == from);
            let reverses = links.iter().all(|&[from, to]| to == last - from);
            links.len() != patterns.len() || !(keeps || reverses)
        });
        // The moves into one block then follow each other, so that it is read once.
        links.sort_by_cached_key(|&((target, _), _)| target);
        let listed = |((target, action), links)| ListedMove {
            action,
            target_shape: (self.shape_number)(game, target),
            links,
        };
        Shape {
            patterns: Varying::of(patterns),
            open_places: Varying::of(open_places),
            listed_moves: links.into_iter().map(listed).collect(),
        }
    }
}

impl Varying {
    fn of(mut by_slot: Vec<u64>) -> Varying {
        let mask = (by_slot.iter()).fold(0, |mask, bits| mask | bits ^ by_slot[0]);
        by_slot.iter_mut().for_each(|bits| *bits &= mask);
        Varying { mask, by_slot }
    }
}

/// The bits in which the index and the rules differ from what some slots are predicted to hold. It
/// takes the game as an argument, so that the compiler knows that the loop does not change it.
#[inline(always)]
fn faults_in<'s, G: BitPatterns>(
    game: &G,
    block: u64,
    (shared, always_open): (u64, u64),
    slots: impl Iterator<Item = (u64, (&'s u64, &'s u64))>,
) -> Option<u64> {
    let mut faults = 0;
    for (slot, (pattern, open)) in slots {
        let position = game.with_pattern(shared | pattern)?;
        let index = game.index(position);
        faults |= (index.block ^ block) | (index.slot ^ slot);
        faults |= game.open_places(position) ^ (always_open | open);
    }
    Some(faults)
}

/// Raises each slot to the worth of one more move, where that is better. A plain `max` would be
/// compiled to a masked store, which is slow on AMD's processors.
#[inline(always)]
fn raise<'v>(best: &mut [i64], score: i64, next: impl Iterator<Item = &'v i64>) {
    for (best, &next) in best.iter_mut().zip(next) {
        let gain = score.wrapping_sub(next).wrapping_sub(*best);
        *best = best.wrapping_add(gain.max(0));
    }
}

/// Whether each position `after` a move differs from the first in the bits that it did `before`.
#[inline(always)]
fn differ_alike<'p, G: BitPatterns>(
    before: &[u64],
    after: impl Iterator<Item = &'p u64> + Clone,
) -> bool {
    let change = |(&before, after): (&u64, &u64)| G::pass_turn(before) ^ after;
    let mut changes = before.iter().zip(after).map(change);
    let first = changes.next().unwrap_or(0);
    changes.fold(0, |others, change| others | change ^ first) == 0
}

#[cfg(test)]
mod tests;
