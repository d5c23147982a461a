//! Listing all that play reaches, by playing. It shares nothing with the solver.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

use retrotab::play::Playable;
use rustc_hash::FxHashSet;

use crate::{VerifyError, machine};

const POSITIONS_A_RUN: usize = 1 << 10;

/// One position for each key, in runs: tier by tier, and breadth first within a tier. `place`
/// gives a position's tier and key. A tier that has been listed leaves memory.
pub fn reached<G: Playable, Key: Eq + Hash>(
    game: &G,
    start: G::Position,
    place: impl Fn(G::Position) -> (u64, Key),
) -> impl Iterator<Item = Result<Vec<G::Position>, VerifyError>> {
    let (tier, key) = place(start);
    let mut tiers = BTreeMap::from([(tier, Tier::new())]);
    tiers
        .entry(tier)
        .and_modify(|tier| _ = tier.add(key, start));
    let mut listed = 0;
    std::iter::from_fn(move || {
        let mut lowest = tiers.first_entry()?;
        let (now, waiting) = (*lowest.key(), &mut lowest.get_mut().waiting);
        let run = Vec::from_iter(waiting.drain(..POSITIONS_A_RUN.min(waiting.len())));
        for step in run.iter().flat_map(|&position| game.moves(position)) {
            let (tier, key) = place(step.next);
            // Rules whose tiers fall made no table, but the walk must end all the same.
            let tier = tiers.entry(tier.max(now)).or_insert_with(Tier::new);
            if tier.add(key, step.next).is_none() {
                tiers.clear();
                return Some(Err(VerifyError::NotEnoughMemory { listed }));
            }
        }
        if tiers[&now].waiting.is_empty() {
            tiers.remove(&now);
        }
        listed += run.len() as u64;
        Some(Ok(run))
    })
}

struct Tier<Key, Position> {
    seen: FxHashSet<Key>,
    waiting: VecDeque<Position>,
}

impl<Key: Eq + Hash, Position> Tier<Key, Position> {
    fn new() -> Self {
        let (seen, waiting) = Default::default();
        Tier { seen, waiting }
    }

    /// `None` if there is no room.
    #[inline]
    fn add(&mut self, key: Key, position: Position) -> Option<()> {
        if self.seen.len() == self.seen.capacity() || self.waiting.len() == self.waiting.capacity()
        {
            self.grow()?;
        }
        if self.seen.insert(key) {
            self.waiting.push_back(position);
        }
        Some(())
    }

    #[cold]
    fn grow(&mut self) -> Option<()> {
        // Either may double, and the set has a byte and some slack for each key.
        let set = self.seen.len() * (size_of::<Key>() + 1) * 16 / 7;
        machine::check_memory((set + self.waiting.len() * size_of::<Position>()) as u64).ok()?;
        self.seen.try_reserve(1).ok()?;
        self.waiting.try_reserve(1).ok()
    }
}
