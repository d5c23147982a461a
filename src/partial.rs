//! A file of which only some parts have come, as a page fetches a table piece by piece.
//!
//! A checked table tests each chunk before it first trusts it. Here that test asks the host whether
//! the chunk has come. If it has not, the probe fails, and the host fetches what it was asked about
//! and probes again. So the reader needs no `async`, and a probe has no further branch.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::bytes::Bytes;
use crate::format::header;
use crate::{Error, Table, TableFile};

/// Tells whether a range of bytes has come. The host has checked whatever has.
#[derive(Clone)]
pub(crate) struct Arrivals(Arc<dyn Fn(Range<u64>) -> bool + Send + Sync>);

impl Arrivals {
    pub fn expect(&self, range: Range<u64>) -> Result<(), Error> {
        let Range { start, end } = range;
        (self.0)(range)
            .then_some(())
            .ok_or(Error::Missing { start, end })
    }
}

impl fmt::Debug for Arrivals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Arrivals")
    }
}

impl TableFile<'_> {
    /// Opens bytes that have zeros in place of the parts that `has_come` denies. Its table must be
    /// [checked](Table::checked). An answer is sound only if `has_come` denied nothing meanwhile,
    /// since a line of play or an opponent may pass over a failed probe.
    ///
    /// # Errors
    ///
    /// [`Error::Missing`], and otherwise as for [`TableFile::from_bytes`].
    #[doc(hidden)]
    pub fn from_partial(
        bytes: Vec<u8>,
        has_come: impl Fn(Range<u64>) -> bool + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let arrivals = Arrivals(Arc::new(has_come));
        arrivals.expect(0..header::LEN as u64)?;
        let opened = TableFile::with_header(Bytes::Owned(bytes), None);
        // The parameters may run on past the part that holds the header.
        if let Err(Error::Damaged { start, end, .. }) = opened {
            arrivals.expect(start..end)?;
        }
        let mut file = opened?;
        file.arrivals = Some(arrivals);
        file.with_directory()
    }
}

impl<G> Table<'_, G> {
    /// Stores a part that has come since [`TableFile::from_partial`].
    ///
    /// # Panics
    ///
    /// If the part does not lie within the file.
    #[doc(hidden)]
    pub fn fill(&mut self, offset: usize, part: &[u8]) {
        if let Bytes::Owned(bytes) = &mut self.file.bytes {
            bytes[offset..][..part.len()].copy_from_slice(part);
        }
    }
}
