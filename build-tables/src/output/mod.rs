//! Getting the bytes of a table safely into a file. Nothing here knows a game or an encoding.

#[cfg(all(feature = "files", unix))]
mod access;
mod checksums;
mod code;
#[cfg(feature = "files")]
mod file_sink;
mod journal;
mod overflow;
#[cfg(feature = "files")]
mod paths;
#[cfg(feature = "files")]
mod replace;
mod sink;
mod spill;
#[cfg(feature = "files")]
mod sync;
#[cfg(feature = "files")]
mod work_file;
mod writer;

pub use code::{Code, program_hash};
#[cfg(feature = "files")]
pub use file_sink::FileSink;
pub use journal::Journal;
pub use overflow::Overflow;
#[cfg(feature = "files")]
pub use paths::Paths;
pub use sink::{Nowhere, Sink};
pub use spill::Spill;
pub use writer::Writer;

/// The first bytes of every work file. A build overwrites or deletes no other file beside its output.
pub const WORK_SIGNATURE: [u8; 8] = *b"\x89RTABWRK";
