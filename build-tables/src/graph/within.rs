//! Moves within a tier, which may go round in circles.
//!
//! Each position counts its *open* moves, those that have made no offer yet, and keeps *links* back
//! to the positions that lead to it. Once it is *settled*, it makes an offer along each link.
//!
//! Under `sum` a position is settled when no move is open, and any that is left over leads to a
//! cycle. Under `outcome` positions are settled in the order of their plies: a win as soon as its
//! turn comes, since no later offer can be faster, and a loss if also no move is open. Whatever is
//! left over can be kept from ending by the side that would lose, and is a draw.

use std::collections::BTreeMap;

use retrotab::internal::shards::{MOST_SHARD_BITS, Shard};
use retrotab::internal::{low_ones, prefetch};
use retrotab::rules::Scoring;
use rustc_hash::FxHashMap;

use super::archive::Tier;
use super::exchange::{Parcel, in_turn};
use super::graph::{move_len, narrow, wide};
use super::outbox::Outbox;
use super::room::{Pile, Room};
use super::settle::{Unsolved, offer};
use super::{Solver, TASK_POSITIONS};
use crate::{BuildError, Fault};

/// A link is one word: the slot that the move leads to, the shard that it comes from, and its
/// origin there. Under `sum` its score follows.
const ORIGIN_BITS: u32 = 28;
const SLOT_SHIFT: u32 = ORIGIN_BITS + MOST_SHARD_BITS;
/// In place of the count of open moves.
const SETTLED: u32 = u32::MAX;
/// The most positions of a cycle that an error shows.
const SHOWN: usize = 12;

/// What one shard knows of the moves within its tier.
pub struct Links<'r> {
    pub open: Pile<'r, u32>,
    words: Pile<'r, u64>,
    /// Once the links are in the order of their slots: the first word of each slot's, and the end.
    starts: Pile<'r, u64>,
    /// The slots that can be settled, by their turns.
    agenda: BTreeMap<u32, Vec<u32>>,
}

fn link_len(scoring: Scoring) -> usize {
    move_len(0, scoring)
}

/// When a position can be settled, if it can be.
#[inline(always)]
fn turn(scoring: Scoring, score: i64, open: u32) -> Option<u32> {
    match scoring {
        Scoring::Sum => (open == 0).then_some(0),
        _ if score > 0 || open == 0 => scoring.worth(score).plies(),
        _ => None,
    }
}

impl<'r> Links<'r> {
    pub fn new(room: &'r Room, tier: &Tier, slots: usize) -> Result<Self, BuildError> {
        if slots >= 1 << (ORIGIN_BITS - 1) {
            let (tier, positions) = (tier.number, tier.unfinished);
            return Err(BuildError::TierTooLarge { tier, positions });
        }
        Ok(Links {
            open: Pile::zeroed(room, slots)?,
            words: Pile::new(room),
            starts: Pile::new(room),
            agenda: BTreeMap::new(),
        })
    }

    /// Keeps moves whose keys have given way to slots.
    pub fn add<const N: usize>(
        &mut self,
        parcels: &[Parcel],
        scoring: Scoring,
    ) -> Result<(), BuildError> {
        let (move_len, link_len) = (move_len(N, scoring), link_len(scoring));
        for parcel in in_turn(parcels) {
            let moves = parcel.words.chunks_exact(move_len);
            let links = self.words.grow(moves.len() * link_len)?;
            for (link, each) in links.chunks_exact_mut(link_len).zip(moves) {
                link[link_len - 1] = each[move_len - 1];
                link[0] = each[0] << SLOT_SHIFT | u64::from(parcel.from) << ORIGIN_BITS | each[N];
            }
        }
        Ok(())
    }

    /// Sorts the links by counting, and draws up the first agenda.
    fn prepare(
        &mut self,
        room: &'r Room,
        scores: &[i64],
        scoring: Scoring,
    ) -> Result<(), BuildError> {
        let len = link_len(scoring);
        self.starts = Pile::zeroed(room, scores.len() + 1)?;
        let mut sorted = Pile::zeroed(room, self.words.len())?;
        let (starts, links) = (&mut *self.starts, self.words.chunks_exact(len));
        let slot = |link: &[u64]| (link[0] >> SLOT_SHIFT) as usize;
        links
            .clone()
            .for_each(|link| starts[slot(link)] += len as u64);
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        let words = &mut *sorted;
        for link in links {
            starts[slot(link)] -= len as u64;
            let start = starts[slot(link)] as usize;
            (words[start + len - 1], words[start]) = (link[len - 1], link[0]);
        }
        self.words = sorted;
        for ((&score, &open), slot) in scores.iter().zip(&*self.open).zip(0..) {
            if let Some(turn) = turn(scoring, score, open) {
                self.agenda.entry(turn).or_default().push(slot);
            }
        }
        Ok(())
    }

    /// The next turn on the agenda, and the slots that wait for it.
    fn next_turn(&self) -> Option<(u32, usize)> {
        let (&turn, slots) = self.agenda.first_key_value()?;
        Some((turn, slots.len()))
    }

    /// Settles some positions of the next turn, and posts their offers.
    fn settle(&mut self, scores: &[i64], scoring: Scoring, tier: u64, out: &mut Outbox<'_>) {
        let Some(mut due) = self.agenda.first_entry() else {
            return;
        };
        let (slots, len) = (due.get_mut(), link_len(scoring));
        let (open, words, starts) = (&mut *self.open, &*self.words, &*self.starts);
        while !out.is_full()
            && let Some(slot) = slots.pop()
        {
            if let Some(&[far, _, _, _, near, ..]) = slots.last_chunk::<8>() {
                prefetch(starts, 8 * u64::from(far));
                prefetch(scores, 8 * u64::from(far));
                prefetch(open, 4 * u64::from(far));
                prefetch(words, 8 * starts[near as usize]);
            }
            let slot = slot as usize;
            if std::mem::replace(&mut open[slot], SETTLED) == SETTLED {
                continue;
            }
            for link in words[starts[slot] as usize..starts[slot + 1] as usize].chunks_exact(len) {
                let shard = link[0] >> ORIGIN_BITS & low_ones(MOST_SHARD_BITS);
                let origin = link[0] & low_ones(ORIGIN_BITS);
                let offer = offer(scoring, origin, link[len - 1], scores[slot]);
                out.post(tier, shard as u32, &offer);
            }
        }
        if slots.is_empty() {
            due.remove();
        }
    }

    fn take_offers(&mut self, scores: &mut [i64], parcels: &[Parcel], scoring: Scoring) {
        let open = &mut *self.open;
        for parcel in in_turn(parcels) {
            let offers = parcel.words.as_chunks().0;
            for &[slot, _] in offers {
                prefetch(open, 4 * slot);
                prefetch(scores, 8 * slot);
            }
            for &[slot, offer] in offers {
                let (open, score) = (&mut open[slot as usize], &mut scores[slot as usize]);
                if *open == SETTLED {
                    continue;
                }
                let is_better = offer as i64 > *score;
                (*open, *score) = (*open - 1, (offer as i64).max(*score));
                if (is_better || *open == 0)
                    && let Some(turn) = turn(scoring, *score, *open)
                {
                    self.agenda.entry(turn).or_default().push(slot as u32);
                }
            }
        }
    }
}

impl<'r, const N: usize> Solver<'r, '_, N> {
    pub(super) fn settle_within(
        &mut self,
        tier: &Tier,
        shards: &mut [Unsolved<'r, N>],
    ) -> Result<(), BuildError> {
        let (room, scoring, number) = (self.room, self.graph.scoring(), tier.number);
        self.each_shard(shards.iter_mut().collect(), |shard| {
            shard.links.prepare(room, &shard.scores, scoring)
        })?;
        loop {
            let next = shards.iter().filter_map(|shard| shard.links.next_turn());
            let next = Vec::from_iter(next.min().map(|(turn, _)| turn.into()));
            let Some(now) = self.site.exchange.share(next)?.into_iter().min() else {
                break;
            };
            let (mut due, mut waiting) = (Vec::new(), 0);
            for shard in &mut *shards {
                if let Some((turn, slots)) = shard.links.next_turn()
                    && u64::from(turn) == now
                    && waiting < self.round_len() * TASK_POSITIONS
                {
                    waiting += slots.min(TASK_POSITIONS);
                    due.push(shard);
                }
            }
            let shards_a_task = due.len().div_ceil(self.round_len()).max(1);
            let tasks = due.chunks_mut(shards_a_task).collect();
            let posted = self.each(tasks, 4 * waiting, |task| {
                let mut out = Outbox::new(&self.spares);
                for shard in task {
                    shard.links.settle(&shard.scores, scoring, number, &mut out);
                }
                Ok(out.seal(0))
            })?;
            let offers = self.deliver(posted)?;
            self.hand_out(shards, &offers, |shard, parcels| {
                shard.links.take_offers(&mut shard.scores, parcels, scoring);
                Ok(())
            })?;
            self.spares.keep(offers);
            self.report()?;
        }
        if scoring == Scoring::Sum {
            return self.refuse_cycle(tier, shards);
        }
        for shard in shards {
            let positions = shard.scores.iter_mut().zip(&*shard.links.open);
            positions.for_each(|(score, &open)| *score = if open == SETTLED { *score } else { 0 });
        }
        Ok(())
    }

    /// Every position that is left over has a move to another, so following them comes round.
    fn refuse_cycle(&mut self, tier: &Tier, shards: &[Unsolved<'r, N>]) -> Result<(), BuildError> {
        let is_left_over = |key: &[u64; N]| {
            let number = Shard::of(wide(*key), tier.shard_bits()).number;
            shards
                .iter()
                .filter(|shard| shard.number == number)
                .any(|shard| {
                    let slot = shard
                        .keys()
                        .binary_search_by_key(&wide(*key), |&key| wide(key));
                    slot.is_ok_and(|slot| shard.links.open[slot] != SETTLED)
                })
        };
        let first_left_over = |shard: &Unsolved<'r, N>| {
            let slot = shard.links.open.iter().position(|&open| open != SETTLED)?;
            Some(shard.keys()[slot])
        };
        let mut candidates = Vec::from_iter(shards.iter().filter_map(first_left_over).flatten());
        let (mut path, mut places) = (Vec::new(), FxHashMap::default());
        loop {
            let all = self.site.exchange.share(candidates)?;
            let Some(key) = all.as_chunks::<N>().0.iter().map(|&key| wide(key)).min() else {
                return path
                    .last()
                    .map_or(Ok(()), |&key| Err(self.graph.broken(key, Fault::Unsteady)));
            };
            if let Some(first) = places.insert(key, path.len()) {
                let moves = path.len() - first;
                let through = path[first + 1..].iter().take(SHOWN);
                let through = through
                    .map(|&key| self.graph.game.describe_key(key))
                    .collect();
                return Err(self
                    .graph
                    .broken(key, Fault::CycleUnderSum { moves, through }));
            }
            path.push(key);
            let mut out = Outbox::new(&self.spares);
            self.graph
                .explore(tier.number, &mut [narrow(key)], &mut out)?;
            let within = out
                .seal(0)
                .into_iter()
                .filter(|parcel| parcel.tier == tier.number);
            let next = Vec::from_iter(within.flat_map(|parcel| parcel.words));
            candidates = next
                .as_chunks()
                .0
                .iter()
                .copied()
                .filter(is_left_over)
                .flatten()
                .collect();
        }
    }
}
