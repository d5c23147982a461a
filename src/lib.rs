//! Constant-time lookups in the tables of solved games.
//!
//! A table holds the value of every position of a game. The `retrotab-build` crate makes tables;
//! this crate reads them, from a mapped file or from borrowed bytes with no `std` and no allocator.
//!
//! ```
//! use retrotab::{Cell, tictactoe::Table};
//!
//! let table = Table::from_bytes(include_bytes!("../tables/tictactoe.rtab"))?;
//! let board = ".OO/X.O/OXO:x".parse()?;
//! assert_eq!(table.value(board)?, 2);
//!
//! let best = table.best_move(board)?.expect("two cells are empty");
//! assert_eq!(best.action, Cell { row: 0, column: 0 });
//! # Ok::<(), retrotab::Error>(())
//! ```
//!
//! Start at [`tictactoe`] or [`staircase`], at [`AnyTable`] for a file of unknown game, or at
//! [`rules`] to solve a game of your own; [`Game`] is for one that has a perfect index. [`Table`] has
//! the probes that all of them share, and an [`Opponent`] plays from any of them.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `mmap` (default) | [`TableFile::open`] and `map`: tables in memory-mapped files. Implies `std`. |
//! | `std` | `read`: tables read from a file and verified. Implies `alloc` and `informal`. |
//! | `informal` | Boards written as lists and drawings, besides the notation. |
//! | `alloc` | Tables that own their bytes, and checked probes that remember what they checked. |
//! | `modules` | Runs the [rules that a table carries](module), with an interpreter. Implies `std`. |
//! | `jit` | Compiles those rules to machine code instead. Implies `modules`. |
//! | `embed-difference`, `embed-classic` | The 3×3 table of that rule, compiled in. |
//! | `embed-classic-4x4` | The `tiny` table of four in a row on 4×4, compiled in. |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "std")]
pub mod any;
mod bit_patterns;
mod bits;
#[cfg(feature = "std")]
pub mod built_in;
mod bytes;
#[cfg(feature = "alloc")]
mod diagram;
mod error;
mod file;
mod format;
mod game;
mod grid;
pub mod kit;
#[cfg(feature = "std")]
pub mod module;
#[cfg(feature = "alloc")]
mod notation;
mod opponent;
#[cfg(feature = "partial")]
mod partial;
mod position_error;
mod prefetch;
mod random;
pub mod rules;
pub mod staircase;
mod table;
pub mod tictactoe;
#[cfg(feature = "mmap")]
mod watch;
mod worth;

#[cfg(feature = "std")]
pub use any::AnyTable;
#[cfg(feature = "alloc")]
pub use diagram::{Diagram, Look, Point};
pub use error::{Error, Part};
pub use file::TableFile;
pub use format::{Encoding, header::GameName};
pub use game::{Game, Index, MAX_VALUE, Side, Step};
pub use grid::{Cell, GridGame};
#[cfg(feature = "alloc")]
pub use notation::Notation;
pub use opponent::{Opponent, Skill};
pub use position_error::{GameError, PositionError};
pub use table::{Move, Table};
pub use worth::Worth;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

/// The byte layout and the index schemes, for `retrotab-build` of the same version alone.
#[doc(hidden)]
pub mod internal {
    pub use crate::bit_patterns::BitPatterns;
    pub use crate::bits::{low_ones, places, subsets};
    pub use crate::format::{block, chunk, header, retrieval, section, shards};
    pub use crate::prefetch::prefetch;
    pub use crate::random::Random;
    #[cfg(feature = "alloc")]
    pub use crate::rules::turn::{Link, MOST_LINKS, Turn, TurnError};
    pub use crate::staircase::layout as staircase;
    pub use crate::staircase::tiny as tiny_staircase;
    pub use crate::table::playable::Playable;
    pub use crate::table::recompute::Recomputed;
    pub use crate::table::source::{Source, Span};
    pub use crate::tictactoe::layout as tictactoe;
    pub use crate::tictactoe::tiny as boards;
    #[cfg(feature = "mmap")]
    pub use crate::watch::Watch;
}
