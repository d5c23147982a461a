//! Writing `fast` and `small`: each stored block is packed in a bit width of its own.

use retrotab::Game;
use retrotab::internal::block::{Entry, Stored};

use crate::BuildError;
use crate::output::Writer;

/// A task's blocks, packed but not yet placed in the file.
pub struct Packed {
    bytes: Vec<u8>,
    /// Each stored block's place in the directory, and its entry with an offset into `bytes`.
    entries: Vec<(u64, Entry)>,
}

impl Packed {
    /// `blocks` gives the number and length of each block in `values`. Inlined, so that it uses
    /// the caller's vector instructions.
    #[inline(always)]
    pub fn new<T: Copy + Ord + Into<i64>>(
        blocks: impl Iterator<Item = (u64, usize)>,
        mut values: &[T],
        stored: Stored,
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
}

/// Appends packed blocks, and keeps their directory. Each level ends at a checkpoint, whose note
/// is the level's entries.
pub struct PackedWriter<'p, 'w> {
    writer: &'p mut Writer<'w>,
    stored: Stored,
    directory: Vec<[u8; Entry::LEN as usize]>,
    note: Vec<u8>,
    queue: Vec<Queued>,
}

enum Queued {
    Blocks(Packed),
    LevelEnd,
}

impl<'p, 'w> PackedWriter<'p, 'w> {
    pub fn new(
        writer: &'p mut Writer<'w>,
        stored: Stored,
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

    pub fn stored(&self) -> Stored {
        self.stored
    }

    pub fn queue(&mut self, packed: Packed) {
        self.queue.push(Queued::Blocks(packed));
    }

    pub fn queue_level_end(&mut self) {
        self.queue.push(Queued::LevelEnd);
    }

    /// Writes what is queued.
    pub fn flush(&mut self) -> Result<(), BuildError> {
        std::mem::take(&mut self.queue)
            .into_iter()
            .try_for_each(|queued| match queued {
                Queued::Blocks(packed) => self.append(&packed),
                Queued::LevelEnd => self.writer.checkpoint(&std::mem::take(&mut self.note)),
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

    pub fn finish(mut self, game: &impl Game) -> Result<(), BuildError> {
        self.flush()?;
        let directory = self.directory.as_flattened();
        self.writer
            .finish_blocks(game.positions(), game.blocks(), directory)
    }

    /// Takes over the next level from an earlier build, if that build finished it. `blocks` gives
    /// the number and length of each of its blocks.
    pub fn replay_level(
        &mut self,
        blocks: impl Iterator<Item = (u64, usize)>,
    ) -> Result<bool, BuildError> {
        let Some(note) = self.writer.replay()? else {
            return Ok(false);
        };
        let numbers = blocks
            .filter(|&(_, len)| len > 0)
            .filter_map(|(block, _)| self.stored.entry_of(block));
        for (number, &entry) in numbers.zip(note.as_chunks().0) {
            self.directory[number as usize] = entry;
        }
        Ok(true)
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
            let Some(number) = self.stored.entry_of(block) else {
                continue;
            };
            let entry = Entry::decode(&self.directory[number as usize]);
            let packed_len = entry.packed_len(len as u64) as usize;
            bytes.resize(packed_len + 8, 0);
            self.writer
                .read_at(entry.offset, &mut bytes[..packed_len])?;
            for (value, slot) in block_values.iter_mut().zip(0..) {
                let word = &bytes[(entry.word_offset(slot) - entry.offset) as usize..];
                *value = narrow(entry.unpack(slot, word.first_chunk().expect("8 bytes are spare")));
            }
        }
        Ok(())
    }
}
