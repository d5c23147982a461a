//! The directory of format version 2: the name and the end of each section, in the file's order.

use core::ops::Range;

/// Printable ASCII, filled up with spaces.
pub type Name = [u8; 8];

/// The bytes that an entry takes.
pub const ENTRY_LEN: u64 = 16;
/// The most sections in a file, so that opening and probing take a bounded time.
pub const MOST: u64 = 64;

/// The entry of a section that ends at this file offset.
pub fn entry(name: Name, end: u64) -> [[u8; 8]; 2] {
    [name, end.to_le_bytes()]
}

/// The file offsets of a section, where the first section begins at `start`.
#[inline]
pub(crate) fn find(directory: &[u8], mut start: u64, name: Name) -> Option<Range<u64>> {
    for &[found, end] in directory.as_chunks().0.as_chunks().0 {
        let end = u64::from_le_bytes(end);
        if found == name {
            return Some(start..end);
        }
        start = end;
    }
    None
}
