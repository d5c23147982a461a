//! Writes the `fast` and `small` encodings, in which each stored block has a bit width of its own.

use retrotab::Game;
use retrotab::internal::block::{Entry, StoredBlocks};

use crate::BuildError;
use crate::output::Writer;

/// A task's blocks, packed but not yet placed in the file.
#[derive(Default)]
pub struct Packed {
    pub bytes: Vec<u8>,
    /// Each stored block's place in the directory, and its entry with an offset into `bytes`.
    entries: Vec<(u64, Entry)>,
}

impl Packed {
    /// Packs the stored blocks. `blocks` gives the number and the length of each block in `values`.
    /// This is inlined so that it uses the caller's instruction set.
    #[inline(always)]
    pub fn new<T: Copy + Ord + Into<i64>>(
        blocks: impl Iterator<Item = (u64, usize)>,
        mut values: &[T],
        stored: StoredBlocks,
    ) -> Packed {
        let (mut entries, mut kept, mut offset) = (Vec::new(), Vec::new(), 0);
        for (block, len) in blocks {
            let block_values;
            (block_values, values) = values.split_at(len);
            let (Some(number), Some(&first)) = (stored.entry_of(block), block_values.first())
            else {
                continue;
            };
            let (mut least, mut most) = (first, first);
            for &value in block_values {
                (least, most) = (least.min(value), most.max(value));
            }
            let entry = Entry::spanning(least.into(), most.into());
            entries.push((number, Entry { offset, ..entry }));
            kept.push(block_values);
            offset += entry.packed_len(len as u64);
        }
        let mut bytes = vec![0; offset as usize + 8];
        for ((_, entry), values) in entries.iter().zip(kept) {
            entry.pack(values, &mut bytes[entry.offset as usize..]);
        }
        bytes.truncate(offset as usize);
        Packed { bytes, entries }
    }

    /// Packs one more block. `number` is its place in the directory.
    pub fn push(&mut self, number: u64, values: &[i64]) {
        let (least, most) = (values.iter().min(), values.iter().max());
        let entry = Entry::spanning(*least.unwrap_or(&0), *most.unwrap_or(&0));
        let start = self.bytes.len();
        let end = start + entry.packed_len(values.len() as u64) as usize;
        self.bytes.resize(end + 8, 0);
        entry.pack(values, &mut self.bytes[start..]);
        self.bytes.truncate(end);
        let offset = start as u64;
        self.entries.push((number, Entry { offset, ..entry }));
    }
}

/// Appends packed blocks to the file, and keeps their directory. Each level ends at a checkpoint.
/// Its note holds the level's directory entries and then a *remark*, which is any state that the
/// encoding needs in order to resume.
pub struct PackedWriter<'p, 'w> {
    writer: &'p mut Writer<'w>,
    stored: StoredBlocks,
    directory: Vec<[u8; Entry::LEN as usize]>,
    note: Vec<u8>,
    queue: Vec<Queued>,
}

enum Queued {
    Blocks(Packed),
    LevelEnd { remark: Vec<u8> },
}

impl<'p, 'w> PackedWriter<'p, 'w> {
    pub fn new(
        writer: &'p mut Writer<'w>,
        stored: StoredBlocks,
        blocks: u64,
    ) -> Result<Self, BuildError> {
        let entries = stored.entries(blocks);
        let directory = usize::try_from(entries).ok();
        let directory = directory.and_then(|len| bytemuck::allocation::try_zeroed_vec(len).ok());
        Ok(PackedWriter {
            writer,
            stored,
            directory: directory.ok_or(BuildError::AllocationFailed {
                needed: entries.saturating_mul(Entry::LEN),
            })?,
            note: Vec::new(),
            queue: Vec::new(),
        })
    }

    pub fn stored(&self) -> StoredBlocks {
        self.stored
    }

    pub fn queue(&mut self, packed: Packed) {
        self.queue.push(Queued::Blocks(packed));
    }

    pub fn queue_level_end(&mut self, remark: &[u8]) {
        let remark = remark.to_vec();
        self.queue.push(Queued::LevelEnd { remark });
    }

    /// Writes what is queued.
    pub fn flush(&mut self) -> Result<(), BuildError> {
        std::mem::take(&mut self.queue)
            .into_iter()
            .try_for_each(|queued| match queued {
                Queued::Blocks(packed) => self.append(&packed),
                Queued::LevelEnd { remark } => {
                    self.note.extend(remark);
                    self.writer.checkpoint(&std::mem::take(&mut self.note))
                }
            })
    }

    fn append(&mut self, packed: &Packed) -> Result<(), BuildError> {
        for &(number, entry) in &packed.entries {
            let offset = self.writer.offset() + entry.offset;
            let entry = Entry { offset, ..entry }.encode();
            self.directory[number as usize] = entry;
            self.note.extend(entry);
        }
        self.writer.append(&packed.bytes)
    }

    /// Writes what is queued, and returns the directory.
    pub fn into_directory(mut self) -> Result<Vec<u8>, BuildError> {
        self.flush()?;
        Ok(self.directory.into_flattened())
    }

    pub fn finish(mut self, game: &impl Game) -> Result<(), BuildError> {
        self.flush()?;
        let directory = self.directory.as_flattened();
        self.writer
            .finish_blocks(game.positions(), game.blocks(), directory)
    }

    /// Takes over the next level from an earlier build, if that build finished it, and returns its
    /// remark. `numbers` gives the place in the directory of each of its entries.
    pub fn replay_level(
        &mut self,
        numbers: impl Iterator<Item = u64>,
    ) -> Result<Option<Vec<u8>>, BuildError> {
        let Some(note) = self.writer.replay()? else {
            return Ok(None);
        };
        let mut rest = &note[..];
        for (number, &entry) in numbers.zip(note.as_chunks().0) {
            self.directory[number as usize] = entry;
            rest = &rest[entry.len()..];
        }
        Ok(Some(rest.to_vec()))
    }

    /// Reads back `len` values of a block that an earlier build wrote. `number` is its place in the
    /// directory.
    pub fn read_block(&mut self, number: u64, len: usize) -> Result<Vec<i64>, BuildError> {
        let entry = Entry::decode(&self.directory[number as usize]);
        let packed_len = entry.packed_len(len as u64) as usize;
        let mut bytes = vec![0; packed_len + 8];
        self.writer
            .read_at(entry.offset, &mut bytes[..packed_len])?;
        let mut values = vec![0; len];
        entry.unpack_all(&bytes, &mut values);
        Ok(values)
    }
}
