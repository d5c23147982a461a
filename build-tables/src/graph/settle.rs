//! Going down through the tiers, to work out the scores.
//!
//! Each move is posted to the shard of the position that it leads to. If that is in a higher tier,
//! the move comes back as an update with the score of playing it, and a position keeps its best. A
//! move within the tier stays there as a link, for [retrograde analysis](super::retrograde).

use retrotab::MAX_VALUE;
use retrotab::any::Edge;
use retrotab::rules::Scoring;

use super::archive::{Archive, BlobKind};
use super::expand::Expander;
use super::mailboxes::{List, Mailboxes};
use super::message::{
    Key, LINKED_SLOT_BITS, Link, Message, Move, Predecessor, SLOT_BITS, Update, narrow, shard_of,
    wide,
};
use super::outbox::Outbox;
use super::retrograde::{NO_SCORE, OutDegrees, Retrograde, best_scores};
use super::rounds::Rounds;
use super::stored_shard::StoredShard;
use super::tier::{Tally, Tier, count};
use super::{cycle, encode};
use crate::{BuildError, Fault, Progress};

/// Leaves the scores of every tier in the archive.
pub fn settle<const N: usize>(
    rules: &Expander<'_, N>,
    archive: &mut Archive,
    rounds: &mut Rounds,
) -> Result<(), BuildError> {
    for place in (0..archive.tiers().len()).rev() {
        let tier = &archive.tiers()[place].clone();
        let done = rounds.progress.done + tier.positions;
        if !archive.is_solved(tier) {
            let (mail, scoring) = (rounds.mail, rules.scoring());
            let retrograde = tier
                .has_moves_within()
                .then(|| Retrograde::new(tier, scoring, mail));
            let settling = Settling {
                rules,
                tier,
                mail,
                retrograde: retrograde.transpose()?,
            };
            settling.run(archive, rounds)?;
        }
        rounds.progress.done = done;
        rounds.report()?;
    }
    Ok(())
}

/// The work on one tier. Each step goes on until its list is empty, so a build that resumes passes
/// over the steps that were done.
struct Settling<'t, 'p, const N: usize> {
    rules: &'t Expander<'t, N>,
    tier: &'t Tier,
    mail: &'t Mailboxes<'p>,
    /// It is there if the tier has moves within it.
    retrograde: Option<Retrograde<'t, 'p>>,
}

impl<'p, const N: usize> Settling<'_, 'p, N> {
    fn run(
        &self,
        archive: &mut Archive,
        rounds: &mut Rounds<'_, 'p, '_>,
    ) -> Result<(), BuildError> {
        let (tier, mail) = (self.tier, self.mail);
        if mail.take(List::Settling.at(tier.number, 0)).is_none() {
            for shard in rounds.batches(tier.shards()).flatten() {
                mail.extend(List::Unexpanded.at(tier.number, shard), &[0])?;
            }
        }
        self.post_moves(archive, rounds)?;
        self.resolve_moves(archive, rounds)?;
        if let Some(retrograde) = &self.retrograde {
            retrograde.run(rounds, |rounds| self.pause(rounds))?;
            if self.rules.scoring() == Scoring::Sum {
                cycle::refuse(self.rules, tier, retrograde, archive, rounds)?;
            }
        }
        self.store_scores(archive, rounds)
    }

    fn pause(&self, rounds: &mut Rounds) -> Result<(), BuildError> {
        rounds.pause(|save| {
            save(List::Settling.at(self.tier.number, 0), &[0])?;
            self.retrograde.as_ref().map_or(Ok(()), |it| it.stash(save))
        })
    }

    fn post_moves(
        &self,
        archive: &mut Archive,
        rounds: &mut Rounds<'_, 'p, '_>,
    ) -> Result<(), BuildError> {
        let (tier, done, mut expanded) = (self.tier, rounds.progress.done, 0);
        while rounds.lowest(List::Unexpanded)?.is_some() {
            let inboxes = rounds.take(List::Unexpanded, tier.number, 4 * tier.shard_len());
            let stored = archive.read(tier, &inboxes.shards(), rounds)?;
            let counts = rounds.run(stored, inboxes.work, |stored, outbox| {
                self.expand(&stored, outbox).map(|count| [count as u64])
            })?;
            expanded += rounds.sum(counts)?[0];
            // Posting the moves is about half of a tier's work.
            let share = Progress::of_slots(expanded, 2 * tier.unfinished, tier.positions);
            rounds.progress.done = done + share.done;
            self.pause(rounds)?;
        }
        Ok(())
    }

    /// Scores a shard's positions by their moves that end the game, and posts their other moves.
    /// Returns the count of positions.
    fn expand(&self, stored: &StoredShard, outbox: &mut Outbox) -> Result<usize, BuildError> {
        let (scoring, budget) = (self.rules.scoring(), self.mail.pager.budget);
        let (tier, shard, len) = (self.tier.number, stored.shard.number, stored.count()?);
        let is_linked = self.retrograde.is_some();
        if len
            >> if is_linked {
                LINKED_SLOT_BITS
            } else {
                SLOT_BITS
            }
            > 0
        {
            let positions = self.tier.unfinished;
            return Err(BuildError::TierTooLarge { tier, positions });
        }
        let mut degrees = OutDegrees::new(if is_linked { len } else { 0 }, scoring, budget)?;
        let _memory = budget.borrow((len * size_of::<Key<N>>()) as u64)?;
        self.rules
            .look_ahead(&stored.keys()?, |slot, node, edges| {
                let mover = node.mover;
                let ending = edges.iter().filter(|edge| edge.to.kind.has_result());
                let scores =
                    ending.map(|it| scoring.through(it.score, scoring.of_result(it.to.result)));
                let best = match node.kind.has_result() {
                    true => Some(mover.orient(scoring.of_result(node.result))),
                    false => scores.map(|score| mover.orient(score)).max(),
                };
                if let Some(score) = best {
                    outbox.post((List::Updates, tier), shard, Update { slot, score })?;
                    // No move can beat one that wins at once.
                    if scoring.counts_plies() && score > 0 {
                        return Ok(());
                    }
                }
                let mut within = 0;
                for Edge { score, to } in edges.iter().filter(|edge| !edge.to.kind.has_result()) {
                    let from = Predecessor {
                        shard,
                        slot,
                        keeps_turn: to.mover == mover,
                        step: mover.orient(*score),
                    };
                    let message = Move::<N> {
                        to: narrow(to.key),
                        from,
                    };
                    outbox.post((List::Moves, to.tier), shard_of(to.key), message)?;
                    within += u64::from(to.tier == tier);
                }
                if is_linked {
                    degrees.add(slot, within);
                }
                Ok(())
            })?;
        if let Some(retrograde) = &self.retrograde {
            *retrograde.degrees(shard) = degrees;
        }
        Ok(len)
    }

    /// Turns each move into an update or a link.
    fn resolve_moves(
        &self,
        archive: &mut Archive,
        rounds: &mut Rounds<'_, 'p, '_>,
    ) -> Result<(), BuildError> {
        let (rules, scoring, vectors) = (
            self.rules,
            self.rules.scoring(),
            rounds.site.context.vectors,
        );
        let (budget, width) = (rounds.budget, Link::width(scoring));
        while let Some(number) = rounds.lowest(List::Moves)? {
            let is_reached = |_: &&Tier| self.tier.reach.binary_search(&number).is_ok();
            let Some(target) = archive.tier(number).filter(is_reached).cloned() else {
                return Err(rules.stray_move(rounds.take(List::Moves, number, 0).spools));
            };
            rounds.fold(List::Moves, number, target.shards())?;
            let inboxes = rounds.take(List::Moves, number, target.shard_len());
            let stored = archive.read(&target, &inboxes.shards(), rounds)?;
            let tasks = Vec::from_iter(inboxes.spools.into_iter().zip(stored));
            let retrograde = self
                .retrograde
                .as_ref()
                .filter(|_| number == self.tier.number);
            rounds.run(tasks, inboxes.work, |((shard, moves), stored), outbox| {
                let bytes = stored.bytes_to_resolve::<N>()?;
                let Some(retrograde) = retrograde else {
                    let (_memory, list) =
                        (budget.borrow(bytes)?, (List::Updates, self.tier.number));
                    return stored.resolve(rules, vectors, moves, |from, rest| {
                        outbox.post(list, from.shard, from.update(scoring, rest))
                    });
                };
                let words = moves.len() / Move::<N>::width(scoring) * width;
                let _memory = budget.borrow(bytes + 16 * words as u64)?;
                let mut links = Vec::with_capacity(words);
                stored.resolve(rules, vectors, moves, |from, slot| {
                    let slot = slot as u32;
                    (Link { slot, from }.pack().iter().take(width))
                        .for_each(|&word| links.push(word));
                    Ok(())
                })?;
                retrograde.store_links(shard, &links)
            })?;
            self.pause(rounds)?;
        }
        Ok(())
    }

    fn store_scores(&self, archive: &mut Archive, rounds: &mut Rounds) -> Result<(), BuildError> {
        let (mut tier, scoring, mut tallies) =
            (self.tier.clone(), self.rules.scoring(), Vec::new());
        let list = match self.retrograde {
            Some(_) => List::Settled,
            None => List::Updates,
        };
        for shards in rounds.batches(tier.shards()) {
            let stored = archive.read(&tier, &shards, rounds)?;
            let solved = rounds.run(stored, tier.unfinished as usize, |stored, _| {
                let (shard, len, mut tally) =
                    (stored.shard.number, stored.count()?, Tally::default());
                let _memory = self.mail.pager.budget.borrow(32 * len as u64)?;
                let updates = self.mail.take(list.at(tier.number, shard));
                let mut scores = best_scores(updates, len, scoring)?;
                for (slot, score) in scores.iter_mut().enumerate() {
                    if *score == NO_SCORE && scoring.counts_plies() {
                        *score = 0;
                    } else if score.unsigned_abs() > MAX_VALUE as u64 {
                        let key = wide(stored.keys::<N>()?[slot]);
                        return Err(self.rules.broken(key, Fault::ValueTooLarge));
                    }
                    count(&mut tally, *score);
                }
                Ok((tally, (shard, encode::listed(&scores))))
            })?;
            let (counted, blobs): (Vec<_>, _) = solved.into_iter().unzip();
            tallies.extend(counted);
            archive.append(blobs, rounds)?;
            rounds.report()?;
        }
        let tally = rounds.sum(tallies)?;
        tier.tally = std::array::from_fn(|nth| tier.tally[nth] + tally[nth]);
        archive.commit(tier, BlobKind::Values, rounds)
    }
}
