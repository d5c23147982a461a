//! Solves games by retrograde analysis into tables for the [`retrotab`] crate.
//!
//! ```
//! use retrotab::staircase::{Staircase, Table};
//! use retrotab_build::Builder;
//!
//! let game = Staircase::new(2, 3, &[2, 7, 3, 9, 1, 2], &[3, 7, 2, 2, 3, 1])?;
//! let table = Table::from_vec(Builder::new().to_vec(&game)?)?;
//! assert_eq!(table.value(table.start())?, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `command` (default) | The `retrotab` command. Implies `files` and `input`. |
//! | `files` | Building straight to a file, resuming, and refusing a build that will not fit. |
//! | `modules` (default) | `build rules` and `--rules`, and tables that carry a WebAssembly module. |
//! | `jit` | Compiles modules to machine code instead of interpreting them. |
//! | `input` | Reading contest files and matrices as people save them. |
//!
//! A build script takes `default-features = false`, and compiles nothing of the command.

pub mod analysis;
mod audit;
mod buffer;
mod builder;
#[cfg(feature = "command")]
pub mod command;
mod contest;
mod context;
mod cost;
mod error;
mod graph;
mod indexed;
mod machine;
mod output;
mod progress;
mod prove;
mod retrieval;
mod same_rules;
mod simd;
mod workers;

pub use audit::audit_keys;
#[cfg(feature = "files")]
pub use builder::Report;
pub use builder::{Buildable, Builder};
#[cfg(feature = "input")]
pub use contest::input;
pub use contest::search;
pub use cost::{ByteCount, Cost};
pub use error::{BuildError, Fault};
#[doc(hidden)]
pub use graph::{Alone, Conclusion, Exchange, Parcel, Rank};
pub use indexed::Solvable;
#[doc(hidden)]
pub use machine::available_memory;
pub use progress::Progress;
pub use prove::{VerifyError, verify_deep, verify_sample};
pub use retrotab;
