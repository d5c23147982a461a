//! Shortcuts for the built-in games, which a file describes in full.

use super::Table;
use crate::{Error, TableFile};

impl<'a, G> Table<'a, G>
where
    Self: TryFrom<TableFile<'a>, Error = Error>,
{
    /// Opens borrowed bytes at any alignment, in a time that does not grow with the table.
    ///
    /// # Errors
    ///
    /// Those of [`TableFile::from_bytes`], and [`Error::WrongGame`] for a table of another game.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        TableFile::from_bytes(bytes)?.try_into()
    }

    /// Opens bytes and keeps them.
    ///
    /// # Errors
    ///
    /// As for [`Table::from_bytes`].
    #[cfg(feature = "alloc")]
    pub fn from_vec(bytes: alloc::vec::Vec<u8>) -> Result<Self, Error> {
        TableFile::from_vec(bytes)?.try_into()
    }

    /// Reads a whole file into memory and verifies it.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], and those of [`Table::from_bytes`] and [`Table::verify`].
    #[cfg(feature = "std")]
    pub fn read(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        TableFile::read(path)?.try_into()
    }

    /// Maps a file into memory, in a time that does not grow with the table.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], and those of [`Table::from_bytes`].
    ///
    /// # Safety
    ///
    /// Nothing may change the file in place while it is mapped: reading a page that was cut off
    /// raises SIGBUS. Deleting it, or renaming another file over it as `retrotab build` does, is safe.
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        // SAFETY: the caller makes the same promise.
        unsafe { TableFile::map(path) }?.try_into()
    }
}
