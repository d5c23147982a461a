//! The proof for a game given by its rules.
//!
//! It finds the keys afresh, and looks each of them up with the reader. It then
//! compares each value with the best that the position's moves give. It shares the solver's way of
//! moving keys between shards, so it runs in as little memory and on as many machines. But it
//! settles nothing: it has no out-degrees, no links and no order of plies.

use std::sync::OnceLock;

use retrotab::any::Edge;
use retrotab::internal::shards::{Shard, Tiers};
use retrotab::{AnyTable, Encoding, Error};

use super::{VerifyError, check_counts, prove_position};
use crate::audit::Audit;
use crate::graph::archive::{Archive, BlobKind};
use crate::graph::expand::Expander;
use crate::graph::mailboxes::List;
use crate::graph::message::{Key, Message, Move, Predecessor, Update, narrow, shard_of, wide};
use crate::graph::rounds::Rounds;
use crate::graph::tier::{Tally, Tier, count};
use crate::graph::{self, Site, discover, encode};
use crate::output::{Overflow, Writer};
use crate::{BuildError, Fault, Progress};

pub fn prove(table: &AnyTable<'_>, site: Site<'_>) -> Result<(), VerifyError> {
    let (game, failure) = (table.rules(), OnceLock::new());
    let extra_starts = Result::<Vec<_>, _>::from_iter(table.added_starts())?;
    let stored = Tiers::of(table.source())?;
    let mut overflow = Overflow::default();
    let name = game.identity().name;
    let mut writer = Writer::new(name, [].into_iter(), Encoding::Fast, &mut overflow, None);
    let proved = graph::with_rounds(game, site, |rounds| {
        let archive = Archive::resume(&mut writer, rounds.budget, rounds.site.exchange)?;
        let proof = Proof {
            table,
            stored,
            failure: &failure,
            archive,
        };
        // What follows sees one position for each key. The audit holds the others against it.
        let mut audit = Audit::new(game, &extra_starts);
        let counts = match game.identity().has_wide_keys {
            false => proof.run(&Expander::<1>::new(game), &extra_starts, rounds),
            true => proof.run(&Expander::<2>::new(game), &extra_starts, rounds),
        }?;
        audit.after_solving(counts.0.iter().sum()).map(|()| counts)
    });
    let (tally, unfinished) =
        proved.map_err(|error| failure.into_inner().unwrap_or_else(|| error.into()))?;
    check_counts(table, tally.iter().sum(), unfinished, tally)
}

struct Proof<'p, 'a, 'w> {
    table: &'p AnyTable<'p>,
    stored: Tiers<'p>,
    /// Why a task has stopped the rounds.
    failure: &'p OnceLock<VerifyError>,
    /// The keys that play reaches, and what the table claims for them.
    archive: Archive<'a, 'w>,
}

impl Proof<'_, '_, '_> {
    /// Returns how the positions end, and how many of them are unfinished.
    fn run<const N: usize>(
        mut self,
        rules: &Expander<'_, N>,
        extra_starts: &[retrotab::any::Position],
        rounds: &mut Rounds,
    ) -> Result<(Tally, u64), BuildError> {
        discover::discover(rules, extra_starts, false, &mut self.archive, rounds)?;
        let (mut tallies, mut unfinished) = (Vec::new(), 0);
        for place in (0..self.archive.tiers().len()).rev() {
            let (tier, done) = (self.archive.tiers()[place].clone(), rounds.progress.done);
            let claimed = self.probe::<N>(&tier, rounds)?;
            self.post_moves(rules, &tier, rounds)?;
            self.answer_moves(rules, &tier, rounds)?;
            self.compare(rules, &tier, rounds)?;
            tallies.extend([claimed, tier.tally]);
            unfinished += tier.unfinished;
            rounds.progress.done = done + tier.positions;
            rounds.report()?;
        }
        let total = |nth: usize| tallies.iter().map(|tally| tally[nth]).sum();
        Ok((std::array::from_fn(total), unfinished))
    }

    /// Notes what the table says of each key of a tier.
    fn probe<const N: usize>(
        &mut self,
        tier: &Tier,
        rounds: &mut Rounds,
    ) -> Result<Tally, BuildError> {
        let (stored, failure, mut tallies) = (self.stored, self.failure, Vec::new());
        let budget = rounds.budget;
        for shards in rounds.batches(tier.shards()) {
            let shards = self.archive.read(tier, &shards, rounds)?;
            let probed = rounds.run(shards, tier.unfinished as usize, |shard, _| {
                let _memory = budget.borrow(96 * shard.count()? as u64)?;
                let scores = claims(stored, tier.number, shard.shard, &shard.keys::<N>()?);
                let (scores, mut tally) = (scores.map_err(|it| stop(failure, it.into()))?, [0; 3]);
                scores.iter().for_each(|&score| count(&mut tally, score));
                Ok((tally, (shard.shard.number, encode::listed(&scores))))
            })?;
            let (counted, blobs): (Vec<_>, _) = probed.into_iter().unzip();
            tallies.extend(counted);
            self.archive.append(blobs, rounds)?;
            rounds.report()?;
        }
        self.archive
            .commit(tier.clone(), BlobKind::Values, rounds)?;
        rounds.sum(tallies)
    }

    /// Asks the shard of each successor for its value. The rules give that of a finished one.
    fn post_moves<const N: usize>(
        &mut self,
        rules: &Expander<'_, N>,
        tier: &Tier,
        rounds: &mut Rounds,
    ) -> Result<(), BuildError> {
        let (scoring, done, mut posted) = (rules.scoring(), rounds.progress.done, 0);
        let (answers, budget) = ((List::Updates, tier.number), rounds.budget);
        for shards in rounds.batches(tier.shards()) {
            let shards = self.archive.read(tier, &shards, rounds)?;
            let counts = rounds.run(shards, tier.unfinished as usize, |stored, outbox| {
                let (shard, len) = (stored.shard.number, stored.count()?);
                let _memory = budget.borrow((len * size_of::<Key<N>>()) as u64)?;
                rules.look_ahead(&stored.keys()?, |slot, node, edges| {
                    if node.kind.has_result() {
                        let score = node.mover.orient(scoring.of_result(node.result));
                        return outbox.post(answers, shard, Update { slot, score });
                    }
                    edges.iter().try_for_each(|&Edge { score, to }| {
                        if to.kind.has_result() {
                            let score = scoring.through(score, scoring.of_result(to.result));
                            let score = node.mover.orient(score);
                            return outbox.post(answers, shard, Update { slot, score });
                        }
                        let from = Predecessor {
                            shard,
                            slot,
                            keeps_turn: to.mover == node.mover,
                            step: node.mover.orient(score),
                        };
                        let question = Move::<N> {
                            to: narrow(to.key),
                            from,
                        };
                        outbox.post((List::Moves, to.tier), shard_of(to.key), question)
                    })
                })?;
                Ok([len as u64])
            })?;
            posted += rounds.sum(counts)?[0];
            let share = Progress::of_slots(posted, 2 * tier.unfinished, tier.positions);
            rounds.progress.done = done + share.done;
            rounds.report()?;
        }
        Ok(())
    }

    fn answer_moves<const N: usize>(
        &mut self,
        rules: &Expander<'_, N>,
        tier: &Tier,
        rounds: &mut Rounds,
    ) -> Result<(), BuildError> {
        let (scoring, vectors) = (rules.scoring(), rounds.site.context.vectors);
        let budget = rounds.budget;
        while let Some(number) = rounds.lowest(List::Moves)? {
            let is_probed = |target: &&Tier| self.archive.is_solved(target);
            let Some(target) = self.archive.tier(number).filter(is_probed).cloned() else {
                return Err(rules.stray_move(rounds.take(List::Moves, number, 0).spools));
            };
            rounds.fold(List::Moves, number, target.shards())?;
            let inboxes = rounds.take(List::Moves, number, target.shard_len());
            let stored = self.archive.read(&target, &inboxes.shards(), rounds)?;
            let tasks = Vec::from_iter(inboxes.spools.into_iter().zip(stored));
            rounds.run(tasks, inboxes.work, |((_, moves), stored), outbox| {
                let _memory = budget.borrow(stored.bytes_to_resolve::<N>()?)?;
                stored.resolve(rules, vectors, moves, |from, claimed| {
                    let rest = claimed.wrapping_mul(if from.keeps_turn { 1 } else { -1 });
                    let (slot, score) = (from.slot, scoring.through(from.step, rest));
                    outbox.post(
                        (List::Updates, tier.number),
                        from.shard,
                        Update { slot, score },
                    )
                })
            })?;
            rounds.report()?;
        }
        Ok(())
    }

    /// Checks that no move is better than a position's value, and that one is as good.
    fn compare<const N: usize>(
        &mut self,
        rules: &Expander<'_, N>,
        tier: &Tier,
        rounds: &mut Rounds,
    ) -> Result<(), BuildError> {
        let (table, failure, mail) = (self.table, self.failure, rounds.mail);
        let budget = rounds.budget;
        for shards in rounds.batches(tier.shards()) {
            let shards = self.archive.read(tier, &shards, rounds)?;
            rounds.run(shards, tier.unfinished as usize, |stored, _| {
                let _memory = budget.borrow(32 * stored.count()? as u64)?;
                let mut best = vec![None; stored.count()?];
                if let Some(answers) = mail.take(List::Updates.at(tier.number, stored.shard.number))
                {
                    answers.drain(|words| {
                        for Update { slot, score } in Update::all_in(words, rules.scoring()) {
                            best[slot as usize] = best[slot as usize].max(Some(score));
                        }
                        Ok(())
                    })?;
                }
                let mut pairs = stored.scores()?.into_iter().zip(best);
                let Some(slot) = pairs.position(|(claimed, best)| Some(claimed) != best) else {
                    return Ok(());
                };
                // The plain proof of that one position says what is wrong with it.
                let key = wide(stored.keys::<N>()?[slot]);
                Err(match prove_position(table, &rules.game.position(key)?) {
                    Err(wrong) => stop(failure, wrong),
                    Ok(_) => rules.broken(key, Fault::Unsteady),
                })
            })?;
            rounds.report()?;
        }
        Ok(())
    }
}

/// What probes give for the sorted keys of a shard.
fn claims<const N: usize>(
    stored: Tiers<'_>,
    tier: u64,
    shard: Shard,
    keys: &[Key<N>],
) -> Result<Vec<i64>, Error> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    // Where the table lists just these keys in this order, a search for each would find its place.
    if let Some(all) = stored.whole_shard(tier, shard)?
        && all.keys() == keys.len() as u64
        && let listed = stored.read(&all)?
        && listed.iter().zip(keys).all(|(it, &key)| it.0 == wide(key))
    {
        return Ok(listed.into_iter().map(|(_, score)| score).collect());
    }
    keys.iter()
        .map(|&key| stored.score(tier, wide(key)))
        .collect()
}

fn stop(failure: &OnceLock<VerifyError>, why: VerifyError) -> BuildError {
    failure.get_or_init(|| why);
    BuildError::Stopped
}
