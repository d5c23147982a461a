//! The tiers that have left memory: their blobs in the table, and a checkpoint after each.

use std::collections::BTreeMap;

use retrotab::internal::shards::column::Malformed;
use retrotab::internal::shards::keys::Keys;
use retrotab::internal::shards::values::Listed;
use retrotab::internal::shards::{self, ENTRY_LEN, HEAD_LEN, MOST_SHARD_BITS, Shard, TIER_LEN};
use retrotab::rules::Scoring;

use super::Site;
use super::exchange::{Parcel, words_in};
use super::graph::{Tally, narrow};
use super::room::{Pile, Room};
use crate::BuildError;
use crate::output::Writer;

/// A tier has as many shards as leave each about this many keys at most, which repays their heads.
const SHARD_KEYS: u64 = 1 << 15;
/// The writing process holds so many blobs of others at a time.
const BLOBS_A_ROUND: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Keys,
    Values,
}

#[derive(Clone)]
pub struct Tier {
    pub number: u64,
    pub positions: u64,
    pub unfinished: u64,
    /// How its positions end: at first only the finished ones, and all once it is solved.
    pub tally: Tally,
    /// The tiers that its moves lead to, in ascending order.
    pub reach: Vec<u64>,
    /// For each part that is written, the file offset of each blob and of the last one's end.
    bounds: [Vec<u64>; 2],
}

impl Tier {
    pub fn new(number: u64, unfinished: u64, tally: Tally, reach: Vec<u64>) -> Tier {
        let (positions, bounds) = (unfinished + tally.iter().sum::<u64>(), Default::default());
        Tier {
            number,
            positions,
            unfinished,
            tally,
            reach,
            bounds,
        }
    }

    pub fn shard_bits(&self) -> u32 {
        let shards = self.unfinished.div_ceil(SHARD_KEYS).next_power_of_two();
        shards.ilog2().min(MOST_SHARD_BITS)
    }

    pub fn shards(&self) -> u32 {
        1 << self.shard_bits()
    }

    pub fn has_moves_within(&self) -> bool {
        self.reach.first() == Some(&self.number)
    }

    pub fn is_solved(&self) -> bool {
        !self.bounds[Part::Values as usize].is_empty()
    }

    pub fn forget_blobs(&mut self) {
        self.bounds = Default::default();
    }

    /// Each list follows its length.
    fn to_note(&self) -> Vec<u64> {
        let mut note = vec![self.number, self.positions, self.unfinished];
        note.extend(self.tally);
        for list in [&self.reach, &self.bounds[0], &self.bounds[1]] {
            note.push(list.len() as u64);
            note.extend(list);
        }
        note
    }

    fn from_note(note: &mut impl Iterator<Item = u64>) -> Option<Tier> {
        let (number, positions, unfinished) = (note.next()?, note.next()?, note.next()?);
        let tally = [note.next()?, note.next()?, note.next()?];
        let mut list = || {
            let len = note.next()?;
            Some(Vec::from_iter(note.take(len as usize)))
        };
        let (reach, bounds) = (list()?, [list()?, list()?]);
        Some(Tier {
            number,
            positions,
            unfinished,
            tally,
            reach,
            bounds,
        })
    }
}

/// A shard's blob, as words that hold its bytes.
pub type Blob = (u32, Vec<u64>);

pub struct Archive<'a, 'w> {
    writer: &'a mut Writer<'w>,
    /// The file offset of the first blob.
    start: u64,
    tiers: BTreeMap<u64, Tier>,
}

impl<'a, 'w> Archive<'a, 'w> {
    /// Takes over the tiers of a build that was stopped.
    pub fn resume(writer: &'a mut Writer<'w>, site: &mut Site<'_>) -> Result<Self, BuildError> {
        let (start, mut notes) = (writer.offset(), Vec::new());
        while let Some(note) = writer.replay()? {
            notes.extend(note.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        }
        let mut notes = site.exchange.share(notes)?.into_iter();
        let mut tiers = BTreeMap::new();
        while let Some(tier) = Tier::from_note(&mut notes) {
            tiers.insert(tier.number, tier);
        }
        Ok(Archive {
            writer,
            start,
            tiers,
        })
    }

    /// The bytes written.
    pub fn len(&self) -> u64 {
        self.writer.offset()
    }

    /// As they are now, in ascending order.
    pub fn tiers(&self) -> std::vec::IntoIter<Tier> {
        Vec::from_iter(self.tiers.values().cloned()).into_iter()
    }

    pub fn tier(&self, number: u64) -> Option<&Tier> {
        self.tiers.get(&number)
    }

    /// Stores a part of a tier, from the blobs of this process's shards in ascending order.
    pub fn write(
        &mut self,
        mut tier: Tier,
        part: Part,
        blobs: Vec<Blob>,
        site: &mut Site<'_>,
    ) -> Result<(), BuildError> {
        let (mut bounds, mut blobs) = (vec![self.len()], blobs.into_iter().peekable());
        for first in (0..tier.shards()).step_by(BLOBS_A_ROUND as usize) {
            let due = std::iter::from_fn(|| blobs.next_if(|blob| blob.0 < first + BLOBS_A_ROUND));
            let parcel = |(from, words)| Parcel {
                tier: tier.number,
                to: 0,
                from,
                words,
            };
            let mut arrived = site.exchange.deliver(due.map(parcel).collect())?;
            arrived.sort_by_key(|parcel| parcel.from);
            if !site.force {
                self.writer.check_disk(8 * words_in(&arrived) as u64)?;
            }
            for parcel in arrived {
                self.writer.append(bytemuck::cast_slice(&parcel.words))?;
                bounds.push(self.len());
            }
        }
        tier.bounds[part as usize] = bounds;
        let note = tier.to_note().into_iter().flat_map(u64::to_le_bytes);
        self.tiers.insert(tier.number, tier);
        self.writer.flush()?;
        self.writer.checkpoint(&Vec::from_iter(note))
    }

    /// Reads back parts of this process's shards of a tier, in ascending order.
    pub fn read(
        &mut self,
        tier: &Tier,
        parts: &[Part],
        site: &mut Site<'_>,
    ) -> Result<Vec<Stored>, BuildError> {
        let (mut stored, bits) = (BTreeMap::new(), tier.shard_bits());
        for first in (0..tier.shards()).step_by(BLOBS_A_ROUND as usize) {
            let mut posted = Vec::new();
            let due = first..tier.shards().min(first + BLOBS_A_ROUND);
            for to in due.filter(|_| site.exchange.holds(0)) {
                for &part in parts {
                    let bounds = &tier.bounds[part as usize][to as usize..];
                    let mut words = vec![0; (bounds[1] - bounds[0]) as usize / 8];
                    self.writer
                        .read_at(bounds[0], bytemuck::cast_slice_mut(&mut words))?;
                    posted.push(Parcel {
                        tier: tier.number,
                        to,
                        from: part as u32,
                        words,
                    });
                }
            }
            for Parcel {
                to: number,
                from: part,
                words,
                ..
            } in site.exchange.deliver(posted)?
            {
                let (shard, blobs) = (Shard { number, bits }, Default::default());
                let stored = stored.entry(number).or_insert(Stored { shard, blobs });
                stored.blobs[part as usize] = words;
            }
        }
        Ok(stored.into_values().collect())
    }

    /// Ends the table with the section that says where everything is.
    pub fn finish(self, scoring: Scoring) -> Result<(), BuildError> {
        self.writer.end_section(shards::SHARDS);
        let (count, mut entries) = (self.tiers.len() as u64, Vec::new());
        let mut words = vec![scoring as u64];
        words
            .extend((0..3).map(|nth| self.tiers.values().map(|tier| tier.tally[nth]).sum::<u64>()));
        words.push(count);
        for tier in self.tiers.values() {
            let first_entry = HEAD_LEN + count * TIER_LEN + entries.len() as u64 * ENTRY_LEN;
            words.extend([tier.number, tier.shard_bits().into(), first_entry]);
            let blob = |part: Part, shard: usize| match tier.bounds[part as usize].get(shard..) {
                Some(&[start, end, ..]) => [start - self.start, end - self.start],
                _ => [0, 0],
            };
            let shards = 0..tier.shards() as usize;
            entries
                .extend(shards.map(|shard| [blob(Part::Keys, shard), blob(Part::Values, shard)]));
        }
        words.extend(entries.as_flattened().as_flattened());
        let bytes = Vec::from_iter(words.into_iter().flat_map(u64::to_le_bytes));
        self.writer.append(&bytes)?;
        self.writer.end_section(shards::TIERS);
        Ok(())
    }
}

/// The blobs of one shard, as they were read back.
pub struct Stored {
    pub shard: Shard,
    blobs: [Vec<u64>; 2],
}

impl Stored {
    fn bytes(&self, part: Part) -> &[u8] {
        bytemuck::cast_slice(&self.blobs[part as usize])
    }

    fn open_keys(&self) -> Result<Keys<&[u8]>, Malformed> {
        Keys::open(self.bytes(Part::Keys), self.shard)
    }

    /// Another blob of the same shard.
    pub fn with(&self, words: Vec<u64>) -> Blob {
        (self.shard.number, words)
    }

    /// The words of its keys, in ascending order.
    pub fn keys<'r, const N: usize>(&self, room: &'r Room) -> Result<Pile<'r, u64>, BuildError> {
        let stored = self.open_keys().map_err(changed)?;
        let mut words = Pile::zeroed(room, N * stored.count() as usize)?;
        let (keys, mut slot) = (words.as_chunks_mut::<N>().0, 0);
        for block in 0..stored.blocks() {
            let keep = |key| (keys[slot], slot) = (narrow(key), slot + 1);
            stored.each_in(block, keep).map_err(changed)?;
        }
        Ok(words)
    }

    pub fn scores<'r>(&self, room: &'r Room) -> Result<Pile<'r, i64>, BuildError> {
        let stored = Listed::open(self.bytes(Part::Values)).map_err(changed)?;
        let mut scores = Pile::zeroed(room, self.open_keys().map_err(changed)?.count() as usize)?;
        for (score, slot) in scores.iter_mut().zip(0..) {
            *score = stored.get(slot).map_err(changed)?;
        }
        Ok(scores)
    }
}

#[cold]
fn changed(_: Malformed) -> BuildError {
    BuildError::WorkChanged
}
