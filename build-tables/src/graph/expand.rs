//! Asking a game for the moves of its keys, and checking its answers.

use std::sync::OnceLock;

use retrotab::MAX_VALUE;
use retrotab::any::{AnyGame, Edge, Expansion, Kind, Node};
use retrotab::rules::Scoring;

use super::expected::Folder;
use super::message::{Key, Message, wide};
use super::spool::Spool;
use crate::{BuildError, Fault};

/// The most keys that are handed to the game at once.
pub const KEYS_A_CALL: usize = 128;

/// A game whose keys have `N` words.
pub struct Expander<'g, const N: usize> {
    pub game: &'g dyn AnyGame,
    /// The first result other than 0 that was seen, and its key.
    first_result: OnceLock<(i64, u128)>,
}

impl<'g, const N: usize> Expander<'g, N> {
    pub fn new(game: &'g dyn AnyGame) -> Self {
        let first_result = OnceLock::new();
        Expander { game, first_result }
    }

    pub fn scoring(&self) -> Scoring {
        self.game.identity().scoring.in_effect()
    }

    #[cold]
    pub fn broken(&self, key: u128, fault: Fault) -> BuildError {
        let position = self.game.describe_key(key);
        BuildError::BrokenGame { position, fault }
    }

    /// The error for moves to a tier that no move led to in discovery. A process that has none of
    /// them leaves it to another to say so.
    #[cold]
    pub fn stray_move(&self, moves: Vec<(u32, Spool<'_>)>) -> BuildError {
        let refuse =
            |words: &[u64]| Err(self.broken(wide(Key::<N>::unpack(words)), Fault::Unsteady));
        let first = moves.into_iter().next();
        (first.and_then(|(_, moves)| moves.drain(refuse).err())).unwrap_or(BuildError::Stopped)
    }

    /// Visits the position of each key of a tier with its edges, once they have passed the checks.
    /// The edges do not say whether they end the game.
    #[inline(always)]
    pub fn explore(
        &self,
        tier: u64,
        keys: &[Key<N>],
        mut visit: impl FnMut(&Node, &[Edge]) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let scoring = self.game.identity().scoring;
        self.each(keys, false, |nth, node, edges| {
            let key = wide(keys[nth as usize]);
            (self.check(scoring, tier, key, node, edges))
                .map_err(|fault| self.broken(key, fault))?;
            visit(node, edges)
        })
    }

    /// Visits the slot, the position and the edges of each key of a shard that has been explored.
    #[inline(always)]
    pub fn look_ahead(
        &self,
        keys: &[Key<N>],
        visit: impl FnMut(u32, &Node, &[Edge]) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        self.each(keys, true, visit)
    }

    #[inline(always)]
    fn each(
        &self,
        keys: &[Key<N>],
        looks_ahead: bool,
        mut visit: impl FnMut(u32, &Node, &[Edge]) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let (mut expansion, mut folder) = (Expansion::default(), Folder::default());
        let (mut at, mut batch) = (0, Vec::new());
        expansion.looks_ahead = looks_ahead;
        while at < keys.len() {
            batch.clear();
            batch.extend(keys[at..].iter().take(KEYS_A_CALL).map(|&key| wide(key)));
            self.game.expand(&batch, &mut expansion)?;
            if self.scoring() == Scoring::Expected {
                folder.fold(self.game, &mut expansion)?;
            }
            for (node, edges) in expansion.iter() {
                visit(at as u32, node, edges)?;
                at += 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check(
        &self,
        scoring: Scoring,
        tier: u64,
        key: u128,
        node: &Node,
        edges: &[Edge],
    ) -> Result<(), Fault> {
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
}
