//! The staircase game on two score matrices (Luogu P4363).
//!
//! A cell can be taken once every cell above it and to its left is taken. The first player scores
//! matrix A on their cells and the second scores matrix B on theirs. A position's value is what
//! the first player has yet to score minus what the second has yet to score.
//!
//! ```
//! use retrotab::staircase::Table;
//!
//! let table = Table::from_bytes(include_bytes!("../../tables/staircase-sample.rtab"))?;
//! assert_eq!(table.value(table.start())?, 2);
//!
//! let profile = table.profile(&[3, 1])?;
//! for step in table.best_line(profile) {
//!     let step = step?;
//!     println!("{:?} scores {}", step.action, step.score);
//! }
//! # Ok::<(), retrotab::Error>(())
//! ```

mod game;
#[doc(hidden)]
pub mod layout;
mod profile;
mod subsets;
#[doc(hidden)]
pub mod tiny;

pub use game::Staircase;
pub use profile::Profile;

use crate::{Error, PositionError, TableFile};

/// The most that rows and columns may add up to.
pub const MAX_SPAN: usize = 64;
/// The largest magnitude of a score.
pub const MAX_SCORE: i64 = 1_000_000_000_000;

/// A solved staircase.
pub type Table<'a> = crate::Table<'a, Staircase<'a>>;

impl Table<'_> {
    /// The position with these row lengths, from the top. Trailing zeros may be left out.
    #[inline]
    pub fn profile(&self, lengths: &[usize]) -> Result<Profile, PositionError> {
        self.game().profile(lengths)
    }
}

impl<'a> TryFrom<TableFile<'a>> for Table<'a> {
    type Error = Error;

    fn try_from(file: TableFile<'a>) -> Result<Self, Error> {
        let game = Staircase::of_file(&file)?;
        Table::new(file, game)
    }
}
