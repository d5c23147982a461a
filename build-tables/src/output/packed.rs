//! A task's blocks, packed but not yet placed in the file.

use retrotab::Encoding;
use retrotab::internal::block::Entry;

pub struct Packed {
    pub(super) bytes: Vec<u8>,
    /// Each stored block's place in the directory, and its entry with an offset into `bytes`.
    pub(super) entries: Vec<(u64, Entry)>,
}

impl Packed {
    /// `blocks` gives the number and length of each block in `values`. Inlined, so that it uses
    /// the caller's vector instructions.
    #[inline(always)]
    pub fn new<T: Copy + Ord + Into<i64>>(
        blocks: impl Iterator<Item = (u64, usize)>,
        mut values: &[T],
        encoding: Encoding,
    ) -> Packed {
        let (mut entries, mut stored, mut offset) = (Vec::new(), Vec::new(), 0);
        for (block, len) in blocks {
            let block_values;
            (block_values, values) = values.split_at(len);
            let (Some(number), Some(&first)) = (encoding.entry_of(block), block_values.first())
            else {
                continue;
            };
            let (mut least, mut most) = (first, first);
            for &value in block_values {
                (least, most) = (least.min(value), most.max(value));
            }
            let entry = Entry::spanning(least.into(), most.into());
            entries.push((number, Entry { offset, ..entry }));
            stored.push(block_values);
            offset += entry.packed_len(len as u64);
        }
        let mut bytes = vec![0; offset as usize + 8];
        for ((_, entry), values) in entries.iter().zip(stored) {
            entry.pack(values, &mut bytes[entry.offset as usize..]);
        }
        bytes.truncate(offset as usize);
        Packed { bytes, entries }
    }
}
