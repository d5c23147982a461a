//! Showing the cycle that makes a game under `sum` unsolvable.

use retrotab::internal::shards::Shard;
use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::expand::Expander;
use super::message::{Key, narrow, wide};
use super::retrograde::Retrograde;
use super::rounds::Rounds;
use super::tier::Tier;
use crate::{BuildError, Fault};

/// The most positions of a cycle that an error shows.
const SHOWN: usize = 12;

/// Fails if retrograde analysis has left a position unsettled. Each such position has a move to
/// another, so following the least of them comes round.
pub fn refuse<const N: usize>(
    rules: &Expander<'_, N>,
    tier: &Tier,
    retrograde: &Retrograde<'_, '_>,
    archive: &mut Archive,
    rounds: &Rounds,
) -> Result<(), BuildError> {
    let (exchange, mut unsettled) = (rounds.site.exchange, Vec::<Key<N>>::new());
    for shards in rounds.batches(tier.shards()) {
        for stored in archive.read(tier, &shards, rounds)? {
            let degrees = retrograde.degrees(stored.shard.number);
            if let Some(slot) = (0..stored.count()?).find(|&slot| !degrees.is_settled(slot)) {
                unsettled.push(stored.keys()?[slot]);
            }
        }
    }
    let (mut path, mut places) = (Vec::new(), FxHashMap::default());
    loop {
        let all = exchange.share(std::mem::take(&mut unsettled).into_flattened())?;
        let Some(key) = all.as_chunks::<N>().0.iter().map(|&key| wide(key)).min() else {
            return (path.last()).map_or(Ok(()), |&key| Err(rules.broken(key, Fault::Unsteady)));
        };
        if let Some(first) = places.insert(key, path.len()) {
            let (moves, through) = (path.len() - first, path[first + 1..].iter().take(SHOWN));
            let through = through.map(|&key| rules.game.describe_key(key)).collect();
            return Err(rules.broken(key, Fault::CycleUnderSum { moves, through }));
        }
        path.push(key);

        let mut next = Vec::new();
        rules.explore(tier.number, &[narrow(key)], |_, edges| {
            let within = edges.iter().filter(|edge| edge.to.tier == tier.number);
            next.extend(within.map(|edge| edge.to.key));
            Ok(())
        })?;
        let shard_of = |key| Shard::of(key, tier.shard_bits()).number;
        let is_wanted = |&shard: &u32| next.iter().any(|&key| shard_of(key) == shard);
        let held = (0..tier.shards()).filter(|&shard| exchange.rank().holds(shard));
        for stored in archive.read(tier, &Vec::from_iter(held.filter(is_wanted)), rounds)? {
            let (shard, degrees) = (stored.shard.number, retrograde.degrees(stored.shard.number));
            for &key in next.iter().filter(|&&key| shard_of(key) == shard) {
                if (stored.slot_of(key)?).is_some_and(|slot| !degrees.is_settled(slot as usize)) {
                    unsettled.push(narrow(key));
                }
            }
        }
    }
}
