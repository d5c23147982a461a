//! A table file, whatever its game.

use crate::bytes::{Access, Bytes};
use crate::format::header::{Header, Regions, decode_parameters};
use crate::{Encoding, Error, Game, Part};

/// A check of more bytes than this is worth reading ahead for.
const LONG_RANGE: u64 = 1 << 16;

/// An opened table file whose header and parameters have passed their checksums.
///
/// It can describe and verify itself. To probe it, give it a game with
/// [`Table::new`](crate::Table::new) or [`AnyTable::new`](crate::AnyTable::new).
#[derive(Debug)]
pub struct TableFile<'a> {
    pub(crate) bytes: Bytes<'a>,
    pub(crate) header: Header,
    pub(crate) regions: Regions,
}

impl<'a> TableFile<'a> {
    /// Opens borrowed bytes at any alignment, in a time that does not grow with the table.
    ///
    /// # Errors
    ///
    /// The error says why the bytes are no whole table: of another kind, of a later release,
    /// truncated, extended or damaged.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::open(Bytes::Borrowed(bytes))
    }

    /// Opens bytes and keeps them.
    ///
    /// # Errors
    ///
    /// As for [`TableFile::from_bytes`].
    #[cfg(feature = "alloc")]
    pub fn from_vec(bytes: alloc::vec::Vec<u8>) -> Result<Self, Error> {
        Self::open(Bytes::Owned(bytes))
    }

    /// Reads a whole file into memory and [verifies](Self::verify) it. The file may then change.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if it cannot be read, and otherwise as for [`TableFile::from_bytes`].
    #[cfg(feature = "std")]
    pub fn read(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let file = Self::from_vec(std::fs::read(path)?)?;
        file.verify()?;
        Ok(file)
    }

    /// Maps a file into memory, in a time that does not grow with the table.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if it cannot be opened or mapped, and otherwise as for [`TableFile::from_bytes`].
    ///
    /// # Safety
    ///
    /// Nothing may change the file in place while it is mapped: reading a page that was cut off
    /// raises SIGBUS. Deleting it, or renaming another file over it as `retrotab build` does, is safe.
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        // Opening a named pipe would wait for ever, and mapping a folder says "no such device".
        let metadata = std::fs::metadata(&path)?;
        if !metadata.is_file() {
            return Err(std::io::Error::other("not a regular file, so not a table").into());
        }
        let file = std::fs::File::open(path)?;
        // SAFETY: the caller promises that the file stays as it is.
        let map = unsafe { memmap2::Mmap::map(&file) }.map_err(|error| {
            let len = metadata.len();
            std::io::Error::other(alloc::format!(
                "cannot map its {len} bytes into memory: {error}"
            ))
        })?;
        let bytes = Bytes::Mapped(map);
        bytes.advise(Access::Random);
        Self::open(bytes)
    }

    fn open(bytes: Bytes<'a>) -> Result<Self, Error> {
        let (header, regions) = Header::decode(&bytes)?;
        let file = TableFile {
            bytes,
            header,
            regions,
        };
        if file.regions.stored.is_none() {
            // Every probe trusts the short directory of sections.
            file.verify_range(header.directory_offset..file.regions.chunks.end)?;
        }
        Ok(file)
    }

    /// The [name](Game::NAME) of the game that made the table.
    pub fn game_name(&self) -> &str {
        self.header.game.as_str()
    }

    /// The [parameters](Game::parameters) of that game.
    pub fn parameters(&self) -> impl Iterator<Item = i64> {
        decode_parameters(&self.bytes[self.regions.parameters.clone()])
    }

    /// The number of positions that the index covers or, for a game given by its rules, of keys that
    /// play reaches.
    pub fn positions(&self) -> u64 {
        self.header.positions
    }

    /// How the values are stored.
    pub fn encoding(&self) -> Encoding {
        self.regions.encoding
    }

    /// The version of the file's format.
    pub fn format_version(&self) -> u32 {
        self.header.version
    }

    /// The whole file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Checks every byte against its checksum, and names the first damaged part.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`].
    pub fn verify(&self) -> Result<(), Error> {
        self.verify_range(0..self.header.file_len)
    }

    /// Checks the chunks that overlap a range of bytes, so that the work can be shared or watched.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`].
    pub fn verify_range(&self, bytes: core::ops::Range<u64>) -> Result<(), Error> {
        use crate::format::chunk::LEN;
        let all = self.regions.chunks.numbers();
        let mut overlapped =
            (bytes.start / LEN).max(all.start)..bytes.end.div_ceil(LEN).min(all.end);
        let advise = |access| {
            if bytes.end.saturating_sub(bytes.start) > LONG_RANGE {
                self.bytes.advise(access);
            }
        };
        advise(Access::Sequential);
        let verified = overlapped.try_for_each(|number| self.verify_chunk(number));
        advise(Access::Random);
        verified
    }

    /// Says that probes are about to go through the whole file, so that the system reads ahead.
    #[doc(hidden)]
    pub fn expect_a_sweep(&self) {
        self.bytes.advise(Access::Sequential);
    }

    pub(crate) fn verify_chunk(&self, number: u64) -> Result<(), Error> {
        let chunks = self.regions.chunks;
        if chunks.is_intact(&self.bytes, number) {
            return Ok(());
        }
        let span = chunks.span(number);
        let part = match self.header.directory_offset {
            directory if span.end <= directory => Part::Values,
            directory if span.start >= directory => Part::Directory,
            _ => Part::ValuesOrDirectory,
        };
        Err(Error::damaged(part, span))
    }

    pub(crate) fn is_of<G: Game>(&self) -> bool {
        self.header.game.as_bytes() == G::NAME.as_bytes()
    }

    pub(crate) fn expect_game<G: Game>(&self) -> Result<(), Error> {
        let expected = G::NAME;
        match self.header.game {
            found if found.as_bytes() == expected.as_bytes() => Ok(()),
            found => Err(Error::WrongGame { expected, found }),
        }
    }

    /// The first `N` parameters, which a built-in game uses for sizes and tags.
    pub(crate) fn leading_parameters<const N: usize>(&self) -> Result<[usize; N], Error> {
        let mut parameters = self.parameters();
        let mut leading = [0; N];
        for slot in &mut leading {
            let parameter = parameters.next().and_then(|number| number.try_into().ok());
            *slot = parameter.ok_or_else(|| self.regions.damaged_parameters())?;
        }
        Ok(leading)
    }
}
