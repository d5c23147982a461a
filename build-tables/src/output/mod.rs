//! Getting the bytes of a table safely into a file. Nothing here knows a game or an encoding.

mod checksums;
#[cfg(feature = "files")]
mod file_sink;
mod journal;
#[cfg(feature = "files")]
mod paths;
mod sink;
mod writer;

#[cfg(feature = "files")]
pub use file_sink::FileSink;
pub use journal::Journal;
#[cfg(feature = "files")]
pub use paths::Paths;
pub use sink::Sink;
pub use writer::Writer;
