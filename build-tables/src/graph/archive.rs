//! The tiers that are done: their blobs in the table, and a record in the journal after each part.
//!
//! Only the first process has the table. All of them call each method that takes [`Rounds`].

use retrotab::internal::shards::{self, ENTRY_LEN, HEAD_LEN, Shard, TIER_LEN};
use retrotab::rules::Scoring;

use super::exchange::{Exchange, Parcel};
use super::memory_budget::{Held, MemoryBudget};
use super::rounds::Rounds;
use super::stored_shard::StoredShard;
use super::tier::Tier;
use crate::BuildError;
use crate::output::Writer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlobKind {
    Keys,
    Values,
}

/// A shard's number, and words that hold the bytes of one of its blobs.
pub type Blob = (u32, Vec<u64>);

pub struct Archive<'a, 'w> {
    writer: &'a mut Writer<'w>,
    /// The file offset of the first blob.
    start: u64,
    /// In ascending order.
    tiers: Vec<Tier>,
    /// For each tier and each part that is written, the offset of each blob and of the last one's end.
    bounds: Vec<[Vec<u64>; 2]>,
    /// Those of the part that is being written.
    open_bounds: Vec<u64>,
    /// The parts that are written.
    pub parts: u64,
    memory: Held<'a>,
}

impl<'a, 'w> Archive<'a, 'w> {
    /// Takes over the parts from a build that was stopped.
    pub fn resume(
        writer: &'a mut Writer<'w>,
        budget: &'a MemoryBudget,
        exchange: &dyn Exchange,
    ) -> Result<Self, BuildError> {
        let (start, mut notes) = (writer.offset(), Vec::new());
        while let Some(note) = writer.replay()? {
            notes.extend(note.as_chunks().0.iter().copied().map(u64::from_le_bytes));
        }
        let mut archive = Archive {
            writer,
            start,
            tiers: Vec::new(),
            bounds: Vec::new(),
            open_bounds: Vec::new(),
            parts: 0,
            memory: budget.hold(0)?,
        };
        let mut notes = exchange.share(notes)?.into_iter();
        while let (Some(tier), Some(part)) = (Tier::from_words(&mut notes), notes.next()) {
            let bounds = notes.by_ref().take(tier.shards() as usize + 1).collect();
            archive.record(tier, part as usize, bounds)?;
        }
        Ok(archive)
    }

    /// The bytes written.
    pub fn len(&self) -> u64 {
        self.writer.offset()
    }

    /// In ascending order.
    pub fn tiers(&self) -> &[Tier] {
        &self.tiers
    }

    fn place(&self, number: u64) -> Result<usize, usize> {
        self.tiers.binary_search_by_key(&number, |tier| tier.number)
    }

    pub fn tier(&self, number: u64) -> Option<&Tier> {
        self.place(number).ok().map(|place| &self.tiers[place])
    }

    pub fn is_solved(&self, tier: &Tier) -> bool {
        let has_values = |place: usize| !self.bounds[place][BlobKind::Values as usize].is_empty();
        self.place(tier.number).is_ok_and(has_values)
    }

    /// Writes the next blobs of a part. Each process brings those of its own shards.
    pub fn append(&mut self, blobs: Vec<Blob>, rounds: &Rounds) -> Result<(), BuildError> {
        let parcel = |(shard, words): Blob| Parcel {
            shard: 0,
            label: [shard.into(), 0],
            words,
        };
        let mut arrived =
            (rounds.site.exchange).deliver(blobs.into_iter().map(parcel).collect())?;
        arrived.sort_by_key(|parcel| parcel.label);
        if !rounds.site.force {
            let words = arrived.iter().map(|parcel| parcel.words.len() as u64);
            self.writer.check_disk(8 * words.sum::<u64>())?;
        }
        for parcel in arrived {
            self.open_bounds.push(self.len());
            self.writer.append(bytemuck::cast_slice(&parcel.words))?;
        }
        Ok(())
    }

    /// Ends a part whose blobs have all been appended.
    pub fn commit(
        &mut self,
        tier: Tier,
        part: BlobKind,
        rounds: &mut Rounds,
    ) -> Result<(), BuildError> {
        let mut bounds = std::mem::take(&mut self.open_bounds);
        bounds.resize(tier.shards() as usize + 1, self.len());
        let note = [&tier.to_words()[..], &[part as u64], &bounds].concat();
        self.writer.flush()?;
        (self.writer).checkpoint(&Vec::from_iter(note.into_iter().flat_map(u64::to_le_bytes)))?;
        self.record(tier, part as usize, bounds)?;
        rounds.archived_parts = self.parts;
        Ok(())
    }

    fn record(&mut self, tier: Tier, part: usize, bounds: Vec<u64>) -> Result<(), BuildError> {
        let place = self.place(tier.number).unwrap_or(self.tiers.len());
        if place == self.tiers.len() {
            self.memory.grow(tier.bytes())?;
            self.tiers.push(Tier::default());
            self.bounds.push(Default::default());
        }
        (self.tiers[place], self.bounds[place][part]) = (tier, bounds);
        self.parts += 1;
        Ok(())
    }

    /// Reads back some of this process's shards of a tier, in the order given: their keys, and
    /// their values if the tier is solved.
    pub fn read(
        &mut self,
        tier: &Tier,
        shards: &[u32],
        rounds: &Rounds,
    ) -> Result<Vec<StoredShard>, BuildError> {
        let (exchange, bits) = (rounds.site.exchange, tier.shard_bits());
        let place = self.place(tier.number).or(Err(BuildError::WorkChanged))?;
        let wanted = exchange.share(shards.iter().map(|&shard| shard.into()).collect())?;
        let mut parcels = Vec::new();
        for shard in wanted.into_iter().filter(|_| exchange.rank().holds(0)) {
            for (bounds, part) in self.bounds[place].iter().zip(0..) {
                if let Some(&[start, end, ..]) = bounds.get(shard as usize..) {
                    let mut words = vec![0; (end - start) as usize / 8];
                    (self.writer).read_at(start, bytemuck::cast_slice_mut(&mut words))?;
                    parcels.push(Parcel {
                        shard: shard as u32,
                        label: [part, 0],
                        words,
                    });
                }
            }
        }
        let mut stored = Vec::from_iter(shards.iter().map(|&number| StoredShard {
            shard: Shard { number, bits },
            blobs: Default::default(),
        }));
        for parcel in exchange.deliver(parcels)? {
            let nth = shards.iter().position(|&shard| shard == parcel.shard);
            stored[nth.ok_or(BuildError::WorkChanged)?].blobs[parcel.label[0] as usize] =
                parcel.words;
        }
        Ok(stored)
    }

    /// Ends the table with the section that says where everything is.
    pub fn finish(self, scoring: Scoring) -> Result<&'a mut Writer<'w>, BuildError> {
        self.writer.end_section(shards::SHARDS);
        let mut write = |words: &[u64]| {
            (words.iter()).try_for_each(|word| self.writer.append(&word.to_le_bytes()))
        };
        let total = |nth: usize| self.tiers.iter().map(|tier| tier.tally[nth]).sum();
        let count = self.tiers.len() as u64;
        write(&[scoring as u64, total(0), total(1), total(2), count])?;
        let mut first_entry = HEAD_LEN + count * TIER_LEN;
        for tier in &self.tiers {
            write(&[tier.number, tier.shard_bits().into(), first_entry])?;
            first_entry += u64::from(tier.shards()) * ENTRY_LEN;
        }
        for (tier, parts) in self.tiers.iter().zip(&self.bounds) {
            for shard in 0..tier.shards() as usize {
                for bounds in parts {
                    write(&match bounds.get(shard..) {
                        Some(&[start, end, ..]) => [start - self.start, end - self.start],
                        _ => [0, 0],
                    })?;
                }
            }
        }
        self.writer.end_section(shards::TIERS);
        Ok(self.writer)
    }
}
