//! A table file, whatever its game.

use crate::bytes::{Access, Bytes};
use crate::format::header::{Header, Regions, decode_parameters};
#[cfg(feature = "mmap")]
use crate::watch::{Shield, Stamp, Watch};
use crate::{Encoding, Error, Game, Part};

/// The system is told to read ahead when more bytes than this are checked.
const LONG_RANGE: u64 = 1 << 16;
/// A file up to this long is read in a fraction of a millisecond, and then needs no watching.
#[cfg(feature = "mmap")]
const SMALL_FILE: u64 = 1 << 20;

#[cfg(feature = "mmap")]
type ShieldedWatch = (Watch, Shield);
#[cfg(not(feature = "mmap"))]
type ShieldedWatch = core::convert::Infallible;

/// An opened table file whose header and parameters have passed their checksums.
///
/// It can describe and verify itself. To probe it, give it a game with
/// [`Table::new`](crate::Table::new) or [`AnyTable::new`](crate::AnyTable::new).
#[derive(Debug)]
pub struct TableFile<'a> {
    /// This comes before `bytes`, so that the shield is dropped before the map.
    #[cfg_attr(not(feature = "mmap"), allow(dead_code))]
    watch: Option<ShieldedWatch>,
    pub(crate) bytes: Bytes<'a>,
    pub(crate) header: Header,
    pub(crate) regions: Regions,
    #[cfg(feature = "partial")]
    pub(crate) arrivals: Option<crate::partial::Arrivals>,
}

impl<'a> TableFile<'a> {
    /// Opens borrowed bytes at any alignment, in a time that does not grow with the table.
    ///
    /// # Errors
    ///
    /// The error says why the bytes are no whole table: of another kind, of a later release,
    /// truncated, extended or damaged.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::decode(Bytes::Borrowed(bytes), None)
    }

    /// Opens bytes and keeps them.
    ///
    /// # Errors
    ///
    /// As for [`TableFile::from_bytes`].
    #[cfg(feature = "alloc")]
    pub fn from_vec(bytes: alloc::vec::Vec<u8>) -> Result<Self, Error> {
        Self::decode(Bytes::Owned(bytes), None)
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

    /// Opens a file that others may change, in a time that does not grow with the table.
    ///
    /// A file of up to 1 MiB is read, and may then change in any way. A larger one is mapped and
    /// watched. If it is changed in place, as `cp` changes it, its probes may give any answer, so
    /// make them within [`TableFile::while_unchanged`], which then gives an error instead.
    ///
    /// On Unix the first large file installs a handler for SIGBUS, which lets the process outlive a
    /// file that is cut short. It passes every other SIGBUS to the handler that it replaced.
    ///
    /// # Errors
    ///
    /// [`Error::Changed`] if the file changes meanwhile, and otherwise as for [`TableFile::map`].
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        use std::io::Read;
        let (file, metadata) = open_regular_file(path.as_ref())?;
        let stamp = Stamp::of(&metadata);
        if metadata.len() <= SMALL_FILE {
            let mut bytes = alloc::vec::Vec::with_capacity(metadata.len() as usize);
            (&file).take(metadata.len()).read_to_end(&mut bytes)?;
            return match Stamp::of(&file.metadata()?) == stamp {
                true => Self::from_vec(bytes),
                false => Err(Error::Changed),
            };
        }
        // SAFETY: the reader stays within bounds whatever the bytes are, and the shield stands in
        // for any page that is cut off.
        let map = unsafe { map_file(&file, metadata.len()) }?;
        let watch = Watch::start(file, stamp)?;
        let shielded = (watch.clone(), watch.shield(&map));
        let opened = Self::decode(Bytes::Mapped(map), Some(shielded));
        watch.check().and(opened)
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
        let (file, metadata) = open_regular_file(path.as_ref())?;
        // SAFETY: the caller promises that the file stays as it is.
        Self::decode(
            Bytes::Mapped(unsafe { map_file(&file, metadata.len()) }?),
            None,
        )
    }

    fn decode(bytes: Bytes<'a>, watch: Option<ShieldedWatch>) -> Result<Self, Error> {
        Self::with_header(bytes, watch)?.with_directory()
    }

    /// Arguments are dropped last to first, so after an error too the shield goes before the map.
    pub(crate) fn with_header(
        bytes: Bytes<'a>,
        watch: Option<ShieldedWatch>,
    ) -> Result<Self, Error> {
        bytes.advise(Access::Random);
        let (header, regions) = Header::decode(&bytes)?;
        Ok(TableFile {
            watch,
            bytes,
            header,
            regions,
            #[cfg(feature = "partial")]
            arrivals: None,
        })
    }

    /// Checks the short directory of sections, which every probe trusts.
    pub(crate) fn with_directory(self) -> Result<Self, Error> {
        if self.regions.stored.is_none() {
            self.verify_range(self.header.directory_offset..self.regions.chunks.end)?;
        }
        Ok(self)
    }

    /// Checks that everything read so far came from the table that was opened. This costs one
    /// system call on a large file from `open`, and nothing on any other.
    ///
    /// # Errors
    ///
    /// [`Error::Changed`] from the moment that the file is changed in place. Deleting the file or
    /// renaming another over it is no change.
    #[inline]
    pub fn check_unchanged(&self) -> Result<(), Error> {
        #[cfg(feature = "mmap")]
        if let Some((watch, _)) = &self.watch {
            return watch.check();
        }
        Ok(())
    }

    /// Runs `probes` between two calls of [`TableFile::check_unchanged`].
    ///
    /// # Errors
    ///
    /// [`Error::Changed`], in place of whatever `probes` made of the changed bytes.
    #[inline]
    pub fn while_unchanged<T>(&self, probes: impl FnOnce() -> T) -> Result<T, Error> {
        self.check_unchanged()?;
        let answer = probes();
        self.check_unchanged().map(|()| answer)
    }

    /// What `check_unchanged` asks, for a host that gives this file away to a table.
    #[doc(hidden)]
    #[cfg(feature = "mmap")]
    pub fn watch(&self) -> Option<Watch> {
        self.watch.as_ref().map(|(watch, _)| watch.clone())
    }

    /// The same bytes, for as long as this file is open. Only this one is watched for changes.
    #[cfg(feature = "std")]
    pub(crate) fn borrowed(&self) -> TableFile<'_> {
        TableFile {
            watch: None,
            bytes: Bytes::Borrowed(&self.bytes),
            header: self.header,
            regions: self.regions.clone(),
            #[cfg(feature = "partial")]
            arrivals: self.arrivals.clone(),
        }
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
    /// [`Error::Damaged`] or [`Error::Changed`].
    pub fn verify(&self) -> Result<(), Error> {
        self.verify_range(0..self.header.file_len)
    }

    /// Checks the chunks that overlap a range of bytes, so that the work can be shared or watched.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] or [`Error::Changed`].
    pub fn verify_range(&self, bytes: core::ops::Range<u64>) -> Result<(), Error> {
        use crate::format::chunk::LEN;
        #[cfg(feature = "partial")]
        if let Some(arrivals) = &self.arrivals {
            return arrivals.expect(bytes);
        }
        let all = self.regions.chunks.numbers();
        let mut overlapped =
            (bytes.start / LEN).max(all.start)..bytes.end.div_ceil(LEN).min(all.end);
        let advise = |access| {
            if bytes.end.saturating_sub(bytes.start) > LONG_RANGE {
                self.bytes.advise(access);
            }
        };
        advise(Access::Sequential);
        let verified =
            self.while_unchanged(|| overlapped.try_for_each(|number| self.verify_chunk(number)));
        advise(Access::Random);
        verified?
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

    #[cfg(feature = "std")]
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

/// Resolves the path only once, so that all that follows is about one file.
#[cfg(feature = "mmap")]
fn open_regular_file(
    path: &std::path::Path,
) -> std::io::Result<(std::fs::File, std::fs::Metadata)> {
    let mut options = std::fs::File::options();
    // Opening a named pipe would otherwise wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    let irregular = || std::io::Error::other("not a regular file, so not a table");
    // Windows will not open a folder, and only says that access is denied.
    let explain = |error| if path.is_dir() { irregular() } else { error };
    let file = options.read(true).open(path).map_err(explain)?;
    match file.metadata()? {
        metadata if metadata.is_file() => Ok((file, metadata)),
        _ => Err(irregular()),
    }
}

/// # Safety
///
/// As for [`memmap2::Mmap::map`].
#[cfg(feature = "mmap")]
#[allow(unsafe_code)]
unsafe fn map_file(file: &std::fs::File, len: u64) -> std::io::Result<memmap2::Mmap> {
    // SAFETY: the caller makes the same promise.
    unsafe { memmap2::Mmap::map(file) }.map_err(|error| {
        std::io::Error::other(alloc::format!(
            "cannot map its {len} bytes into memory: {error}"
        ))
    })
}
