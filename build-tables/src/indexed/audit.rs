//! Checking a user's index on real positions.
//!
//! The kernel solves one position for each slot, so it cannot tell when an index leaves something out
//! or claims a false symmetry. This plays from the first level instead, and holds each position that
//! it reaches against the one that has its slot.

use std::any::Any;

use retrotab::internal::Random;
use retrotab::{Game, Index};
use rustc_hash::FxHashSet;

use crate::audit::{moves_to_sample, moves_to_walk, name_fault};
use crate::{BuildError, Fault};

/// The most positions of the first level that play begins from.
const STARTS: u64 = 1 << 12;

/// A game's notation, for positions whose type has been erased.
#[derive(Clone, Copy)]
pub struct Wording<'w> {
    pub position: &'w (dyn Fn(&dyn Any) -> Option<String> + Sync),
    pub move_names: &'w (dyn Fn(&dyn Any) -> Option<Vec<String>> + Sync),
}

impl Wording<'_> {
    /// That of a game with no notation.
    pub const NONE: Wording<'static> = Wording {
        position: &|_| None,
        move_names: &|_| None,
    };

    pub fn describe(&self, position: impl Any + std::fmt::Debug) -> String {
        (self.position)(&position).unwrap_or_else(|| format!("{position:?}"))
    }

    pub fn broken(&self, position: impl Any + std::fmt::Debug, fault: Fault) -> BuildError {
        let position = self.describe(position);
        BuildError::BrokenGame { position, fault }
    }
}

/// Checks every position of a small game that has been solved, and a sample of a larger one.
pub fn check<G: Game>(game: &G, wording: Wording<'_>) -> Result<(), BuildError> {
    let blocks = (0..game.blocks()).filter(|&block| game.block_len(block) > 0);
    let Some(block) = blocks.min_by_key(|&block| game.level_of(block)) else {
        return Ok(());
    };
    let slots = 0..game.block_len(block).min(STARTS);
    let starts = Vec::from_iter(slots.map(|slot| game.position(Index { block, slot })));

    let (mut moves, mut seen) = (moves_to_walk(game.positions()), FxHashSet::default());
    let mut waiting = starts.clone();
    while let Some(position) = waiting.pop_if(|_| moves > 0) {
        moves -= 1;
        if seen.insert(position) {
            check_one(game, position, wording)?;
            waiting.extend(game.moves(position).map(|step| step.next));
        }
    }
    let (mut random, mut choices) = (Random(0), starts.clone());
    let mut moves = u64::from(!waiting.is_empty()) * moves_to_sample(game.positions());
    while moves > 0 {
        let position = choices[random.below(choices.len() as u64) as usize];
        check_one(game, position, wording)?;
        choices = Vec::from_iter(game.moves(position).map(|step| step.next));
        if choices.is_empty() {
            choices.push(starts[random.below(starts.len() as u64) as usize]);
        }
        moves = moves.saturating_sub(choices.len() as u64);
    }
    Ok(())
}

fn check_one<G: Game>(game: &G, at: G::Position, wording: Wording<'_>) -> Result<(), BuildError> {
    if let Some(fault) = (wording.move_names)(&at).and_then(name_fault) {
        return Err(wording.broken(at, fault));
    }
    let twin = game.position(game.index(at));
    if twin == at {
        return Ok(());
    }
    let [ours, theirs] = [at, twin].map(|it| Vec::from_iter(prospects(game, it)));
    let unmatched = |one: &[Prospect<G>], other: &[Prospect<G>], name: &str| {
        let (_, next) = (one.iter()).find(|(it, _)| other.iter().all(|(like, _)| like != it))?;
        Some(match next.map(|next| wording.describe(next)) {
            Some(next) => {
                format!("the {name} has a move to {next}, and the other has none like it")
            }
            None => format!("the {name} is finished, and the other has moves or another score"),
        })
    };
    match unmatched(&ours, &theirs, "first").or_else(|| unmatched(&theirs, &ours, "second")) {
        Some(difference) => {
            let other = wording.describe(twin);
            Err(wording.broken(at, Fault::SharedSlot { other, difference }))
        }
        None => Ok(()),
    }
}

/// What a move does for its mover: its score, and unless it ends the game, the slot that it leads to
/// and whether it keeps the turn. It comes with the position after it.
type Prospect<G> = ((i64, Option<(Index, bool)>), Option<<G as Game>::Position>);

/// A finished position has one, which is its final score.
fn prospects<G: Game>(game: &G, at: G::Position) -> impl Iterator<Item = Prospect<G>> {
    let mover = game.to_move(at);
    let final_score = |it| {
        game.moves(it)
            .next()
            .is_none()
            .then(|| game.final_score(it))
    };
    let of_moves = game.moves(at).map(move |step| {
        let (ending, keeps_turn) = (final_score(step.next), game.to_move(step.next) == mover);
        let score = mover.orient(step.score.wrapping_add(ending.unwrap_or(0)));
        let onward = ending
            .is_none()
            .then(|| (game.index(step.next), keeps_turn));
        ((score, onward), Some(step.next))
    });
    of_moves.chain(final_score(at).map(|score| ((mover.orient(score), None), None)))
}
