//! The table of a game given by its rules, for a host that has those rules in its own language.

use super::Summary;
use crate::format::shards::Tiers;
use crate::{Encoding, Error, Table, TableFile, Worth};

/// The table of any game that was solved from its [`Rules`](crate::rules::Rules), probed without
/// them. [`KeyTable::expect_rules`] checks that it is of the caller's game.
///
/// A probe takes the tier and the key of an unfinished position. A key does not say who moves, so
/// the answer is from the mover's side, for which [`Side::Max`](crate::Side::Max) stands.
#[derive(Debug)]
pub struct KeyTable<'a>(pub(crate) Table<'a, Summary>);

impl<'a> KeyTable<'a> {
    /// Opens a file of any name and parameters.
    ///
    /// # Errors
    ///
    /// [`Error::NotByKey`] for a game that has an index, and otherwise as for [`Summary::of`].
    pub fn new(file: TableFile<'a>) -> Result<Self, Error> {
        let game = file.header.game;
        let summary = Summary::of(&file)?.ok_or(Error::NotByKey { game })?;
        Ok(KeyTable(Table::unchecked(file, summary)))
    }

    /// Checks the [name](crate::rules::Rules::NAME) and the parameters of the table's rules.
    ///
    /// # Errors
    ///
    /// [`Error::OtherRules`] if either differs.
    pub fn expect_rules(&self, name: &str, parameters: &[i64]) -> Result<(), Error> {
        let game = self.file().header.game;
        match game.as_str() == name && self.file().parameters().eq(parameters.iter().copied()) {
            true => Ok(()),
            false => Err(Error::OtherRules { game }),
        }
    }

    /// The same table with [checked](crate::Table::checked) probes.
    #[must_use]
    pub fn checked(self) -> Self {
        KeyTable(self.0.checked())
    }

    /// The file, with the game's name and parameters.
    pub fn file(&self) -> &TableFile<'a> {
        self.0.file()
    }

    /// The scoring, and how the positions end.
    pub fn summary(&self) -> Summary {
        *self.0.game()
    }

    /// The result of perfect play from a position.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if the position is finished or play cannot reach it, [`Error::NoKeys`]
    /// if the table is `tiny` and so cannot tell, and [`Error::Damaged`].
    pub fn value(&self, tier: u64, key: u128) -> Result<Worth, Error> {
        match self.file().encoding() {
            Encoding::Tiny => Err(Error::NoKeys),
            _ => self.value_of_reached(tier, key),
        }
    }

    /// The same in either encoding, on the caller's word that play from the start has led to the
    /// position and that it is unfinished. For any other, a `tiny` table may answer with noise.
    ///
    /// # Errors
    ///
    /// As for [`KeyTable::value`], but never [`Error::NoKeys`].
    pub fn value_of_reached(&self, tier: u64, key: u128) -> Result<Worth, Error> {
        let score = Tiers::of(self.0.source())?.score(tier, key)?;
        Ok(self.summary().scoring.worth(score))
    }
}
