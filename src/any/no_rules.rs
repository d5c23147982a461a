//! The game of a table that was opened without its rules. Such a table can still describe and
//! verify itself, and be probed by key.

use alloc::string::String;
use alloc::vec::Vec;

use super::{AnyGame, Expansion, Identity, Label, Position, Successor};
use crate::Error;

pub(super) struct NoRules {
    pub identity: Identity,
    /// Whether the table has its rules, but this program has no engine to run them.
    pub has_module: bool,
}

impl NoRules {
    fn refuse<T>(&self) -> Result<T, Error> {
        let game = self.identity.name;
        Err(match self.has_module {
            true => Error::NoEngine { game },
            false => Error::NoRules { game },
        })
    }
}

impl AnyGame for NoRules {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn start(&self) -> Result<Position, Error> {
        self.refuse()
    }

    fn successors(&self, _: &Position) -> Result<Vec<Successor>, Error> {
        self.refuse()
    }

    fn digest(&self, _: &Position) -> Result<u128, Error> {
        self.refuse()
    }

    fn position(&self, _: u128) -> Result<Position, Error> {
        self.refuse()
    }

    fn expand(&self, _: &[u128], _: &mut Expansion) -> Result<(), Error> {
        self.refuse()
    }

    fn parse(&self, _: &str) -> Result<Position, Error> {
        self.refuse()
    }

    fn print(&self, _: &Position) -> Result<String, Error> {
        self.refuse()
    }

    fn draw(&self, _: &Position) -> Result<String, Error> {
        self.refuse()
    }

    fn labels(&self, _: &Position) -> Result<Vec<Label>, Error> {
        self.refuse()
    }
}
