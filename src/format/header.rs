//! The fixed-size header: the one place that uses bincode.

use core::fmt;
use core::ops::Range;

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};

use super::block::{Entry, StoredBlocks};
use super::chunk::{Chunks, checksum};
use super::section;
use crate::bytes::array_at;
use crate::{Encoding, Error, Part};

/// The high first byte and the line ends expose a copy made in text mode.
const MAGIC: [u8; 8] = *b"\x89RTAB\r\n\x1a";
/// The format version whose directory lists packed blocks.
pub const BLOCKS_VERSION: u32 = 1;
/// The format version whose directory lists named sections. It is the latest.
pub const SECTIONS_VERSION: u32 = 2;
/// The length of the header, its checksum included.
pub const LEN: usize = 104;
const CHECKSUM_AT: usize = LEN - 8;

fn fixed_little_endian() -> impl Config {
    config::standard()
        .with_little_endian()
        .with_fixed_int_encoding()
}

/// The name of a game, as a table records it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameName([u8; 32]);

impl GameName {
    /// Accepts 1 to 32 printable ASCII characters.
    #[doc(hidden)]
    pub fn new(name: &str) -> Option<GameName> {
        let mut padded = [0; 32];
        padded
            .get_mut(..name.len())?
            .copy_from_slice(name.as_bytes());
        let padded = GameName(padded);
        (!name.is_empty() && padded.as_bytes().len() == name.len()).then_some(padded)
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        core::str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    /// Stops at anything unprintable, so that a file cannot put control codes in a message.
    pub(crate) fn as_bytes(&self) -> &[u8] {
        let printable = self.0.iter().take_while(|byte| matches!(byte, b' '..=b'~'));
        &self.0[..printable.count()]
    }
}

#[cfg(feature = "alloc")]
impl TryFrom<&str> for GameName {
    type Error = Error;

    fn try_from(name: &str) -> Result<GameName, Error> {
        GameName::new(name).ok_or_else(|| Error::BadName(name.into()))
    }
}

impl fmt::Display for GameName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for GameName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// What a file says of itself, after the magic.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub encoding: u32,
    pub game: GameName,
    pub positions: u64,
    /// The blocks of the game's index, or the sections.
    pub entries: u64,
    pub parameters: u64,
    pub parameters_checksum: u64,
    pub directory_offset: u64,
    pub file_len: u64,
}

/// Where the parts of a file lie. Every offset is within the file.
#[derive(Clone, Debug)]
pub(crate) struct Regions {
    pub encoding: Encoding,
    /// The packed blocks, unless the file has named sections.
    pub stored: Option<StoredBlocks>,
    pub parameters: Range<usize>,
    pub chunks: Chunks,
}

impl Header {
    /// The first bytes of a file.
    pub fn encode(&self) -> [u8; LEN] {
        let mut bytes = [0; LEN];
        let (fields, sum) = bytes.split_at_mut(CHECKSUM_AT);
        bincode::serde::encode_into_slice((MAGIC, self), fields, fixed_little_endian())
            .expect("the fields have a fixed size");
        sum.copy_from_slice(&checksum(fields).to_le_bytes());
        bytes
    }

    /// Reads and checks the header and the parameters of a whole file.
    pub(crate) fn decode(file: &[u8]) -> Result<(Header, Regions), Error> {
        let damaged = || Error::damaged(Part::Header, 0..LEN as u64);
        let (fields, sum) = signed_header(file)?.split_at(CHECKSUM_AT);
        if checksum(fields).to_le_bytes() != sum {
            return Err(damaged());
        }
        let ((_, header), _): (([u8; 8], Header), _) =
            bincode::serde::borrow_decode_from_slice(fields, fixed_little_endian())
                .map_err(|_| damaged())?;
        let (expected, found) = (header.file_len, file.len() as u64);
        if found < expected {
            return Err(Error::Truncated { expected, found });
        }
        if found > expected {
            return Err(Error::Extended { expected, found });
        }
        let encoding = *Encoding::ALL
            .get(header.encoding as usize)
            .ok_or(Error::Unsupported)?;
        let stored = match header.version {
            // `tiny` takes the layout of `small` where that is the smaller.
            BLOCKS_VERSION => Some(encoding.packed_blocks().unwrap_or(StoredBlocks::Even)),
            SECTIONS_VERSION if header.entries <= section::MOST => None,
            _ => return Err(damaged()),
        };
        let regions = header.regions(encoding, stored).ok_or_else(damaged)?;
        if checksum(&file[regions.parameters.clone()]) != header.parameters_checksum {
            return Err(regions.damaged_parameters());
        }
        Ok((header, regions))
    }

    /// `None` unless the parts follow each other and fill the file exactly.
    fn regions(&self, encoding: Encoding, stored: Option<StoredBlocks>) -> Option<Regions> {
        let values = self.parameters.checked_mul(8)?.checked_add(LEN as u64)?;
        let directory_len = match stored {
            Some(stored) => stored.entries(self.entries).checked_mul(Entry::LEN)?,
            None => self.entries * section::ENTRY_LEN,
        };
        let checksums = self.directory_offset.checked_add(directory_len)?;
        let chunks = Chunks {
            start: values,
            end: checksums,
        };
        let in_order = values <= self.directory_offset && self.directory_offset < checksums;
        (in_order && chunks.file_len()? == self.file_len).then_some(Regions {
            encoding,
            stored,
            parameters: LEN..values as usize,
            chunks,
        })
    }
}

impl Regions {
    pub fn damaged_parameters(&self) -> Error {
        Error::damaged(Part::Parameters, LEN as u64..self.parameters.end as u64)
    }
}

/// The header's bytes. Magic and version come first, as a later version may change all the rest.
fn signed_header(file: &[u8]) -> Result<&[u8; LEN], Error> {
    if file.is_empty() {
        return Err(Error::Empty);
    }
    if file.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(Error::NotATable);
    }
    match array_at(file, MAGIC.len() as u64).map(|&bytes| u32::from_le_bytes(bytes)) {
        Some(found) if found > SECTIONS_VERSION => Err(Error::NewerVersion { found }),
        _ => file.first_chunk().ok_or(Error::Truncated {
            expected: LEN as u64,
            found: file.len() as u64,
        }),
    }
}

/// The bytes of a game's parameters.
pub fn encode_parameters(parameters: impl Iterator<Item = i64>) -> impl Iterator<Item = u8> {
    parameters.flat_map(i64::to_le_bytes)
}

/// The parameters in `bytes`.
pub(crate) fn decode_parameters(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| i64::from_le_bytes(word))
}
