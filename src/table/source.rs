//! Reading a table's named sections, within bounds and, in a checked table, under their checksums.

use core::ops::Range;

use super::checks::Checks;
use crate::bytes::array_at;
use crate::format::section::{self, Name};
use crate::prefetch::prefetch;
use crate::{Encoding, Error, Part, TableFile};

/// A file, and the checks that its reads must pass.
#[derive(Clone, Copy, Debug)]
pub struct Source<'t> {
    pub(super) file: &'t TableFile<'t>,
    pub(super) checks: Option<&'t Checks>,
}

impl<'t> Source<'t> {
    pub(crate) fn unchecked(file: &'t TableFile<'t>) -> Source<'t> {
        Source { file, checks: None }
    }

    #[inline]
    pub(crate) fn encoding(self) -> Encoding {
        self.file.encoding()
    }

    /// The section of this name. A table without it is of a kind that this release lacks.
    #[inline]
    pub fn section(self, name: Name) -> Result<Span<'t>, Error> {
        self.optional_section(name)?.ok_or(Error::Unsupported)
    }

    /// The section of this name, if the table has one.
    #[inline]
    pub fn optional_section(self, name: Name) -> Result<Option<Span<'t>>, Error> {
        let (file, chunks) = (self.file, self.file.regions.chunks);
        if file.regions.stored.is_some() {
            return Ok(None);
        }
        let directory = &file.bytes[file.header.directory_offset as usize..chunks.end as usize];
        let found = section::find(directory, chunks.start, name);
        let values = Span {
            source: self,
            start: 0,
            end: file.header.directory_offset,
        };
        found.map(|found| values.part(found)).transpose()
    }
}

/// A section or a part of one. It lies within the file, and nothing of it is read until asked for.
#[derive(Clone, Copy, Debug)]
pub struct Span<'t> {
    source: Source<'t>,
    start: u64,
    end: u64,
}

impl<'t> Span<'t> {
    /// The file offset of its first byte.
    #[inline]
    pub fn start(self) -> u64 {
        self.start
    }

    /// Starts to load what lies at an offset from its start, or would if it were long enough.
    #[inline(always)]
    pub fn prefetch(self, offset: u64) {
        prefetch(&self.source.file.bytes, self.start.wrapping_add(offset));
    }

    /// The part at these offsets from its start.
    #[inline]
    pub fn part(self, range: Range<u64>) -> Result<Span<'t>, Error> {
        if range.start > range.end || range.end > self.end - self.start {
            return Err(self.damaged());
        }
        Ok(Span {
            start: self.start + range.start,
            end: self.start + range.end,
            ..self
        })
    }

    /// All its bytes.
    #[inline]
    pub fn bytes(self) -> Result<&'t [u8], Error> {
        let Source { file, checks } = self.source;
        if let (Some(checks), true) = (checks, self.start < self.end) {
            checks.cover(file, self.start, self.end - self.start)?;
        }
        Ok(&file.bytes[self.start as usize..self.end as usize])
    }

    /// All its bytes, under their checksums even if the table is not checked.
    pub(crate) fn verified(self) -> Result<&'t [u8], Error> {
        self.source.file.verify_range(self.start..self.end)?;
        self.bytes()
    }

    /// The `N` bytes at an offset from its start.
    #[inline]
    pub fn array<const N: usize>(self, offset: u64) -> Result<&'t [u8; N], Error> {
        let Source { file, checks } = self.source;
        let whole = &file.bytes[self.start as usize..self.end as usize];
        let bytes = array_at(whole, offset).ok_or_else(|| self.damaged())?;
        if let Some(checks) = checks {
            checks.cover(file, self.start + offset, N as u64)?;
        }
        Ok(bytes)
    }

    /// The error for bytes that no writer gives.
    #[cold]
    pub fn damaged(self) -> Error {
        Error::damaged(Part::Values, self.start..self.end)
    }
}
