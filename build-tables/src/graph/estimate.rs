//! What solving a game would take, from the positions and the moves that discovery has counted.

use retrotab::Encoding;
use retrotab::rules::Scoring;

use super::archive::Archive;
use super::message::{Message, Move};
use super::rounds::Rounds;
use super::tier::Tier;
use crate::Cost;

/// The likely bits of a value, which only solving can tell.
const VALUE_BITS: u64 = 5;

pub fn cost<const N: usize>(archive: &Archive, encoding: Encoding, rounds: &Rounds) -> Cost {
    let (tiers, scoring) = (archive.tiers(), rounds.game.identity().scoring);
    let ranks = rounds.site.exchange.rank().count as u64;
    let most = |bytes: &dyn Fn(&Tier) -> u64| tiers.iter().map(bytes).max().unwrap_or(0);
    // All of a tier's moves are posted before any is resolved.
    let moves = most(&|tier| tier.moves * 8 * Move::<N>::width(scoring) as u64) / ranks;
    let in_memory = moves.min(rounds.budget.for_pages());
    let work = most(&|tier| {
        let tasks = (rounds.threads() as u64).min(tier.shards().into());
        let lookups = tasks * tier.shard_len() as u64 * 20 * (N as u64 + 1);
        let a_position = if scoring == Scoring::Sum { 9 } else { 1 };
        let links = tasks * 16 * (tier.moves >> tier.shard_bits());
        lookups
            + u64::from(tier.has_moves_within()) * (tier.unfinished * a_position / ranks + links)
    });
    let unfinished: u64 = tiers.iter().map(|tier| tier.unfinished).sum();
    let keys = match encoding {
        Encoding::Tiny => 0,
        _ => archive.len(),
    };
    Cost {
        positions: rounds.progress.total,
        memory: in_memory + work + tiers.iter().map(Tier::bytes).sum::<u64>(),
        least_memory: 0,
        disk: keys + unfinished * VALUE_BITS / 8 + (moves - in_memory),
        least_disk: keys,
    }
}
