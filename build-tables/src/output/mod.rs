//! Getting the bytes of a table safely into a file. Nothing here knows a game or an encoding.

#[cfg(all(feature = "files", unix))]
mod access;
mod checksums;
#[cfg(feature = "files")]
mod file_sink;
mod journal;
#[cfg(feature = "files")]
mod paths;
mod sink;
#[cfg(feature = "files")]
mod work_file;
mod writer;

#[cfg(feature = "files")]
pub use file_sink::FileSink;
pub use journal::Journal;
#[cfg(feature = "files")]
pub use paths::Paths;
pub use sink::{Nowhere, Sink};
#[cfg(feature = "files")]
pub use work_file::open_work_file;
pub use writer::Writer;
