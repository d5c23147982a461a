//! Reading contest files and matrices as people save, type and paste them.
//!
//! An ordinary file gives the clean file's result. An ambiguous or broken one gives an
//! [`InputError`] with the line, what was expected and what was found.
//!
//! ```
//! use retrotab::Game;
//! use retrotab_build::input::{self, Header};
//!
//! let contest = input::staircase("2 3\nA:\n2 7 3\n9 1 2\nB:\n3 7 2\n2 3 1\n".as_bytes())?;
//!
//! let first = input::matrix(",0,1,2\n0,2,7,3\n1,9,1,2\n".as_bytes(), Header::Detect)?;
//! let second = input::matrix("3.0 7.0 2.0\n2.0 3.0 1.0\n".as_bytes(), Header::Detect)?;
//! assert!(input::staircase_of(&first, &second)?.parameters().eq(contest.parameters()));
//! # Ok::<(), input::InputError>(())
//! ```

mod boards;
mod error;
mod header;
mod index;
mod lines;
mod matrix;
mod number;
mod sheet;
mod staircase;
pub mod strict;
mod text;

pub use boards::boards;
pub use error::{Doubt, InputError};
pub use header::Header;
pub use matrix::{Labels, Matrix, matrix, staircase_of};
pub use staircase::staircase;
#[doc(hidden)]
pub use text::{decoded, normalized};
