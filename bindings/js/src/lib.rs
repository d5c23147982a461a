//! The WebAssembly half of the JavaScript package. `lib/` checks the arguments' types, calls this
//! crate, and declares the public API.

mod by_key;
mod bytes;
mod error;
#[cfg(feature = "solver")]
mod input;
mod records;
#[cfg(feature = "solver")]
mod solve;
mod table;
