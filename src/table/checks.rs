//! Testing the checksum of what a probe reads.

#[cfg(feature = "alloc")]
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::format::chunk;
use crate::{Error, TableFile};

/// Views of one table share what they have checked.
#[cfg(feature = "std")]
type Bits = alloc::sync::Arc<[AtomicU32]>;
#[cfg(all(feature = "alloc", not(feature = "std")))]
type Bits = alloc::boxed::Box<[AtomicU32]>;

#[derive(Debug)]
#[cfg_attr(feature = "std", derive(Clone))]
pub(super) struct Checks {
    /// A bit for each chunk that has passed.
    #[cfg(feature = "alloc")]
    passed: Bits,
}

impl Checks {
    /// Tests the chunks under `len` bytes at `offset`, which lie within the file.
    #[inline(always)]
    pub fn cover(&self, file: &TableFile<'_>, offset: u64, len: u64) -> Result<(), Error> {
        if self.have_covered(offset, len) {
            return Ok(());
        }
        self.test(file, offset / chunk::LEN, (offset + len - 1) / chunk::LEN)
    }

    /// Whether those bytes lie in one chunk that has already passed.
    #[inline(always)]
    pub fn have_covered(&self, offset: u64, len: u64) -> bool {
        offset % chunk::LEN + len <= chunk::LEN && self.has_passed(offset / chunk::LEN)
    }

    #[cold]
    fn test(&self, file: &TableFile<'_>, first: u64, last: u64) -> Result<(), Error> {
        for number in first..=last {
            if !self.has_passed(number) {
                file.verify_range(number * chunk::LEN..(number + 1) * chunk::LEN)?;
                self.record_pass(number);
            }
        }
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl Checks {
    pub fn new(file: &TableFile<'_>) -> Checks {
        let words = file.header.file_len.div_ceil(32 * chunk::LEN);
        Checks {
            passed: (0..words).map(|_| AtomicU32::new(0)).collect(),
        }
    }

    #[inline(always)]
    fn has_passed(&self, number: u64) -> bool {
        let word = usize::try_from(number / 32)
            .ok()
            .and_then(|at| self.passed.get(at));
        word.is_some_and(|word| word.load(Relaxed) >> (number % 32) & 1 == 1)
    }

    /// Not `fetch_or`, which small processors lack. A bit lost in a race costs one more test.
    fn record_pass(&self, number: u64) {
        let word = &self.passed[(number / 32) as usize];
        word.store(word.load(Relaxed) | 1 << (number % 32), Relaxed);
    }
}

#[cfg(not(feature = "alloc"))]
impl Checks {
    pub fn new(_: &TableFile<'_>) -> Checks {
        Checks {}
    }

    fn has_passed(&self, _: u64) -> bool {
        false
    }

    fn record_pass(&self, _: u64) {}
}
