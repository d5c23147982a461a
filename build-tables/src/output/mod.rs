//! From solved values to the bytes of a table. Nothing here knows the rules of a game.

mod checksums;
#[cfg(feature = "files")]
mod file_sink;
mod packed;
#[cfg(feature = "files")]
mod paths;
mod replay;
mod sink;
mod writer;

#[cfg(feature = "files")]
pub use file_sink::FileSink;
pub use packed::Packed;
#[cfg(feature = "files")]
pub use paths::Paths;
pub use sink::Sink;
pub use writer::Writer;
