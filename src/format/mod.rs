//! The byte layout of a table, as docs/format.md specifies it:
//!
//! ```text
//! header | parameters | packed blocks | directory | chunk checksums
//! ```

#[doc(hidden)]
pub mod block;
#[doc(hidden)]
pub mod chunk;
pub mod header;

use core::fmt;
use core::str::FromStr;

use crate::GameError;

/// How a table trades size for probing time. Both encodings give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Every value is stored, and a probe reads one.
    #[default]
    Fast = 0,
    /// Every other ply is stored, and a probe of the rest reads one value for each move.
    Small = 1,
}

impl Encoding {
    /// The number of a block's directory entry, or `None` if the block is not stored.
    #[doc(hidden)]
    #[inline]
    pub fn entry_of(self, block: u64) -> Option<u64> {
        let shift = self as u64;
        (block & shift == 0).then_some(block >> shift)
    }

    /// The number of directory entries in a table of so many blocks.
    #[doc(hidden)]
    pub fn entries(self, blocks: u64) -> u64 {
        match self {
            Encoding::Fast => blocks,
            Encoding::Small => blocks.div_ceil(2),
        }
    }

    /// Every encoding.
    pub const ALL: &[Encoding] = &[Encoding::Fast, Encoding::Small];

    /// The name that the command takes, and that the encoding prints as.
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Fast => "fast",
            Encoding::Small => "small",
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Encoding {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let named = |encoding: &Encoding| encoding.name().eq_ignore_ascii_case(text);
        Self::ALL
            .iter()
            .copied()
            .find(named)
            .ok_or(GameError::UnknownEncoding)
    }
}
