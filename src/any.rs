//! Opening a table without knowing its game.

use crate::staircase::{self, Staircase};
use crate::tictactoe::{self, TicTacToe};
use crate::{Error, TableFile};

/// A table of whichever game the file names.
///
/// ```
/// use retrotab::{AnyTable, TableFile};
///
/// let file = TableFile::from_bytes(include_bytes!("../tables/staircase-sample.rtab"))?;
/// let AnyTable::Staircase(table) = AnyTable::new(file)? else { panic!("another game") };
/// assert_eq!(table.value(table.start())?, 2);
/// # Ok::<(), retrotab::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum AnyTable<'a> {
    /// A board, under any rule.
    TicTacToe(tictactoe::Table<'a>),
    /// A staircase.
    Staircase(staircase::Table<'a>),
    /// A game that is not built in. Only its own code can probe it.
    Other(TableFile<'a>),
}

impl<'a> AnyTable<'a> {
    /// Gives a file the built-in game that it names.
    pub fn new(file: TableFile<'a>) -> Result<Self, Error> {
        if file.is_of::<TicTacToe>() {
            file.try_into().map(AnyTable::TicTacToe)
        } else if file.is_of::<Staircase<'_>>() {
            file.try_into().map(AnyTable::Staircase)
        } else {
            Ok(AnyTable::Other(file))
        }
    }

    /// The same table with [checked](crate::Table::checked) probes.
    #[must_use]
    pub fn checked(self) -> Self {
        match self {
            AnyTable::TicTacToe(table) => AnyTable::TicTacToe(table.checked()),
            AnyTable::Staircase(table) => AnyTable::Staircase(table.checked()),
            other @ AnyTable::Other(_) => other,
        }
    }

    /// The file, which describes and verifies itself.
    pub fn file(&self) -> &TableFile<'a> {
        match self {
            AnyTable::TicTacToe(table) => table.file(),
            AnyTable::Staircase(table) => table.file(),
            AnyTable::Other(file) => file,
        }
    }
}
