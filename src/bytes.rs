//! Bytes that are borrowed, owned or mapped, so that one table type serves all three.

use core::fmt;
use core::ops::{Deref, Range};

pub(crate) enum Bytes<'a> {
    Borrowed(&'a [u8]),
    #[cfg(feature = "alloc")]
    Owned(alloc::vec::Vec<u8>),
    /// The map is not behind an `Arc`, which would cost every probe two more reads.
    #[cfg(feature = "mmap")]
    Mapped(memmap2::Mmap),
}

impl<'a> Bytes<'a> {
    /// A short part that can outlive `self`: borrowed where `self` is, and otherwise copied.
    pub(crate) fn detach(&self, range: Range<usize>) -> Bytes<'a> {
        match self {
            Bytes::Borrowed(bytes) => Bytes::Borrowed(&bytes[range]),
            #[cfg(feature = "alloc")]
            other => Bytes::Owned(other[range].to_vec()),
        }
    }
}

/// How a mapped file is about to be read, which tells the system how much to read ahead.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// A page here and there: reading ahead would multiply a cold probe's wait.
    Random,
    Sequential,
}

impl Bytes<'_> {
    #[cfg(all(feature = "mmap", unix))]
    pub(crate) fn advise(&self, access: Access) {
        if let Bytes::Mapped(map) = self {
            // Advice that is refused costs only time.
            let _ = map.advise(match access {
                Access::Random => memmap2::Advice::Random,
                // Linux reads ahead either way, but takes twice as long under `Sequential`.
                Access::Sequential => memmap2::Advice::Normal,
            });
        }
    }

    #[cfg(not(all(feature = "mmap", unix)))]
    pub(crate) fn advise(&self, _: Access) {}
}

impl Clone for Bytes<'_> {
    fn clone(&self) -> Self {
        self.detach(0..self.len())
    }
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Borrowed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Bytes::Owned(bytes) => bytes,
            #[cfg(feature = "mmap")]
            Bytes::Mapped(map) => map,
        }
    }
}

impl fmt::Debug for Bytes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.len())
    }
}

/// The `N` bytes at `offset`, if they are all there.
#[inline]
pub(crate) fn array_at<const N: usize>(bytes: &[u8], offset: u64) -> Option<&[u8; N]> {
    // One comparison that depends on the offset, where `get` and `first_chunk` would make two.
    let (offset, last) = (usize::try_from(offset).ok()?, bytes.len().checked_sub(N)?);
    if offset > last {
        return None;
    }
    bytes[offset..offset + N].try_into().ok()
}
