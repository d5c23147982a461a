//! Going down through the tiers, to work out the scores.
//!
//! Each move is posted to the shard of the position that it leads to. If that is in a higher tier,
//! the move comes back as an *offer*: the score of playing it. A position keeps its best offer.
//! A move [within] the tier stays there until its own score is known.
//!
//! [within]: super::within

use std::collections::BTreeMap;

use retrotab::MAX_VALUE;
use retrotab::rules::Scoring;

use super::archive::{Archive, Part, Tier};
use super::exchange::{Parcel, in_turn, words_in};
use super::graph::{Batch, Graph, Tally, count, move_len, wide};
use super::key_table::Lookup;
use super::outbox::Outbox;
use super::room::Pile;
use super::shards;
use super::within::Links;
use super::{Solver, TASK_POSITIONS};
use crate::{BuildError, Fault};

/// A shard of the tier that is being solved.
pub struct Unsolved<'r, const N: usize> {
    pub number: u32,
    words: Pile<'r, u64>,
    /// The best offer yet, for each position's mover.
    pub scores: Pile<'r, i64>,
    pub links: Links<'r>,
    /// The positions whose moves have been posted.
    weighed: usize,
}

/// For each shard of the tiers that moves lead to: the scores of a solved one, or else the slots.
type Lookups<'r, const N: usize> = BTreeMap<(u64, u32), Lookup<'r, N>>;

impl<const N: usize> Unsolved<'_, N> {
    pub fn keys(&self) -> &[[u64; N]] {
        self.words.as_chunks().0
    }

    fn due(&self) -> usize {
        TASK_POSITIONS.min(self.scores.len() - self.weighed)
    }

    fn weigh(
        &mut self,
        graph: &Graph<'_, N>,
        tier: u64,
        mut out: Outbox<'_>,
    ) -> Result<(usize, Vec<Parcel>), BuildError> {
        let slots = self.weighed..self.weighed + self.due();
        let batch = Batch {
            tier,
            first_slot: slots.start,
            keys: &self.words.as_chunks().0[slots.clone()],
            scores: &mut self.scores[slots.clone()],
            open: self.links.open.get_mut(slots).unwrap_or_default(),
        };
        let weighed = graph.weigh(batch, &mut out)?;
        self.weighed += weighed;
        Ok((weighed, out.seal(self.number)))
    }

    fn take_offers(&mut self, parcels: &[Parcel]) {
        let scores = &mut *self.scores;
        for parcel in in_turn(parcels) {
            for &[slot, offer] in parcel.words.as_chunks().0 {
                scores[slot as usize] = scores[slot as usize].max(offer as i64);
            }
        }
    }
}

/// The two words of an offer: a slot and a score. The move has this `origin` and `step` for its
/// last words, and leads to a position that has the score `rest`.
#[inline(always)]
pub fn offer(scoring: Scoring, origin: u64, step: u64, rest: i64) -> [u64; 2] {
    let keeps_turn = origin % 2 == 1;
    let rest = if keeps_turn {
        rest
    } else {
        rest.wrapping_neg()
    };
    [origin / 2, scoring.through(step as i64, rest) as u64]
}

/// Turns a parcel of moves, whose keys have given way to scores, into the offers that answer it.
fn answer<const N: usize>(parcel: &mut Parcel, scoring: Scoring, tier: u64) {
    let (words, len) = (&mut parcel.words, move_len(N, scoring));
    let moves = words.len() / len;
    // The commonest case has a loop that can use vectors.
    if N == 1 && scoring == Scoring::Outcome {
        for each in words.as_chunks_mut().0 {
            *each = offer(Scoring::Outcome, each[1], 0, each[0] as i64);
        }
    } else {
        for nth in 0..moves {
            let each = &words[nth * len..][..len];
            let offer = offer(scoring, each[N], each[len - 1], each[0] as i64);
            words[2 * nth..][..2].copy_from_slice(&offer);
        }
        words.truncate(2 * moves);
    }
    (parcel.tier, parcel.to, parcel.from) = (tier, parcel.from, parcel.to);
}

impl<'r, const N: usize> Solver<'r, '_, N> {
    /// Leaves the scores of every tier in the archive.
    pub(super) fn settle(&mut self, archive: &mut Archive) -> Result<(), BuildError> {
        let (mut lookups, mut tiers) = (Lookups::new(), archive.tiers().rev().peekable());
        while let Some(tier) = tiers.next() {
            let done = self.progress.done + tier.positions;
            if !tier.is_solved() {
                let mut shards = self.load(&tier, archive, &mut lookups)?;
                self.weigh(&tier, archive, &mut shards, &lookups)?;
                let reach = tiers.peek().map_or(&[][..], |next| &next.reach);
                lookups.retain(|(number, _), _| *number != tier.number && reach.contains(number));
                if tier.has_moves_within() {
                    self.settle_within(&tier, &mut shards)?;
                }
                let kept = reach.contains(&tier.number).then_some(&mut lookups);
                self.store_scores(tier, shards, archive, kept)?;
            }
            self.progress.done = done;
            self.report()?;
        }
        Ok(())
    }

    /// Writes a solved tier, and adds it to the lookups if they are given.
    fn store_scores(
        &mut self,
        mut tier: Tier,
        shards: Vec<Unsolved<'r, N>>,
        archive: &mut Archive,
        lookups: Option<&mut Lookups<'r, N>>,
    ) -> Result<(), BuildError> {
        let (graph, room, vectors) = (self.graph, self.room, self.site.context.vectors);
        let is_kept = lookups.is_some();
        let solved = self.each_shard(shards, |shard| {
            let (scores, mut tally) = (&*shard.scores, Tally::default());
            for (&score, &key) in scores.iter().zip(shard.keys()) {
                if score.unsigned_abs() > MAX_VALUE as u64 {
                    return Err(graph.broken(wide(key), Fault::ValueTooLarge));
                }
                count(&mut tally, score);
            }
            let lookup = is_kept.then(|| Lookup::of(room, vectors, &shard.words, scores));
            let lookup = lookup
                .transpose()?
                .map(|it| ((tier.number, shard.number), it));
            Ok((tally, (shard.number, shards::listed(scores)), lookup))
        })?;
        let (tallies, blobs, made): (Vec<_>, Vec<_>, Vec<_>) = solved.into_iter().collect();
        if let Some(lookups) = lookups {
            lookups.extend(made.into_iter().flatten());
        }
        let tally = self.sum(tallies.into_iter())?;
        tier.tally = std::array::from_fn(|nth| tier.tally[nth] + tally[nth]);
        archive.write(tier, Part::Values, blobs, &mut self.site)
    }

    /// Reads a tier's keys, and makes the lookups that its moves need.
    fn load(
        &mut self,
        tier: &Tier,
        archive: &mut Archive,
        lookups: &mut Lookups<'r, N>,
    ) -> Result<Vec<Unsolved<'r, N>>, BuildError> {
        let (room, vectors) = (self.room, self.site.context.vectors);
        let loaded = Vec::from_iter(lookups.keys().map(|&(number, _)| number));
        let loaded = self.site.exchange.share(loaded)?;
        for &number in tier
            .reach
            .iter()
            .filter(|&it| *it != tier.number && !loaded.contains(it))
        {
            let higher = archive
                .tier(number)
                .cloned()
                .ok_or(BuildError::WorkChanged)?;
            let stored = archive.read(&higher, &[Part::Keys, Part::Values], &mut self.site)?;
            lookups.extend(self.each_shard(stored, |stored| {
                let (keys, scores) = (stored.keys::<N>(room)?, stored.scores(room)?);
                let lookup = Lookup::of(room, vectors, &keys, &scores)?;
                Ok(((number, stored.shard.number), lookup))
            })?);
        }
        let stored = archive.read(tier, &[Part::Keys], &mut self.site)?;
        let loaded = self.each_shard(stored, |stored| {
            let (number, words) = (stored.shard.number, stored.keys::<N>(room)?);
            let (len, is_linked) = (words.len() / N, tier.has_moves_within());
            let slots = is_linked.then(|| Lookup::of(room, vectors, &words, &[]));
            let shard = Unsolved {
                number,
                scores: Pile::zeroed(room, len)?,
                links: Links::new(room, tier, if is_linked { len } else { 0 })?,
                words,
                weighed: 0,
            };
            Ok((
                shard,
                slots
                    .transpose()?
                    .map(|slots| ((tier.number, number), slots)),
            ))
        })?;
        let (shards, slots): (_, Vec<_>) = loaded.into_iter().unzip();
        lookups.extend(slots.into_iter().flatten());
        Ok(shards)
    }

    /// Posts every move of a tier, and takes the offers of those that leave it.
    fn weigh(
        &mut self,
        tier: &Tier,
        archive: &Archive,
        shards: &mut [Unsolved<'r, N>],
        lookups: &Lookups<'r, N>,
    ) -> Result<(), BuildError> {
        let (graph, scoring, done) = (self.graph, self.graph.scoring(), self.progress.done);
        let missing = |key: [u64; N]| graph.broken(wide(key), Fault::Unsteady);
        let reach = tier.reach.iter().filter_map(|&number| archive.tier(number));
        let shards_in = BTreeMap::from_iter(reach.map(|tier| (tier.number, tier.shards())));
        let mut weighed = 0;
        while weighed < tier.unfinished {
            let tasks = shards.iter_mut().filter(|shard| shard.due() > 0);
            let tasks = Vec::from_iter(tasks.take(self.round_len()));
            let positions: usize = tasks.iter().map(|shard| shard.due()).sum();
            let posted = self.each(tasks, 4 * positions, |shard| {
                let (weighed, mut parcels) =
                    shard.weigh(graph, tier.number, Outbox::new(&self.spares))?;
                for parcel in &mut parcels {
                    parcel.to %= shards_in.get(&parcel.tier).unwrap_or(&1);
                }
                Ok(([weighed as u64], parcels))
            })?;
            let (counts, posted): (Vec<_>, _) = posted.into_iter().unzip();

            let mut moves = self.deliver(posted)?;
            let words = words_in(&moves);
            let within = moves.partition_point(|parcel| parcel.tier <= tier.number);
            let tasks = moves.chunk_by_mut(|a, b| a.address() == b.address());
            self.each(tasks.collect(), words, |parcels| {
                let lookup = lookups.get(&parcels[0].address());
                let mut parcels = parcels.iter_mut().peekable();
                while let Some(parcel) = parcels.next() {
                    parcels.peek().inspect(|next| next.fetch());
                    let first = std::array::from_fn(|nth| parcel.words[nth]);
                    let lookup = lookup.ok_or_else(|| missing(first))?;
                    lookup
                        .translate(&mut parcel.words, move_len(N, scoring))
                        .map_err(missing)?;
                    if parcel.tier != tier.number {
                        answer::<N>(parcel, scoring, tier.number);
                    }
                }
                Ok(())
            })?;
            let offers = self.deliver(vec![moves.split_off(within)])?;
            self.hand_out(shards, &moves, |shard, moves| {
                shard.links.add::<N>(moves, scoring)
            })?;
            self.hand_out(shards, &offers, |shard, offers| {
                shard.take_offers(offers);
                Ok(())
            })?;

            self.spares.keep(moves);
            self.spares.keep(offers);

            weighed += self.sum(counts.into_iter())?[0];
            let share = crate::Progress::of_slots(weighed, tier.unfinished, tier.positions);
            self.progress.done = done + share.done;
            self.report()?;
        }
        Ok(())
    }

    /// Hands each shard its parcels, which are in the order of their addresses.
    pub(super) fn hand_out(
        &self,
        shards: &mut [Unsolved<'r, N>],
        mut parcels: &[Parcel],
        work: impl Fn(&mut Unsolved<'r, N>, &[Parcel]) -> Result<(), BuildError> + Sync,
    ) -> Result<(), BuildError> {
        let words = words_in(parcels);
        let tasks = shards.iter_mut().filter_map(|shard| {
            let count = parcels.partition_point(|parcel| parcel.to <= shard.number);
            Some((
                shard,
                parcels.split_off(..count).filter(|own| !own.is_empty())?,
            ))
        });
        self.each(tasks.collect(), words, |(shard, parcels)| {
            work(shard, parcels)
        })
        .map(drop)
    }
}
