//! The byte layout of a table, as docs/format.md specifies it:
//!
//! ```text
//! header | parameters | values | directory | chunk checksums
//! ```
//!
//! In version 1 the values are packed blocks, and in version 2 named sections.

#[doc(hidden)]
pub mod block;
#[doc(hidden)]
pub mod chunk;
pub mod header;
#[doc(hidden)]
pub mod retrieval;
#[doc(hidden)]
pub mod section;
#[doc(hidden)]
pub mod shards;

use core::fmt;
use core::str::FromStr;

use crate::GameError;
use block::StoredBlocks;

/// The two odd multipliers of the format's hashes. The first is 2^64 over the golden ratio.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
const MIXER: u64 = 0xD6E8_FEB8_6659_FD93;

/// How a table trades size for probing time. All encodings give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Every value is stored, and a probe reads one.
    #[default]
    Fast = 0,
    /// Every other ply is stored, and a probe of the rest reads one value for each move.
    Small = 1,
    /// The smallest table. Of a staircase it holds best moves and few values. Of boards it holds
    /// what the rules cannot tell, and only those that a real game reaches.
    Tiny = 2,
}

impl Encoding {
    /// The blocks of a game's index that it stores, if it codes values as packed blocks.
    #[doc(hidden)]
    pub fn packed_blocks(self) -> Option<StoredBlocks> {
        match self {
            Encoding::Fast => Some(StoredBlocks::All),
            Encoding::Small => Some(StoredBlocks::Even),
            Encoding::Tiny => None,
        }
    }

    /// Every encoding that this release knows. A later one may know more.
    pub const ALL: &[Encoding] = &[Encoding::Fast, Encoding::Small, Encoding::Tiny];

    /// The name that the command takes, and that the encoding prints as.
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Fast => "fast",
            Encoding::Small => "small",
            Encoding::Tiny => "tiny",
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
