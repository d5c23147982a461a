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
/// With dice, the memory of a position in a tier that has moves within it.
const BYTES_AN_EQUATION: u64 = 100;

pub fn cost<const N: usize>(
    archive: &Archive,
    encoding: Encoding,
    tolerance: Option<f64>,
    rounds: &Rounds,
) -> Cost {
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
    let (memory, value_bits, spilled) = match scoring {
        Scoring::Expected => {
            let cyclic = |it: &Tier| u64::from(it.has_moves_within());
            let equations =
                most(&|it| cyclic(it) * (BYTES_AN_EQUATION * it.unfinished + 8 * it.moves));
            // The values are taken to run from -1 to 1.
            let bits = -tolerance.unwrap_or(2e-7).log2().floor();
            (equations + 8 * unfinished, bits.max(1.0) as u64, 0)
        }
        _ => (in_memory + work, VALUE_BITS, moves - in_memory),
    };
    Cost {
        positions: rounds.progress.total,
        memory: memory + tiers.iter().map(Tier::bytes).sum::<u64>(),
        least_memory: 0,
        disk: keys + unfinished * value_bits / 8 + spilled,
        least_disk: keys,
    }
}
