//! Retrograde analysis of the moves within a tier, which may go round in circles.
//!
//! Each position keeps its *out-degree*: the count of its moves whose scores are not yet known. All
//! its moves that end the game or leave the tier count as one. Once a position is *settled*, it
//! sends an update along each link to its predecessors.
//!
//! Where scores count plies, updates are applied in the order of their plies. So the first win to
//! arrive is the fastest, and settles the position. A loss settles it only if it is the last move's.
//! Whatever is left over can be kept from ending by the side that would lose, and is a draw. Under
//! `sum` only the last move settles a position, and any that is left over leads to a cycle.
//!
//! The out-degrees stay in memory, at a byte each. The links may lie on disk, and a ply reads only
//! the pages that it needs.

use std::sync::{Mutex, MutexGuard};

use retrotab::rules::Scoring;
use rustc_hash::FxHashMap;

use super::mailboxes::{List, Mailboxes};
use super::memory_budget::{Held, MemoryBudget};
use super::message::{Link, Message, Update};
use super::outbox::Outbox;
use super::rounds::{Rounds, Stash};
use super::spool::Spool;
use super::tier::Tier;
use crate::BuildError;

/// In place of a score, where no update has come.
pub const NO_SCORE: i64 = i64::MIN;

/// The unsettled positions of one shard.
pub struct OutDegrees<'b> {
    /// A settled position has 0.
    counts: Vec<u8>,
    /// What does not fit in a count.
    excess: FxHashMap<u32, u64>,
    /// Under `sum`, each position's best score so far.
    best: Vec<i64>,
    /// The words of the links that have been followed, and not yet dropped.
    spent_links: usize,
    _memory: Held<'b>,
}

impl<'b> OutDegrees<'b> {
    pub fn new(len: usize, scoring: Scoring, budget: &'b MemoryBudget) -> Result<Self, BuildError> {
        let scores = if scoring.counts_plies() { 0 } else { len };
        Ok(OutDegrees {
            _memory: budget.hold((len + 8 * scores) as u64)?,
            counts: vec![0; len],
            excess: FxHashMap::default(),
            best: vec![NO_SCORE; scores],
            spent_links: 0,
        })
    }

    #[inline(always)]
    pub fn add(&mut self, slot: u32, moves: u64) {
        let count = &mut self.counts[slot as usize];
        let sum = u64::from(*count) + moves;
        *count = sum.min(u8::MAX.into()) as u8;
        if sum > u8::MAX.into() {
            *self.excess.entry(slot).or_default() += sum - u64::from(u8::MAX);
        }
    }

    pub fn is_settled(&self, slot: usize) -> bool {
        self.counts[slot] == 0
    }

    /// Returns the position's final score if this update settles it.
    #[inline(always)]
    fn apply(&mut self, Update { slot, mut score }: Update) -> Option<i64> {
        let count = &mut self.counts[slot as usize];
        match self.best.get_mut(slot as usize) {
            _ if *count == 0 => return None,
            Some(best) => (*best, score) = (score.max(*best), score.max(*best)),
            None if score > 0 => *count = 1,
            None => {}
        }
        if *count == u8::MAX
            && let Some(excess @ 1..) = self.excess.get_mut(&slot)
        {
            *excess -= 1;
            return None;
        }
        *count -= 1;
        (*count == 0).then_some(score)
    }

    fn to_words(&self) -> Vec<u64> {
        let len = self.counts.len();
        let mut words = vec![0; 1 + len.div_ceil(8)];
        words[0] = len as u64;
        bytemuck::cast_slice_mut(&mut words[1..])[..len].copy_from_slice(&self.counts);
        words.extend(self.best.iter().map(|&best| best as u64));
        words.extend((self.excess.iter()).flat_map(|(&slot, &excess)| [slot.into(), excess]));
        words
    }

    fn from_words(
        words: &[u64],
        scoring: Scoring,
        budget: &'b MemoryBudget,
    ) -> Result<Self, BuildError> {
        let len = words[0] as usize;
        let mut degrees = OutDegrees::new(len, scoring, budget)?;
        let (counts, rest) = words[1..].split_at(len.div_ceil(8));
        let (best, excess) = rest.split_at(degrees.best.len());
        (degrees.counts).copy_from_slice(&bytemuck::cast_slice(counts)[..len]);
        degrees.best.copy_from_slice(bytemuck::cast_slice(best));
        let excess = excess.as_chunks().0.iter();
        (degrees.excess).extend(excess.map(|&[slot, excess]| (slot as u32, excess)));
        Ok(degrees)
    }
}

/// The best of a shard's updates for each of its positions.
pub fn best_scores(
    updates: Option<Spool<'_>>,
    len: usize,
    scoring: Scoring,
) -> Result<Vec<i64>, BuildError> {
    let mut scores = vec![NO_SCORE; len];
    let apply = |words: &[u64]| {
        for Update { slot, score } in Update::all_in(words, scoring) {
            scores[slot as usize] = scores[slot as usize].max(score);
        }
        Ok(())
    };
    updates.map_or(Ok(()), |updates| updates.drain(apply))?;
    Ok(scores)
}

pub struct Retrograde<'r, 'p> {
    tier: u64,
    scoring: Scoring,
    mail: &'r Mailboxes<'p>,
    /// A shard of another process has no positions here.
    shards: Vec<Mutex<OutDegrees<'p>>>,
}

impl<'r, 'p> Retrograde<'r, 'p> {
    /// Takes over the out-degrees of a checkpoint, if there are any.
    pub fn new(tier: &Tier, scoring: Scoring, mail: &'r Mailboxes<'p>) -> Result<Self, BuildError> {
        let budget = mail.pager.budget;
        let shard = |shard| match mail.take(List::OutDegrees.at(tier.number, shard)) {
            Some(saved) => OutDegrees::from_words(&saved.to_vec()?, scoring, budget),
            None => OutDegrees::new(0, scoring, budget),
        };
        let shards = (0..tier.shards()).map(|number| shard(number).map(Mutex::new));
        Ok(Retrograde {
            tier: tier.number,
            scoring,
            mail,
            shards: shards.collect::<Result<_, _>>()?,
        })
    }

    pub fn degrees(&self, shard: u32) -> MutexGuard<'_, OutDegrees<'p>> {
        self.shards[shard as usize].lock().unwrap()
    }

    pub fn stash(&self, save: &mut Stash<'_>) -> Result<(), BuildError> {
        (0..self.shards.len() as u32).try_for_each(|shard| {
            let address = List::OutDegrees.at(self.tier, shard);
            save(address, &self.degrees(shard).to_words())
        })
    }

    /// Keeps the packed links of a shard, which it sorts by counting.
    pub fn store_links(&self, shard: u32, links: &[u64]) -> Result<(), BuildError> {
        let width = Link::width(self.scoring);
        let slot = |link: &[u64]| Link::unpack(link).slot as usize;
        let mut ends = vec![0; self.degrees(shard).counts.len()];
        links
            .chunks_exact(width)
            .for_each(|link| ends[slot(link)] += width);
        (1..ends.len()).for_each(|slot| ends[slot] += ends[slot - 1]);
        let mut sorted = vec![0; links.len()];
        for link in links.chunks_exact(width) {
            ends[slot(link)] -= width;
            let start = ends[slot(link)];
            (sorted[start + width - 1], sorted[start]) = (link[width - 1], link[0]);
        }
        let sorted = Spool::of(self.mail.pager, &sorted)?;
        self.mail.put(List::Links.at(self.tier, shard), sorted);
        Ok(())
    }

    /// Settles all that can be settled, once every move has become an update or a link.
    pub fn run(
        &self,
        rounds: &mut Rounds<'_, 'p, '_>,
        pause: impl Fn(&mut Rounds) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        while let Some(tier) = rounds.lowest(List::Updates)? {
            let inboxes = rounds.take(List::Updates, tier, 0);
            let work = |(shard, updates), _: &mut Outbox| self.schedule(shard, updates);
            rounds.run(inboxes.spools, inboxes.work, work)?;
            pause(rounds)?;
        }
        while let Some(ply) = rounds.lowest(List::Frontier)? {
            let inboxes = rounds.take(List::Frontier, ply, 0);
            rounds.run(
                inboxes.spools,
                4 * inboxes.work,
                |(shard, updates), outbox| self.settle(shard, ply, updates, outbox),
            )?;
            pause(rounds)?;
        }
        self.mail.clear(List::Links);
        Ok(())
    }

    /// Puts each position's best way out of the tier on the frontier of its ply. A draw has none,
    /// so its move is never counted off, and the position cannot be lost.
    fn schedule(&self, shard: u32, updates: Spool<'_>) -> Result<(), BuildError> {
        let (scoring, mut degrees) = (self.scoring, self.degrees(shard));
        let (len, width) = (degrees.counts.len(), Update::width(scoring));
        let _memory = self.mail.pager.budget.borrow(40 * len as u64)?;
        let mut by_ply = Vec::new();
        for (score, slot) in best_scores(Some(updates), len, scoring)?
            .into_iter()
            .zip(0..)
        {
            if score != NO_SCORE {
                degrees.add(slot, 1);
                let ply = match scoring {
                    Scoring::Sum => Some(0),
                    _ => scoring.worth(score).plies(),
                };
                by_ply.extend(ply.map(|ply| (ply, Update { slot, score })));
            }
        }
        by_ply.sort_unstable_by_key(|&(ply, _)| ply);
        for updates in by_ply.chunk_by(|a, b| a.0 == b.0) {
            let words = updates
                .iter()
                .flat_map(|it| it.1.pack().into_iter().take(width));
            let address = List::Frontier.at(updates[0].0.into(), shard);
            self.mail.extend(address, &Vec::from_iter(words))?;
        }
        Ok(())
    }

    /// Applies a shard's updates of one ply, and tells the predecessors of the positions that settle.
    fn settle(
        &self,
        shard: u32,
        ply: u64,
        updates: Spool<'_>,
        outbox: &mut Outbox,
    ) -> Result<(), BuildError> {
        let (scoring, mail, mut degrees) = (self.scoring, self.mail, self.degrees(shard));
        let most = updates.len().min(degrees.counts.len());
        let _memory = mail.pager.budget.borrow(32 * most as u64)?;
        let (width, mut settled) = (Link::width(scoring), Vec::with_capacity(most));
        updates.drain(|words| {
            for update in Update::all_in(words, scoring) {
                settled.extend(
                    degrees
                        .apply(update)
                        .map(|score| Update { score, ..update }),
                );
            }
            Ok(())
        })?;
        settled.sort_unstable_by_key(|update| update.slot);
        let words = settled
            .iter()
            .flat_map(|it| it.pack().into_iter().take(width));
        mail.extend(List::Settled.at(self.tier, shard), &Vec::from_iter(words))?;

        let address = List::Links.at(self.tier, shard);
        let Some(mut links) = mail.take(address) else {
            return Ok(());
        };
        let slots = settled.iter().map(|update| update.slot.into());
        let slot_of = |link: &[u64]| Link::unpack(link).slot.into();
        links.search(width, slot_of, slots, |nth, link| {
            let from = Link::unpack(link).from;
            degrees.spent_links += width;
            let update = from.update(scoring, settled[nth].score);
            outbox.post((List::Frontier, ply + 1), from.shard, update)
        })?;
        if 2 * degrees.spent_links > links.len() {
            links = self.without_spent(links, &degrees)?;
            degrees.spent_links = 0;
        }
        mail.put(address, links);
        Ok(())
    }

    /// Dropping the links of settled positions leaves later plies less to read.
    fn without_spent(
        &self,
        links: Spool<'p>,
        degrees: &OutDegrees,
    ) -> Result<Spool<'p>, BuildError> {
        let (mut kept, mut page) = (Spool::new(self.mail.pager)?, Vec::new());
        links.drain(|words| {
            page.clear();
            for link in words.chunks_exact(Link::width(self.scoring)) {
                if !degrees.is_settled(Link::unpack(link).slot as usize) {
                    link.iter().for_each(|&word| page.push(word));
                }
            }
            kept.extend(&page)
        })?;
        Ok(kept)
    }
}
