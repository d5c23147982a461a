//! The WebAssembly half of the JavaScript package. `lib/` checks the arguments' types, calls this
//! crate, and declares the public API.

mod by_key;
mod error;
mod input;
mod records;
mod solve;
mod table;
