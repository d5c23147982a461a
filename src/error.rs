//! Why a table could not be opened, probed or verified.

use core::fmt;

use crate::format::header::SECTIONS_VERSION;
use crate::{GameName, PositionError};

/// A failure to open, probe or verify a table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[cfg(feature = "std")]
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the file is empty, not a table")]
    Empty,
    #[error("not a retrotab table: it does not start with the table signature")]
    NotATable,
    #[error(
        "the table has format version {found} and this release reads up to {SECTIONS_VERSION}: upgrade retrotab"
    )]
    NewerVersion { found: u32 },
    #[error("the table uses an encoding, rule or index that this release lacks: upgrade retrotab")]
    Unsupported,
    #[error(
        "the table is truncated: expected {expected} bytes, found {found}; copy or build it again"
    )]
    Truncated { expected: u64, found: u64 },
    #[error(
        "the table has extra bytes at its end: expected {expected} bytes, found {found}; copy or build it again"
    )]
    Extended { expected: u64, found: u64 },
    #[error("the table is damaged in its {part}, bytes {start} to {end}; copy or build it again")]
    Damaged { part: Part, start: u64, end: u64 },
    #[cfg(feature = "partial")]
    #[error("bytes {start} to {end} of the table have not been fetched")]
    Missing { start: u64, end: u64 },
    #[error(
        "the file changed while it was in use; open it again, and replace a table by renaming another over it, as `mv` does"
    )]
    Changed,
    #[error("expected a table of {expected}, found a table of {found}")]
    WrongGame {
        expected: &'static str,
        found: GameName,
    },
    #[error("the table is of {game}, but of another size or with other parameters")]
    WrongParameters { game: &'static str },
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("expected a table of a built-in game, found a table of {game}")]
    NotBuiltIn { game: GameName },
    #[error(
        "the table of {game} does not carry its rules, so it can be probed only with that game's own rules"
    )]
    NoRules { game: GameName },
    #[error(
        "the table of {game} carries its rules as a module, but this program was compiled without the feature `modules`"
    )]
    NoEngine { game: GameName },
    #[error(
        "expected a game that was solved from its rules, found a table of {game}, which has no keys"
    )]
    NotByKey { game: GameName },
    #[error("the table is of other rules: expected another name than {game}, or other parameters")]
    OtherRules { game: GameName },
    #[error(
        "the rules of {game} have changed since this table was built: their scoring, moves, keys or results differ; build it again"
    )]
    ChangedRules { game: GameName },
    #[error(
        "a `tiny` table has no keys, so it answers only positions that are reached by playing from the start; for any other, use `fast`"
    )]
    NoKeys,
    #[cfg(not(feature = "alloc"))]
    #[error("working out a transient position needs the `alloc` feature")]
    Transient,
    #[cfg(feature = "alloc")]
    #[error("a game's name is 1 to 32 printable ASCII characters, found {0:?}")]
    BadName(alloc::string::String),
    /// A text is no position or move of the game, for this reason.
    #[cfg(feature = "alloc")]
    #[error("{0}")]
    Text(alloc::string::String),
    /// A game cannot be [recorded](crate::any::record), for this reason.
    #[cfg(feature = "alloc")]
    #[error("cannot record the game: {0}")]
    Unrecordable(alloc::string::String),
    /// The rules themselves failed: a script raised an exception, or a module trapped.
    #[cfg(feature = "alloc")]
    #[error("{0}")]
    Rules(alloc::boxed::Box<dyn core::error::Error + Send + Sync>),
}

/// A region of a table file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The description of the file.
    Header,
    /// The game's size, rule and matrices.
    Parameters,
    /// The packed values, or the checksum that covers them.
    Values,
    /// The directory of blocks, or the checksum that covers it.
    Directory,
    /// The one chunk that holds both the last values and the start of the directory.
    ValuesOrDirectory,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Part::Header => "header",
            Part::Parameters => "game parameters",
            Part::Values => "values (or their checksum)",
            Part::Directory => "directory (or its checksum)",
            Part::ValuesOrDirectory => "values or directory (or their checksum)",
        })
    }
}

impl Error {
    #[cold]
    pub(crate) fn damaged(part: Part, bytes: core::ops::Range<u64>) -> Error {
        Error::Damaged {
            part,
            start: bytes.start,
            end: bytes.end,
        }
    }
}
