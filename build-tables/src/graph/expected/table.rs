//! Taking each tier's keys from the archive, and putting its rounded values there.

use std::collections::BTreeMap;

use retrotab::internal::shards::{BOUND, Shard};

use super::{DiceSolver, Precision, SolvedTier, Tolerance, bounds};
use crate::graph::archive::{Archive, Part, Tier};
use crate::graph::graph::{Tally, count, wide};
use crate::graph::{Solver, shards};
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

impl<const N: usize> Solver<'_, '_, N> {
    /// Leaves the values of every tier in the archive. The step depends on all of them, so none is
    /// written until all are known.
    pub(in crate::graph) fn settle_expected(
        &mut self,
        archive: &mut Archive,
    ) -> Result<Precision, BuildError> {
        let shard_bits =
            BTreeMap::from_iter(archive.tiers().map(|it| (it.number, it.shard_bits())));
        let mut values = BTreeMap::new();
        let tolerance = self.find_bounds(archive, &mut |certificate, _| {
            let (bits, tier) = (
                shard_bits[&certificate.tier],
                &certificate.solved[&certificate.tier],
            );
            let mut shards = vec![Vec::new(); 1 << bits];
            for (&key, &bounds) in certificate.keys.iter().zip(&*tier.bounds) {
                let value = tier.scale.real(bounds::nearest_zero(bounds));
                shards[Shard::of(key, bits).number as usize].push(value);
            }
            shards.iter_mut().for_each(Vec::shrink_to_fit);
            values.insert(certificate.tier, shards);
            Ok(())
        })?;
        let precision = tolerance.precision(self.graph.game)?;

        for (mut tier, shards) in archive.tiers().zip(values.into_values()) {
            // A stopped build may have written it.
            if tier.is_solved() {
                continue;
            }
            let written =
                self.each_shard(Vec::from_iter((0..).zip(shards)), |(shard, values)| {
                    let steps = values
                        .iter()
                        .map(|value| (value / precision.step).round() as i64);
                    let (steps, mut tally) = (Vec::from_iter(steps), Tally::default());
                    steps.iter().for_each(|&steps| count(&mut tally, steps));
                    Ok((tally, (shard, shards::listed(&steps))))
                })?;
            let (tallies, blobs): (Vec<_>, _) = written.into_iter().unzip();
            tier.tally = self.sum(tallies.into_iter().chain([tier.tally]))?;
            archive.write(tier, Part::Values, blobs, &mut self.site)?;
        }
        Ok(precision)
    }

    /// Solves every tier, from the last, and shows each to `inspect`.
    pub(in crate::graph) fn find_bounds(
        &mut self,
        archive: &mut Archive,
        inspect: &mut Inspector<'_>,
    ) -> Result<Tolerance, BuildError> {
        let cyclic_tiers = archive.tiers().filter(Tier::has_moves_within).count();
        let (game, workers) = (self.graph.game, self.site.context.workers);
        let mut solver = DiceSolver::new(game, workers, self.site.tolerance, cyclic_tiers);
        // The lowest tier that has moves into each.
        let mut last_user = BTreeMap::new();
        for tier in archive.tiers().rev() {
            last_user.extend(tier.reach.iter().map(|&reached| (reached, tier.number)));
        }
        let mut kept_values = 0;
        for tier in archive.tiers().rev() {
            let keys = self.sorted_keys(archive, &tier)?;
            let (done, has_moves_within) = (self.progress.done, tier.has_moves_within());
            solver.solve(tier.number, &keys, has_moves_within, &mut |keys, bytes| {
                let share = Progress::of_slots(keys as u64, tier.unfinished, tier.positions);
                self.progress.done = done + share.done;
                self.progress.memory = Some(kept_values + bytes);
                if let Err(available) = self.room.admit_in_all(kept_values + bytes) {
                    let (tier, positions) = (tier.number, tier.unfinished);
                    return Err(BuildError::DiceOutgrown {
                        tier,
                        positions,
                        available,
                    });
                }
                self.site.context.report(self.progress)
            })?;
            self.progress.done = done + tier.positions;
            let certificate = Certificate {
                tier: tier.number,
                keys: &keys,
                finished: tier.tally,
                solved: &solver.solved,
            };
            inspect(&certificate, &mut || {
                self.site.context.report(self.progress)
            })?;
            self.site.context.report(self.progress)?;
            kept_values += tier.unfinished * size_of::<f64>() as u64;
            let is_needed = |number| last_user.get(&number).is_some_and(|&it| it < tier.number);
            solver.solved.retain(|&number, _| is_needed(number));
        }
        Ok(solver.tolerance)
    }

    fn sorted_keys(&mut self, archive: &mut Archive, tier: &Tier) -> Result<Vec<u128>, BuildError> {
        let mut keys = Vec::with_capacity(tier.unfinished as usize);
        for stored in archive.read(tier, &[Part::Keys], &mut self.site)? {
            let words = stored.keys::<N>(self.room)?;
            keys.extend(words.as_chunks::<N>().0.iter().map(|&key| wide(key)));
        }
        // This sort merges the shards' runs.
        keys.sort();
        Ok(keys)
    }
}
