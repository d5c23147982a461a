//! Taking each tier's keys from the archive, and putting its rounded values there.

use std::collections::BTreeMap;

use retrotab::internal::shards::{BOUND, Shard};

use super::{DiceSolver, Precision, SolvedTier, Tolerance, bounds};
use crate::graph::archive::{Archive, BlobKind};
use crate::graph::encode;
use crate::graph::message::wide;
use crate::graph::rounds::Rounds;
use crate::graph::tier::{Tally, Tier, count};
use crate::output::Writer;
use crate::{BuildError, Progress};

/// The bounds of a tier that has just been solved, with those of the tiers that it leads to.
pub struct Certificate<'c> {
    pub tier: u64,
    /// Those of its unfinished positions, in ascending order.
    pub keys: &'c [u128],
    /// How its finished positions end.
    pub finished: Tally,
    solved: &'c BTreeMap<u64, SolvedTier>,
}

impl Certificate<'_> {
    /// The bits of a bound that lie after the point.
    pub fn fraction_bits(&self) -> u32 {
        self.solved[&self.tier].scale.0
    }

    /// The lower and the upper bound on a position's value for its mover.
    pub fn interval(&self, tier: u64, key: u128) -> Option<(i64, i64)> {
        let (scale, tier) = (self.solved[&self.tier].scale, self.solved.get(&tier)?);
        let [mover, other] = scale.of_bounds(tier.bounds_of(key)?, tier.scale);
        Some((mover, -other))
    }
}

/// Is shown each tier's certificate. It should report progress as it goes, through its argument.
pub type Inspector<'i> = dyn FnMut(&Certificate<'_>, &mut dyn FnMut() -> Result<(), BuildError>) -> Result<(), BuildError>
    + 'i;

impl Precision {
    pub fn write(self, writer: &mut Writer<'_>) -> Result<(), BuildError> {
        writer.append([self.step, self.error].map(f64::to_le_bytes).as_flattened())?;
        writer.end_section(BOUND);
        Ok(())
    }
}

/// Leaves the values of every tier in the archive. The step depends on all of them, so none is
/// written until all are known.
pub fn settle<const N: usize>(
    archive: &mut Archive,
    tolerance: Option<f64>,
    rounds: &mut Rounds,
) -> Result<Precision, BuildError> {
    let tiers = archive.tiers().to_vec();
    let (mut unsolved, mut values) = (tiers.iter().rev(), Vec::new());
    let tolerance = find_bounds::<N>(archive, tolerance, rounds, &mut |certificate, _| {
        let bits = unsolved.next().map_or(0, Tier::shard_bits);
        let (tier, mut shards) = (
            &certificate.solved[&certificate.tier],
            vec![vec![]; 1 << bits],
        );
        for (&key, &bounds) in certificate.keys.iter().zip(&*tier.bounds) {
            let value = tier.scale.real(bounds::nearest_zero(bounds));
            shards[Shard::of(key, bits).number as usize].push(value);
        }
        shards.iter_mut().for_each(Vec::shrink_to_fit);
        values.push(shards);
        Ok(())
    })?;
    let precision = tolerance.precision(rounds.game)?;

    for (mut tier, shards) in tiers.into_iter().zip(values.into_iter().rev()) {
        // A stopped build may have written it.
        if archive.is_solved(&tier) {
            continue;
        }
        let shards = Vec::from_iter((0..).zip(shards));
        let written = rounds.run(shards, tier.unfinished as usize, |(shard, values), _| {
            let steps = values.iter().map(|it| (it / precision.step).round() as i64);
            let (steps, mut tally) = (Vec::from_iter(steps), Tally::default());
            steps.iter().for_each(|&steps| count(&mut tally, steps));
            Ok((tally, (shard, encode::listed(&steps))))
        })?;
        let (tallies, blobs): (Vec<_>, _) = written.into_iter().unzip();
        tier.tally = rounds.sum(tallies.into_iter().chain([tier.tally]))?;
        archive.append(blobs, rounds)?;
        archive.commit(tier, BlobKind::Values, rounds)?;
        rounds.report()?;
    }
    Ok(precision)
}

/// Solves every tier, from the last, and shows each to `inspect`.
pub fn find_bounds<const N: usize>(
    archive: &mut Archive,
    tolerance: Option<f64>,
    rounds: &mut Rounds,
    inspect: &mut Inspector<'_>,
) -> Result<Tolerance, BuildError> {
    let tiers = archive.tiers().to_vec();
    let cyclic_tiers = tiers.iter().filter(|it| it.has_moves_within()).count();
    let workers = rounds.site.context.workers;
    let mut solver = DiceSolver::new(rounds.game, workers, tolerance, cyclic_tiers);
    // The lowest tier that has moves into each.
    let mut last_user = BTreeMap::new();
    for tier in tiers.iter().rev() {
        last_user.extend(tier.reach.iter().map(|&reached| (reached, tier.number)));
    }
    let mut kept_values = 0;
    for tier in tiers.iter().rev() {
        let keys = sorted_keys::<N>(archive, tier, rounds)?;
        let (done, has_moves_within) = (rounds.progress.done, tier.has_moves_within());
        solver.solve(tier.number, &keys, has_moves_within, &mut |keys, bytes| {
            let share = Progress::of_slots(keys as u64, tier.unfinished, tier.positions);
            rounds.progress.done = done + share.done;
            rounds.progress.memory = Some(kept_values + bytes);
            if let Err(available) = rounds.budget.admit_in_all(kept_values + bytes) {
                let (tier, positions) = (tier.number, tier.unfinished);
                return Err(BuildError::DiceOutgrown {
                    tier,
                    positions,
                    available,
                });
            }
            rounds.site.context.report(rounds.progress)
        })?;
        rounds.progress.done = done + tier.positions;
        let certificate = Certificate {
            tier: tier.number,
            keys: &keys,
            finished: tier.tally,
            solved: &solver.solved,
        };
        let report = &mut || rounds.site.context.report(rounds.progress);
        inspect(&certificate, report)?;
        report()?;
        kept_values += tier.unfinished * size_of::<f64>() as u64;
        let is_needed = |number| last_user.get(&number).is_some_and(|&it| it < tier.number);
        solver.solved.retain(|&number, _| is_needed(number));
    }
    Ok(solver.tolerance)
}

fn sorted_keys<const N: usize>(
    archive: &mut Archive,
    tier: &Tier,
    rounds: &Rounds,
) -> Result<Vec<u128>, BuildError> {
    let mut keys = Vec::with_capacity(tier.unfinished as usize);
    for stored in archive.read(tier, &Vec::from_iter(0..tier.shards()), rounds)? {
        keys.extend(stored.keys::<N>()?.into_iter().map(wide));
    }
    // This sort merges the shards' runs.
    keys.sort();
    Ok(keys)
}
