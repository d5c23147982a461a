//! Tic-tac-toe on any board of up to 25 cells, with any line length, under three [rules](Rule).
//!
//! ```
//! use retrotab::Worth;
//! use retrotab::tictactoe::{Mark, Table};
//!
//! let table = Table::from_bytes(include_bytes!("../../tables/tictactoe-classic.rtab"))?;
//! let board = table.parse("XO./.../...")?;
//! assert_eq!(table.value(board)?, Worth::Win { winner: Mark::X.side(), plies: 5 });
//! # Ok::<(), retrotab::Error>(())
//! ```

mod board;
mod convention;
mod game;
#[cfg(feature = "informal")]
mod informal;
#[doc(hidden)]
pub mod layout;
mod lines;
mod notation;
mod rule;
#[doc(hidden)]
pub mod tiny;

pub use board::{Board, Mark};
pub use convention::Convention;
pub use game::TicTacToe;
#[cfg(feature = "informal")]
pub use informal::Marks;
#[cfg(feature = "informal")]
#[doc(hidden)]
pub use informal::is_fence;
pub use rule::Rule;

use crate::{Error, TableFile};

/// The most cells that a board may have.
pub const MAX_CELLS: usize = 25;

/// A solved board.
pub type Table<'a> = crate::Table<'a, TicTacToe>;

impl<'a> TryFrom<TableFile<'a>> for Table<'a> {
    type Error = Error;

    fn try_from(file: TableFile<'a>) -> Result<Self, Error> {
        let game = TicTacToe::of_file(&file)?;
        Table::new(file, game)
    }
}

impl Table<'static> {
    /// The 3×3 table under [`Rule::Difference`], compiled into the program.
    #[cfg(feature = "embed-difference")]
    pub fn difference() -> Self {
        Self::embedded(include_bytes!("../../tables/tictactoe.rtab"))
    }

    /// The 3×3 table under [`Rule::Classic`], compiled into the program.
    #[cfg(feature = "embed-classic")]
    pub fn classic() -> Self {
        Self::embedded(include_bytes!("../../tables/tictactoe-classic.rtab"))
    }

    /// Four in a row on 4×4 under [`Rule::Classic`], compiled into the program. It is `tiny`, so it
    /// answers the boards of [real games](TicTacToe::can_reach).
    #[cfg(feature = "embed-classic-4x4")]
    pub fn classic_4x4() -> Self {
        Self::embedded(include_bytes!("../../tables/tictactoe-classic-4x4.rtab"))
    }

    #[cfg(any(
        feature = "embed-difference",
        feature = "embed-classic",
        feature = "embed-classic-4x4"
    ))]
    fn embedded(bytes: &'static [u8]) -> Self {
        // Not `expect` on the error, whose formatting would cost firmware kilobytes.
        let Ok(table) = Self::from_bytes(bytes) else {
            panic!("the embedded table is damaged")
        };
        table
    }
}
