//! Asking a game for the moves of its keys, and checking its answers.

use std::sync::OnceLock;

use retrotab::MAX_VALUE;
use retrotab::any::{AnyGame, Edge, Expansion, Kind, Node};
use retrotab::rules::Scoring;

use super::expected::Folder;
use super::outbox::Outbox;
use crate::{BuildError, Fault};

/// The most keys that are handed to the game at once.
const KEYS_A_CALL: usize = 128;

/// A key from its words, the low one first.
#[inline(always)]
pub fn wide<const N: usize>(words: [u64; N]) -> u128 {
    let join = |key: u128, &word| key << 64 | u128::from(word);
    words.iter().rev().fold(0, join)
}

#[inline(always)]
pub fn narrow<const N: usize>(key: u128) -> [u64; N] {
    std::array::from_fn(|nth| (key >> (64 * nth)) as u64)
}

/// The words of a *move* in a parcel: the key that it leads to; twice its own position's slot, plus
/// one if it keeps the turn; and under `sum` its score for the mover.
#[inline(always)]
pub const fn move_len(key_len: usize, scoring: Scoring) -> usize {
    key_len + 1 + matches!(scoring, Scoring::Sum) as usize
}

/// The positions that their movers win, draw and lose.
pub type Tally = [u64; 3];

#[inline(always)]
pub fn count(tally: &mut Tally, score: i64) {
    tally[(1 - score.signum()) as usize] += 1;
}

/// Some positions of one shard, with what is known of them.
pub struct Batch<'b, const N: usize> {
    pub tier: u64,
    pub first_slot: usize,
    pub keys: &'b [[u64; N]],
    /// The best score yet, for each position's mover.
    pub scores: &'b mut [i64],
    /// Each position's moves within the tier. It is empty if the tier has none.
    pub open: &'b mut [u32],
}

/// A game whose keys have `N` words.
pub struct Graph<'g, const N: usize> {
    pub game: &'g dyn AnyGame,
    /// The first result other than 0 that was seen, and its key.
    first_result: OnceLock<(i64, u128)>,
}

impl<'g, const N: usize> Graph<'g, N> {
    pub fn new(game: &'g dyn AnyGame) -> Self {
        let first_result = OnceLock::new();
        Graph { game, first_result }
    }

    pub fn scoring(&self) -> Scoring {
        self.game.identity().scoring.in_effect()
    }

    #[cold]
    pub fn broken(&self, key: u128, fault: Fault) -> BuildError {
        let position = self.game.describe_key(key);
        BuildError::BrokenGame { position, fault }
    }

    fn expand(&self, keys: &[[u64; N]], expansion: &mut Expansion) -> Result<(), BuildError> {
        let keys = Vec::from_iter(keys.iter().take(KEYS_A_CALL).map(|&key| wide(key)));
        Ok(self.game.expand(&keys, expansion)?)
    }

    /// Posts the key after each move of the first positions, until the outbox is full. Brings the
    /// unfinished ones to the front. Returns their count, and the tally of the others.
    pub fn explore(
        &self,
        tier: u64,
        keys: &mut [[u64; N]],
        out: &mut Outbox,
    ) -> Result<(usize, Tally), BuildError> {
        let (mut unfinished, mut tally) = (0, Tally::default());
        let (mut at, mut expansion) = (0, Expansion::default());
        let mut folder = Folder::default();
        while at < keys.len() && !out.is_full() {
            self.expand(&keys[at..], &mut expansion)?;
            if self.scoring() == Scoring::Expected {
                folder.fold(self.game, &mut expansion)?;
            }
            for (node, edges) in expansion.iter() {
                let key = wide(keys[at]);
                self.check(tier, key, node, edges)
                    .map_err(|fault| self.broken(key, fault))?;
                for Edge { to, .. } in edges {
                    out.post_by_key(to.tier, to.key, &narrow::<N>(to.key));
                }
                if node.kind == Kind::Finished {
                    count(&mut tally, node.mover.orient(node.result.signum()));
                }
                keys.swap(unfinished, at);
                unfinished += usize::from(node.kind != Kind::Finished);
                at += 1;
            }
        }
        Ok((unfinished, tally))
    }

    fn check(&self, tier: u64, key: u128, node: &Node, edges: &[Edge]) -> Result<(), Fault> {
        let scoring = self.game.identity().scoring;
        let is_too_large = |number: i64| number.unsigned_abs() > MAX_VALUE as u64;
        if node.key != key {
            let (expected, found) = (key, node.key);
            return Err(Fault::KeyMismatch { expected, found });
        }
        if node.tier != tier {
            let (expected, found) = (tier, node.tier);
            return Err(Fault::TierMismatch { expected, found });
        }
        if let Some(Edge { to, .. }) = edges.iter().find(|edge| edge.to.tier < tier) {
            let (next, from, to) = (self.game.describe_key(to.key), tier, to.tier);
            return Err(Fault::TierFalls { next, from, to });
        }
        if scoring != Scoring::Expected && node.kind == Kind::Chance {
            return Err(Fault::ThrowWithoutDice);
        }
        if scoring != Scoring::Expected && node.is_transient {
            return Err(Fault::TransientWithoutDice);
        }
        if !scoring.counts_plies()
            && (is_too_large(node.result) || edges.iter().any(|edge| is_too_large(edge.score)))
        {
            return Err(Fault::ValueTooLarge);
        }
        if scoring == Scoring::Unstated {
            if let Some(&Edge { score, .. }) = edges.iter().find(|edge| edge.score != 0) {
                return Err(Fault::UnstatedScore { score });
            }
            if node.result != 0 {
                let &(other_result, other) = self.first_result.get_or_init(|| (node.result, key));
                if other_result.unsigned_abs() != node.result.unsigned_abs() {
                    return Err(Fault::UnstatedResults {
                        result: node.result,
                        other: self.game.describe_key(other),
                        other_result,
                    });
                }
            }
        }
        Ok(())
    }

    /// Scores the first positions by their moves that end the game, and posts their other moves,
    /// until the outbox is full. Returns their count.
    pub fn weigh(&self, batch: Batch<'_, N>, out: &mut Outbox) -> Result<usize, BuildError> {
        let (scoring, mut at, mut expansion) = (self.scoring(), 0, Expansion::default());
        expansion.looks_ahead = true;
        while at < batch.keys.len() && !out.is_full() {
            self.expand(&batch.keys[at..], &mut expansion)?;
            for (node, edges) in expansion.iter() {
                let (slot, mover) = (at, node.mover);
                at += 1;
                let ending = edges.iter().filter(|edge| edge.to.kind.has_result());
                let scores =
                    ending.map(|it| scoring.through(it.score, scoring.of_result(it.to.result)));
                let best = match node.kind.has_result() {
                    true => Some(mover.orient(scoring.of_result(node.result))),
                    false => scores.map(|score| mover.orient(score)).max(),
                };
                batch.scores[slot] = best.unwrap_or(i64::MIN);
                if scoring.counts_plies() && best > Some(0) {
                    continue;
                }
                for Edge { score, to } in edges.iter().filter(|edge| !edge.to.kind.has_result()) {
                    if to.tier == batch.tier {
                        let unsteady = || self.broken(node.key, Fault::Unsteady);
                        *batch.open.get_mut(slot).ok_or_else(unsteady)? += 1;
                    }
                    let origin = 2 * (batch.first_slot + slot) + usize::from(to.mover == mover);
                    let mut words = [0; 4];
                    words[..N].copy_from_slice(&narrow::<N>(to.key));
                    (words[N], words[N + 1]) = (origin as u64, mover.orient(*score) as u64);
                    out.post_by_key(to.tier, to.key, &words[..move_len(N, scoring)]);
                }
            }
        }
        Ok(at)
    }
}
