//! Bytes that are borrowed, owned or mapped, so that one table type serves all three.

use core::fmt;
use core::ops::{Deref, Range};

#[derive(Clone)]
pub(crate) enum Bytes<'a> {
    Borrowed(&'a [u8]),
    #[cfg(feature = "alloc")]
    Owned(alloc::vec::Vec<u8>),
    #[cfg(feature = "mmap")]
    Mapped(alloc::sync::Arc<memmap2::Mmap>),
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
    bytes.get(usize::try_from(offset).ok()?..)?.first_chunk()
}
