//! Opening and probing a table without knowing its game. This is the one list of the built-in
//! games: the command and the bindings reach them through [`AnyTable`].

mod board;
mod built_in;
#[cfg(feature = "alloc")]
mod erased;
mod staircase;

#[cfg(feature = "std")]
mod digest;
#[cfg(feature = "std")]
mod game;
#[cfg(feature = "std")]
mod rules;
#[cfg(feature = "std")]
mod text;
#[cfg(feature = "std")]
pub use {
    crate::rules::expansion::{Edge, Expansion},
    crate::rules::node::{Kind, Node},
    digest::digest,
    game::{AnyGame, Carried, Code, Identity, Label, Position, Successor},
    rules::{from_bare_rules, from_rules},
    text::{printable, quoted},
};

use core::fmt;

pub use built_in::{BuiltIn, Form, Refusal};
#[cfg(feature = "alloc")]
pub use erased::{AnyMove, Grid, GridTable};

use crate::rules::{KeyTable, Summary};
use crate::staircase::{Profile, Staircase};
use crate::tictactoe::{Board, TicTacToe};
use crate::{Error, Table, TableFile};

/// A table of whichever game the file names.
///
/// ```
/// use retrotab::{AnyTable, TableFile};
///
/// let file = TableFile::from_bytes(include_bytes!("../../tables/staircase-sample.rtab"))?;
/// let AnyTable::Staircase(table) = AnyTable::new(file)? else { panic!("another game") };
/// assert_eq!(table.value(table.start())?, 2);
/// # Ok::<(), retrotab::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum AnyTable<'a> {
    /// A board, under any rule.
    TicTacToe(Table<'a, TicTacToe>),
    /// A staircase.
    Staircase(Table<'a, Staircase<'a>>),
    /// A game that has an index and is not built in. Only its own code can probe it.
    Other(TableFile<'a>),
    /// A game that was solved from its rules. Without them it can be probed by key.
    Rules(KeyTable<'a>),
}

impl<'a> AnyTable<'a> {
    /// Gives a file the built-in game that it names.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the game's rule, index or encoding needs a later release, and
    /// [`Error::Damaged`] or [`Error::WrongParameters`] if the file describes no such game.
    pub fn new(file: TableFile<'a>) -> Result<Self, Error> {
        // Someone's own rules may well have the name of a built-in game.
        if Summary::of(&file)?.is_some() {
            KeyTable::new(file).map(AnyTable::Rules)
        } else if file.is_of::<TicTacToe>() {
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
            AnyTable::Rules(table) => AnyTable::Rules(table.checked()),
            other @ AnyTable::Other(_) => other,
        }
    }

    /// The file, which describes and verifies itself.
    pub fn file(&self) -> &TableFile<'a> {
        match self {
            AnyTable::TicTacToe(table) => table.file(),
            AnyTable::Staircase(table) => table.file(),
            AnyTable::Other(file) => file,
            AnyTable::Rules(table) => table.file(),
        }
    }

    /// The probes of a built-in game; [`Error::NotBuiltIn`] for any other.
    #[doc(hidden)]
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn erased(&self) -> Result<&dyn GridTable, Error> {
        match self {
            AnyTable::TicTacToe(table) => Ok(table),
            AnyTable::Staircase(table) => Ok(table),
            AnyTable::Other(_) | AnyTable::Rules(_) => Err(not_built_in(self.file())),
        }
    }

    /// The probes of a game that was solved from its rules; [`Error::NotByKey`] for any other.
    #[doc(hidden)]
    pub fn by_key(&self) -> Result<&KeyTable<'a>, Error> {
        match self {
            AnyTable::Rules(table) => Ok(table),
            _ => Err(Error::NotByKey {
                game: self.file().header.game,
            }),
        }
    }

    /// Hands the table of a built-in game to generic code; [`Error::NotBuiltIn`] for any other.
    #[doc(hidden)]
    #[inline]
    pub fn visit<V: Visitor>(&self, visitor: V) -> Result<V::Output, Error> {
        match self {
            AnyTable::TicTacToe(table) => Ok(visitor.visit(table)),
            AnyTable::Staircase(table) => Ok(visitor.visit(table)),
            AnyTable::Other(_) | AnyTable::Rules(_) => Err(not_built_in(self.file())),
        }
    }
}

#[cold]
fn not_built_in(file: &TableFile<'_>) -> Error {
    let game = file.header.game;
    Error::NotBuiltIn { game }
}

/// Work that is compiled for each built-in game, such as a batch of probes.
pub trait Visitor {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn visit<G: BuiltIn>(self, table: &Table<'_, G>) -> Self::Output;
}

/// A position of any built-in game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnyPosition {
    /// Of tic-tac-toe.
    Board(Board),
    /// Of the staircase game.
    Profile(Profile),
}

impl fmt::Display for AnyPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AnyPosition::Board(board) => board.fmt(f),
            AnyPosition::Profile(profile) => profile.fmt(f),
        }
    }
}
