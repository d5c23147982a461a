//! Going up through the tiers, to find the keys that play reaches.

use std::collections::{BTreeMap, BTreeSet};

use fearless_simd::Level;
use retrotab::any::Node;
use retrotab::internal::shards::{MOST_SHARD_BITS, Shard};

use super::archive::{Archive, Part, Tier};
use super::exchange::{Parcel, in_turn, words_in};
use super::expected::Folder;
use super::graph::{Graph, Tally, narrow, wide};
use super::key_table::KeySet;
use super::outbox::Outbox;
use super::room::{Pile, Room};
use super::shards;
use super::{SHARDS, Solver, TASK_POSITIONS};
use crate::BuildError;

/// The keys found in one shard of a tier.
struct Found<'r, const N: usize> {
    /// First those explored and unfinished, then those explored and finished, then the rest.
    words: Pile<'r, u64>,
    unfinished: usize,
    explored: usize,
    /// Of the finished ones.
    tally: Tally,
    /// It is made again from the keys whenever it is too small or gone.
    seen: Option<KeySet<'r, N>>,
}

type Pending<'r, const N: usize> = BTreeMap<(u64, u32), Found<'r, N>>;

impl<'r, const N: usize> Found<'r, N> {
    fn new(words: Pile<'r, u64>) -> Self {
        Found {
            words,
            unfinished: 0,
            explored: 0,
            tally: Tally::default(),
            seen: None,
        }
    }

    fn len(&self) -> usize {
        self.words.len() / N
    }

    /// The positions that the next round would explore.
    fn due(&self) -> usize {
        TASK_POSITIONS.min(self.len() - self.explored)
    }

    fn explore(
        &mut self,
        graph: &Graph<'_, N>,
        tier: u64,
        out: &mut Outbox,
    ) -> Result<(), BuildError> {
        let (start, end) = (self.explored, self.explored + self.due());
        let keys = self.words.as_chunks_mut().0;
        let (unfinished, tally) = graph.explore(tier, &mut keys[start..end], out)?;
        for at in start..start + unfinished {
            keys.swap(self.unfinished, at);
            self.unfinished += 1;
        }
        self.explored += unfinished + tally.iter().sum::<u64>() as usize;
        self.tally = std::array::from_fn(|nth| self.tally[nth] + tally[nth]);
        Ok(())
    }

    /// Keeps the keys that are new, and counts them. The shard is `likely` to end with so many.
    fn receive(
        &mut self,
        room: &'r Room,
        vectors: Level,
        parcels: &[Parcel],
        likely: usize,
    ) -> Result<u64, BuildError> {
        let before = self.len();
        for Parcel { words, .. } in in_turn(parcels) {
            let (known, most) = (self.len(), self.len() + words.len() / N);
            self.seen.take_if(|seen| seen.capacity < most);
            let seen = match &mut self.seen {
                Some(seen) => seen,
                None => {
                    let soon = before + words_in(parcels) / N;
                    let capacity = likely.min(8 * soon).max(most + known * 2 / 3);
                    self.words.reserve(N * capacity)?;
                    let mut seen = KeySet::new(room, vectors, capacity)?;
                    seen.add(&self.words, &mut []);
                    self.seen.insert(seen)
                }
            };
            let count = seen.add(words, self.words.grow(words.len())?.as_chunks_mut().0);
            self.words.truncate(N * (known + count));
        }
        Ok((self.len() - before) as u64)
    }
}

impl<'r, const N: usize> Solver<'r, '_, N> {
    /// Leaves the keys of every tier in the archive.
    pub(super) fn find(&mut self, archive: &mut Archive) -> Result<(), BuildError> {
        let mut pending = Pending::new();
        self.progress.is_finding = true;
        self.progress.total = archive.tiers().map(|tier| tier.positions).sum();
        let last = archive.tiers().next_back().map(|tier| tier.number);
        self.post_starts(last, &mut pending)?;
        if let Some(last) = last {
            self.find_again(archive, last, &mut pending)?;
        }
        loop {
            let lowest = Vec::from_iter(pending.keys().next().map(|&(tier, _)| tier));
            let Some(number) = self.site.exchange.share(lowest)?.into_iter().min() else {
                self.progress.is_finding = false;
                return Ok(());
            };
            let reach = self.explore(number, number, &mut pending)?;
            let found = Vec::from_iter(pending.extract_if(shards_of(number), |_, _| true));
            let [unfinished] = self.sum(found.iter().map(|(_, it)| [it.unfinished as u64]))?;
            let tally = self.sum(found.iter().map(|(_, it)| it.tally))?;
            let reach = BTreeSet::from_iter(self.site.exchange.share(reach)?);
            self.store(
                Tier::new(number, unfinished, tally, Vec::from_iter(reach)),
                found,
                archive,
            )?;
        }
    }

    /// Posts the starts that lie above the `last` tier of a stopped build.
    fn post_starts(
        &mut self,
        last: Option<u64>,
        pending: &mut Pending<'r, N>,
    ) -> Result<(), BuildError> {
        let (game, exchange) = (self.graph.game, self.site.exchange);
        let own = std::iter::once(game.start()).chain(game.starts());
        let extra = self.site.extra_starts.iter().map(|it| Ok(*it.node()));
        let mut starts = own
            .map(|start| start.map(|it| *it.node()))
            .chain(extra)
            .peekable();
        let mut folder = Folder::default();
        while starts.peek().is_some() {
            let mut out = Outbox::new(&self.spares);
            for start in starts.by_ref().take(TASK_POSITIONS) {
                for Node { tier, key, .. } in folder.stored_starts(game, start?)? {
                    if Some(tier) > last && exchange.holds(Shard::of(key, MOST_SHARD_BITS).number) {
                        out.post_by_key(tier, key, &narrow::<N>(key));
                    }
                }
            }
            self.receive(vec![out.seal(0)], 0, pending)?;
        }
        Ok(())
    }

    /// Finds again what a stopped build knew of the tiers after its `last`.
    fn find_again(
        &mut self,
        archive: &mut Archive,
        last: u64,
        pending: &mut Pending<'r, N>,
    ) -> Result<(), BuildError> {
        let room = self.room;
        for tier in archive
            .tiers()
            .filter(|tier| tier.reach.last() > Some(&last))
        {
            let stored = archive.read(&tier, &[Part::Keys], &mut self.site)?;
            pending.extend(self.each_shard(stored, |stored| {
                Ok((
                    (tier.number, stored.shard.number),
                    Found::new(stored.keys::<N>(room)?),
                ))
            })?);
            self.explore(tier.number, last + 1, pending)?;
            pending
                .extract_if(shards_of(tier.number), |_, _| true)
                .for_each(drop);
        }
        Ok(())
    }

    /// Follows every move of a tier that leads to the tier `lowest` or higher, and returns the
    /// tiers that this process saw them reach.
    fn explore(
        &mut self,
        tier: u64,
        lowest: u64,
        pending: &mut Pending<'r, N>,
    ) -> Result<Vec<u64>, BuildError> {
        let (graph, mut reach) = (self.graph, BTreeSet::new());
        let mut likely = 0;
        for (_, found) in pending.range_mut(shards_of(tier)) {
            // Most tiers have no moves within them, and so no more use for this.
            found.seen = None;
            // A large tier is seldom much wider than the one before.
            likely = likely.max(found.len() + found.len() / 3);
        }
        loop {
            let waiting = pending.range_mut(shards_of(tier)).map(|(_, found)| found);
            let mut waiting = waiting.filter(|found| found.due() > 0);
            let mut due = 0;
            let task = || {
                let (mut task, mut positions) = (Vec::new(), 0);
                while positions < TASK_POSITIONS
                    && let Some(found) = waiting.next()
                {
                    positions += found.due();
                    task.push(found);
                }
                due += positions;
                (positions > 0).then_some(task)
            };
            let tasks = Vec::from_iter(std::iter::from_fn(task).take(self.round_len()));
            if self.sum([[due as u64]].into_iter())? == [0] {
                return Ok(Vec::from_iter(reach));
            }
            let mut posted = self.each(tasks, 4 * due, |task| {
                let mut out = Outbox::new(&self.spares);
                task.into_iter()
                    .try_for_each(|found| found.explore(graph, tier, &mut out))?;
                Ok(out.seal(0))
            })?;
            for parcels in &mut posted {
                parcels.retain(|parcel| parcel.tier >= lowest);
                reach.extend(
                    parcels
                        .chunk_by(|a, b| a.tier == b.tier)
                        .map(|run| run[0].tier),
                );
            }
            self.receive(posted, likely, pending)?;
        }
    }

    fn receive(
        &mut self,
        posted: Vec<Vec<Parcel>>,
        likely: usize,
        pending: &mut Pending<'r, N>,
    ) -> Result<(), BuildError> {
        let (room, vectors) = (self.room, self.site.context.vectors);
        let arrived = self.deliver(posted)?;
        let tasks = arrived.chunk_by(|a, b| a.address() == b.address());
        let tasks = tasks.map(|parcels| (pending.remove(&parcels[0].address()), parcels));
        let received = self.each(tasks.collect(), words_in(&arrived), |(found, parcels)| {
            let mut found = found.unwrap_or_else(|| Found::new(Pile::new(room)));
            Ok((
                found.receive(room, vectors, parcels, likely)?,
                (parcels[0].address(), found),
            ))
        })?;
        let (counts, found): (Vec<_>, Vec<_>) = received.into_iter().unzip();
        pending.extend(found);
        self.spares.keep(arrived);
        self.progress.total += self.sum(counts.into_iter().map(|count| [count]))?[0];
        self.report()
    }

    /// Sorts and writes the unfinished keys of a tier. A small tier has fewer shards from here on.
    fn store(
        &mut self,
        tier: Tier,
        found: Vec<((u64, u32), Found<'r, N>)>,
        archive: &mut Archive,
    ) -> Result<(), BuildError> {
        let held = (0..tier.shards()).filter(|&shard| self.site.exchange.holds(shard));
        let mut kept = BTreeMap::from_iter(held.map(|shard| (shard, Pile::new(self.room))));
        let mut posted = Vec::new();
        for ((number, from), found) in found {
            let mut words = found.words;
            words.truncate(N * found.unfinished);
            match from % tier.shards() {
                to if to == from => drop(kept.insert(to, words)),
                to => posted.push(Parcel {
                    tier: number,
                    to,
                    from,
                    words: words.to_vec(),
                }),
            }
        }
        for Parcel { to, words, .. } in self.deliver(vec![posted])? {
            let kept = kept
                .get_mut(&to)
                .expect("a parcel goes to its shard's holder");
            kept.grow(words.len())?.copy_from_slice(&words);
        }
        let bits = tier.shard_bits();
        let blobs = self.each_shard(Vec::from_iter(kept), |(number, mut words)| {
            let keys = words.as_chunks_mut::<N>().0;
            keys.sort_unstable_by_key(|&key| wide(key));
            Ok((number, shards::keys(Shard { number, bits }, keys, wide)))
        })?;
        archive.write(tier, Part::Keys, blobs, &mut self.site)
    }
}

fn shards_of(tier: u64) -> std::ops::Range<(u64, u32)> {
    (tier, 0)..(tier, SHARDS)
}
