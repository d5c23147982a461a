//! Checksums over the values and the directory, one for each 4 KiB page of the file.

use core::ops::Range;

use twox_hash::XxHash3_64;

use crate::bytes::array_at;

/// Chunks end at multiples of this, so checking a probe touches no page but the probe's own.
pub const LEN: u64 = 4096;

/// The one hash function of the format.
pub fn checksum(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

/// The stored checksum of a chunk. Adding its number catches a chunk that is in the wrong place.
pub fn chunk_checksum(number: u64, bytes: &[u8]) -> u64 {
    checksum(bytes).wrapping_add(number)
}

/// The checksummed bytes of a file. Their checksums follow them and end the file.
#[derive(Clone, Copy, Debug)]
pub struct Chunks {
    pub start: u64,
    pub end: u64,
}

impl Chunks {
    /// The numbers of the chunks. Chunk `n` is the covered part of the file's page `n`.
    pub fn numbers(self) -> Range<u64> {
        self.start / LEN..self.end.div_ceil(LEN)
    }

    /// The bytes of one chunk.
    pub fn span(self, number: u64) -> Range<u64> {
        (number * LEN).max(self.start)..((number + 1) * LEN).min(self.end)
    }

    /// The length of the whole file, or `None` if it overflows.
    pub fn file_len(self) -> Option<u64> {
        let numbers = self.numbers();
        self.end.checked_add((numbers.end - numbers.start) * 8)
    }

    /// Whether a chunk of `file` matches its checksum.
    pub(crate) fn is_intact(self, file: &[u8], number: u64) -> bool {
        let stored = array_at(file, self.end + (number - self.numbers().start) * 8);
        let span = self.span(number);
        let bytes = &file[span.start as usize..span.end as usize];
        stored == Some(&chunk_checksum(number, bytes).to_le_bytes())
    }
}
