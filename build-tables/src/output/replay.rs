//! The journal, and reading a stopped build back.
//!
//! Each finished level adds a record: its directory entries, then a digest of those entries, the
//! level's bytes and the digest before. The first digest depends on the game and the encoding.
//! So a level is kept only if it is whole, undamaged and of this very build, and nothing has to be
//! synced for that to hold.

use retrotab::internal::block::Entry;
use retrotab::internal::chunk::checksum;
use retrotab::internal::header::Header;

use super::Writer;
use super::checksums::Checksums;
use crate::BuildError;

/// Small enough to hash from the cache.
const READ_LEN: usize = 1 << 18;

pub struct Journal {
    /// The entries of the unfinished level.
    pub entries: Vec<u8>,
    digest: u64,
    /// The number of chunk checksums that the digest covers.
    sealed_chunks: usize,
    len: u64,
}

impl Journal {
    pub fn of(header: &Header) -> Journal {
        // Another release may order the blocks differently.
        let release = env!("CARGO_PKG_VERSION").as_bytes();
        Journal {
            entries: Vec::new(),
            digest: checksum(&[&header.encode(), release].concat()),
            sealed_chunks: 0,
            len: 0,
        }
    }

    fn next_digest(&self, checksums: &Checksums) -> u64 {
        let chunks = checksums.finished[self.sealed_chunks..].as_flattened();
        checksum(
            &[
                &self.digest.to_le_bytes(),
                &self.entries[..],
                chunks,
                &checksums.open,
            ]
            .concat(),
        )
    }

    /// Ends the level, and returns its record.
    pub fn seal(&mut self, checksums: &Checksums) -> Vec<u8> {
        self.digest = self.next_digest(checksums);
        self.sealed_chunks = checksums.finished.len();
        let mut record = std::mem::take(&mut self.entries);
        record.extend(self.digest.to_le_bytes());
        self.len += record.len() as u64;
        record
    }
}

impl Writer<'_> {
    /// Takes over the next level from an earlier build, if that build finished it. `blocks` gives
    /// the number and length of each of its blocks.
    pub fn replay_level(&mut self, blocks: impl Iterator<Item = (u64, usize)>) -> bool {
        let stored = |(block, len)| Some((self.encoding.entry_of(block)?, len as u64));
        let stored: Vec<_> = blocks
            .filter(|&(_, len)| len > 0)
            .filter_map(stored)
            .collect();
        let (mut entries, mut digest) = (vec![[0; Entry::LEN as usize]; stored.len()], [0; 8]);
        if !self.sink.replay(entries.as_flattened_mut()) || !self.sink.replay(&mut digest) {
            return false;
        }
        let packed_len = |(entry, &(_, len))| Entry::decode(entry).packed_len(len);
        let level_len = entries.iter().zip(&stored).map(packed_len).sum();
        let (offset, open) = (self.checksums.offset, self.checksums.open.clone());
        self.journal.entries = entries.concat();
        if self.reread(level_len).is_err()
            || self.journal.next_digest(&self.checksums).to_le_bytes() != digest
        {
            self.checksums.finished.truncate(self.journal.sealed_chunks);
            (self.checksums.offset, self.checksums.open) = (offset, open);
            self.journal.entries.clear();
            return false;
        }
        self.journal.seal(&self.checksums);
        self.resumed_bytes += level_len;
        for (entry, (number, _)) in entries.into_iter().zip(stored) {
            self.directory[number as usize] = entry;
        }
        true
    }

    fn reread(&mut self, len: u64) -> Result<(), BuildError> {
        let end = self.checksums.offset + len;
        let mut buffer = vec![0; READ_LEN];
        while self.checksums.offset < end {
            let piece = &mut buffer[..(end - self.checksums.offset).min(READ_LEN as u64) as usize];
            self.sink.read_at(self.checksums.offset, piece)?;
            self.checksums.absorb(piece);
        }
        Ok(())
    }

    /// Drops whatever follows the replayed levels, and starts the file if there were none.
    pub fn end_replay(&mut self) -> Result<(), BuildError> {
        if self.journal.len == 0 {
            self.sink.truncate(0, 0)?;
            return self.sink.append(&self.front);
        }
        self.sink
            .truncate(self.checksums.offset, self.journal.len)?;
        self.sink.write_front(&self.front)
    }

    /// Unpacks the stored blocks of a replayed level to their places in `values`.
    pub fn read_level<T>(
        &mut self,
        blocks: impl Iterator<Item = (u64, usize)>,
        mut values: &mut [T],
        narrow: impl Fn(i64) -> T,
    ) -> Result<(), BuildError> {
        let mut bytes = Vec::new();
        for (block, len) in blocks {
            let block_values = values.split_off_mut(..len).expect("the widest level fits");
            let Some(number) = self.encoding.entry_of(block) else {
                continue;
            };
            let entry = Entry::decode(&self.directory[number as usize]);
            let packed_len = entry.packed_len(len as u64) as usize;
            bytes.resize(packed_len + 8, 0);
            self.sink.read_at(entry.offset, &mut bytes[..packed_len])?;
            for (value, slot) in block_values.iter_mut().zip(0..) {
                let word = &bytes[(entry.word_offset(slot) - entry.offset) as usize..];
                *value = narrow(entry.unpack(slot, word.first_chunk().expect("8 bytes are spare")));
            }
        }
        Ok(())
    }
}
