//! Going up through the tiers, to find the keys that play reaches.
//!
//! A shard's task takes the *candidates* that moves have led to, drops those that it has seen, and
//! expands the rest. It keeps the keys that it has seen in a few sorted runs, each less than half as
//! long as the one before. So a step costs little more than its own candidates do, however many
//! steps a tier takes.

use fearless_simd::Level;
use retrotab::Error;
use retrotab::any::{Kind, Node, Position};
use retrotab::internal::shards::Shard;
use rustc_hash::FxHashSet;

use super::archive::{Archive, BlobKind};
use super::encode;
use super::expand::Expander;
use super::expected::Folder;
use super::hash_table::KeySet;
use super::mailboxes::{List, Mailboxes};
use super::message::{Key, Message, narrow, shard_of, wide};
use super::outbox::Outbox;
use super::rounds::Rounds;
use super::spool::Spool;
use super::tier::{Tier, count};
use crate::BuildError;

const STARTS_A_ROUND: usize = 1 << 14;
/// What a task takes for each word of its candidates, and for each that its shard has seen.
const BYTES_A_CANDIDATE: usize = 24;
const BYTES_A_SEEN: usize = 16;

/// Leaves the keys of every tier in the archive. If there was no checkpoint to resume from, this
/// first posts the candidates that the archive's tiers lead to.
pub fn discover<const N: usize>(
    rules: &Expander<'_, N>,
    extra_starts: &[Position],
    has_checkpoint: bool,
    archive: &mut Archive,
    rounds: &mut Rounds,
) -> Result<(), BuildError> {
    rounds.progress.total = archive.tiers().iter().map(|tier| tier.positions).sum();
    if !has_checkpoint {
        let (game, last) = (rules.game, archive.tiers().last().map(|tier| tier.number));
        let extra = extra_starts.iter().cloned().map(Ok);
        let starts = [game.start()].into_iter().chain(game.starts()).chain(extra);
        post_starts(rules, starts, last, rounds)?;
        post_again(rules, last, archive, rounds)?;
    }
    while let Some(tier) = next_tier(rules, rounds)? {
        let (mail, bits) = (rounds.mail, tier.shard_bits());
        for shards in rounds.batches(tier.shards()) {
            let blobs = rounds.run(shards, tier.unfinished as usize, |number, _| {
                let encode = |keys: &[Key<N>]| Ok(encode::keys(Shard { number, bits }, keys, wide));
                Ok((number, with_sorted_keys(mail, &tier, number, encode)?))
            })?;
            archive.append(blobs, rounds)?;
            rounds.report()?;
        }
        archive.commit(tier, BlobKind::Keys, rounds)?;
    }
    Ok(())
}

/// Posts the starts that lie above the `last` tier of a stopped build.
pub fn post_starts<const N: usize>(
    rules: &Expander<'_, N>,
    starts: impl Iterator<Item = Result<Position, Error>>,
    last: Option<u64>,
    rounds: &mut Rounds,
) -> Result<(), BuildError> {
    let (mut starts, mut folder) = (starts.peekable(), Folder::default());
    let rank = rounds.site.exchange.rank();
    rounds.progress.is_finding = true;
    loop {
        let mut nodes = Vec::new();
        for start in starts.by_ref().take(STARTS_A_ROUND) {
            nodes.extend(folder.stored_starts(rules.game, *start?.node())?);
        }
        nodes.retain(|node| Some(node.tier) > last && rank.holds(shard_of(node.key)));
        rounds.run(nodes, 0, |node, outbox| post::<N>(&node, outbox))?;
        if starts.peek().is_none() {
            return Ok(());
        }
        rounds.report()?;
    }
}

/// Posts again what a stopped build knew of the tiers after its `last`.
fn post_again<const N: usize>(
    rules: &Expander<'_, N>,
    last: Option<u64>,
    archive: &mut Archive,
    rounds: &mut Rounds,
) -> Result<(), BuildError> {
    let leads_on = |tier: &&Tier| tier.reach.last().copied() > last;
    let budget = rounds.budget;
    for tier in Vec::from_iter(archive.tiers().iter().filter(leads_on).cloned()) {
        for shards in rounds.batches(tier.shards()) {
            let stored = archive.read(&tier, &shards, rounds)?;
            rounds.run(stored, tier.unfinished as usize, |stored, outbox| {
                let _memory = budget.borrow((stored.count()? * size_of::<Key<N>>()) as u64)?;
                rules.explore(tier.number, &stored.keys()?, |_, edges| {
                    let mut later = edges.iter().filter(|edge| Some(edge.to.tier) > last);
                    later.try_for_each(|edge| post::<N>(&edge.to, outbox))
                })
            })?;
            rounds.report()?;
        }
    }
    Ok(())
}

#[inline(always)]
fn post<const N: usize>(node: &Node, outbox: &mut Outbox) -> Result<(), BuildError> {
    let list = (List::Candidates, node.tier);
    outbox.post(list, shard_of(node.key), narrow::<N>(node.key))
}

/// Finds all of the lowest tier that has candidates. Its keys are then for [`with_sorted_keys`].
pub fn next_tier<const N: usize>(
    rules: &Expander<'_, N>,
    rounds: &mut Rounds,
) -> Result<Option<Tier>, BuildError> {
    let (mail, vectors) = (rounds.mail, rounds.site.context.vectors);
    let stash = List::Discovering.at(0, 0);
    // These are the counts of this process alone.
    let counts = match mail.take(stash) {
        Some(saved) => Tier::from_words(&mut saved.to_vec()?.into_iter()),
        None => rounds.lowest(List::Candidates)?.map(Tier::new),
    };
    rounds.progress.is_finding = counts.is_some();
    let Some(mut counts) = counts else {
        return Ok(None);
    };
    let (number, before) = (counts.number, rounds.progress.total);
    let most_candidates =
        rounds.budget.for_work() as usize / rounds.threads() / BYTES_A_CANDIDATE / 4;
    loop {
        rounds.progress.total = before + rounds.sum([[counts.positions]])?[0];
        if rounds.progress.total > before {
            rounds.pause(|save| save(stash, &counts.to_words()))?;
        }
        if rounds.lowest(List::Candidates)? != Some(number) {
            break;
        }
        let inboxes = rounds.take(List::Candidates, number, 0);
        let found = rounds.run(
            inboxes.spools,
            inboxes.work,
            |(shard, mut candidates), outbox| {
                if candidates.len() > most_candidates {
                    let part = candidates.split_off(most_candidates)?;
                    let rest = std::mem::replace(&mut candidates, part);
                    mail.merge(List::Candidates.at(number, shard), rest)?;
                }
                explore(rules, (number, shard), candidates, vectors, mail, outbox)
            },
        )?;
        found.iter().for_each(|found| counts.absorb(found));
    }
    mail.clear(List::Seen);
    let mut all = rounds.site.exchange.share(counts.to_words())?.into_iter();
    let mut tier = Tier::new(number);
    std::iter::from_fn(|| Tier::from_words(&mut all)).for_each(|part| tier.absorb(&part));
    rounds.fold(List::Unfinished, number, tier.shards())?;
    Ok(Some(tier))
}

/// Expands the candidates that are new to a shard, and counts them.
fn explore<'p, const N: usize>(
    rules: &Expander<'_, N>,
    (tier, shard): (u64, u32),
    candidates: Spool<'p>,
    vectors: Level,
    mail: &Mailboxes<'p>,
    outbox: &mut Outbox,
) -> Result<Tier, BuildError> {
    let mut runs = Vec::from_iter((0..).map_while(|run| mail.take(List::Seen.at(run, shard))));
    let seen: usize = runs.iter().map(Spool::len).sum();
    let bytes = candidates.len() * BYTES_A_CANDIDATE + seen * BYTES_A_SEEN;
    let _memory = mail.pager.budget.borrow(bytes as u64)?;
    let mut keys = sorted_and_distinct::<N>(candidates, vectors)?;
    for run in &mut runs {
        drop_seen(&mut keys, run)?;
    }

    let (mut found, mut unfinished) = (Tier::new(tier), Vec::with_capacity(keys.len()));
    let (mut reach, mut latest) = (FxHashSet::default(), None);
    rules.explore(tier, &keys, |node, edges| {
        match node.kind {
            Kind::Finished => count(&mut found.tally, node.mover.orient(node.result.signum())),
            _ => unfinished.push(narrow::<N>(node.key)),
        }
        found.moves += edges.len() as u64;
        edges.iter().try_for_each(|edge| {
            if latest.replace(edge.to.tier) != latest {
                reach.insert(edge.to.tier);
            }
            post::<N>(&edge.to, outbox)
        })
    })?;
    (found.positions, found.unfinished) = (keys.len() as u64, unfinished.len() as u64);
    found.reach.extend(reach);
    if !unfinished.is_empty() {
        mail.extend(List::Unfinished.at(tier, shard), unfinished.as_flattened())?;
    }
    drop(unfinished);

    let mut words = keys.into_flattened();
    while let Some(run) = runs.pop_if(|run| run.len() <= 2 * words.len()) {
        run.copy_to(&mut words)?;
        // This sort merges runs that are sorted already.
        words.as_chunks_mut::<N>().0.sort_by_key(|&key| wide(key));
    }
    if !words.is_empty() {
        runs.push(Spool::of(mail.pager, &words)?);
    }
    for (run, nth) in runs.into_iter().zip(0..) {
        mail.put(List::Seen.at(nth, shard), run);
    }
    Ok(found)
}

fn sorted_and_distinct<const N: usize>(
    candidates: Spool<'_>,
    vectors: Level,
) -> Result<Vec<Key<N>>, BuildError> {
    let count = candidates.len() / N;
    let (mut set, mut keys) = (KeySet::<N>::new(vectors, count), Vec::with_capacity(count));
    candidates.drain(|words| {
        set.add(words.as_chunks().0, &mut keys);
        Ok(())
    })?;
    keys.sort_unstable_by_key(|&key| wide(key));
    Ok(keys)
}

fn drop_seen<const N: usize>(
    keys: &mut Vec<Key<N>>,
    run: &mut Spool<'_>,
) -> Result<(), BuildError> {
    let mut is_new = vec![true; keys.len()];
    let key_of = |words: &[u64]| wide(Key::<N>::unpack(words));
    run.search(N, key_of, keys.iter().map(|&key| wide(key)), |nth, _| {
        is_new[nth] = false;
        Ok(())
    })?;
    let mut is_new = is_new.into_iter();
    keys.retain(|_| is_new.next() == Some(true));
    Ok(())
}

/// Hands `work` the unfinished keys of one shard of the tier that has just been found.
pub fn with_sorted_keys<const N: usize, T>(
    mail: &Mailboxes<'_>,
    tier: &Tier,
    shard: u32,
    work: impl FnOnce(&[Key<N>]) -> Result<T, BuildError>,
) -> Result<T, BuildError> {
    let Some(spool) = mail.take(List::Unfinished.at(tier.number, shard)) else {
        return work(&[]);
    };
    // That leaves `work` two words for each key.
    let _memory = mail.pager.budget.borrow(32 * spool.len() as u64)?;
    let mut words = spool.to_vec()?;
    let keys = words.as_chunks_mut::<N>().0;
    keys.sort_by_key(|&key| wide(key));
    work(keys)
}
