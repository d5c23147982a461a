//! The one reader: probes for any game.

mod batch;
mod checks;
mod line;
mod moves;
mod open;
mod packed;
pub mod playable;
pub mod recompute;
pub mod source;

pub use moves::Move;

use crate::{Error, GridGame, PositionError, TableFile};
use checks::Checks;
use playable::Playable;
use source::Source;

/// A solved game. It is immutable, so any number of threads can probe it at once.
///
/// A probe never panics, whatever the bytes are. It trusts the stored values
/// unless the table is [`checked`](Table::checked). Values are from the maximiser's side.
#[derive(Debug)]
pub struct Table<'a, G> {
    pub(crate) file: TableFile<'a>,
    game: G,
    checks: Option<Checks>,
}

impl<'a, G> Table<'a, G> {
    /// Joins a file to a game that is known to have made it.
    pub(crate) fn unchecked(file: TableFile<'a>, game: G) -> Self {
        let checks = None;
        Table { file, game, checks }
    }

    /// The same bytes as another game reads them, with the same checks.
    #[cfg(feature = "std")]
    pub(crate) fn viewed_as<H>(&self, game: H) -> Table<'_, H> {
        Table {
            file: self.file.borrowed(),
            game,
            checks: self.checks.clone(),
        }
    }

    /// Makes every probe test the checksum of what it reads, so that damage is an error and never
    /// a wrong answer. With the `alloc` feature, each 4 KiB chunk is tested only once.
    #[must_use]
    pub fn checked(mut self) -> Self {
        self.checks = Some(Checks::new(&self.file));
        self
    }

    /// The game, with its size and rule.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The file, with its encoding and its size.
    pub fn file(&self) -> &TableFile<'a> {
        &self.file
    }

    /// Checks every byte against its checksum.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] names the first damaged part.
    pub fn verify(&self) -> Result<(), Error> {
        self.file.verify()
    }

    /// Its sections, read as its probes read them.
    #[doc(hidden)]
    #[inline]
    pub fn source(&self) -> Source<'_> {
        Source {
            file: &self.file,
            checks: self.checks.as_ref(),
        }
    }
}

impl<'a, G: Playable> Table<'a, G> {
    /// Joins a file to the game that made it.
    ///
    /// # Errors
    ///
    /// [`Error::WrongGame`] or [`Error::WrongParameters`] for a table of any other game, and
    /// [`Error::Unsupported`] if this release cannot read the game in the file's encoding.
    pub fn new(file: TableFile<'a>, game: G) -> Result<Self, Error> {
        game.check_file(&file)?;
        Ok(Table::unchecked(file, game))
    }

    /// The result of perfect play from a position.
    ///
    /// # Errors
    ///
    /// [`Error::Position`] if the table does not hold the position, and [`Error::Damaged`] if the
    /// probe meets damage. Every other probe fails in the same ways.
    #[inline(always)]
    pub fn value(&self, position: G::Position) -> Result<G::Value, Error> {
        G::probe(self, position, G::present)
    }

    /// That result as the plain number that the moves' scores and the final score add up to.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    #[inline(always)]
    pub fn score(&self, position: G::Position) -> Result<i64, Error> {
        G::probe(self, position, |_, _, score| score)
    }

    /// The value of each position, in order. On a table larger than the processor's cache this is
    /// faster than [`Table::value`] in a loop. It reads up to 64 positions ahead.
    pub fn values(
        &self,
        positions: impl IntoIterator<Item = G::Position>,
    ) -> impl Iterator<Item = Result<G::Value, Error>> {
        G::probe_each(self, positions.into_iter())
    }

    #[inline(always)]
    pub(crate) fn full_probe<T>(
        &self,
        position: G::Position,
        present: impl Fn(&G, &G::Position, i64) -> T,
    ) -> Result<T, Error> {
        let position = self.game.accept(position)?;
        let score = self.game.look_up(self.source(), &position)?;
        Ok(present(&self.game, &position, score))
    }
}

impl<G: GridGame> Table<'_, G> {
    /// The empty grid, with X or the first player to move.
    pub fn start(&self) -> G::Position {
        self.game.start()
    }

    /// Reads a position in the full notation or any short form.
    ///
    /// # Errors
    ///
    /// The error says what is wrong with the text.
    pub fn parse(&self, text: &str) -> Result<G::Position, PositionError> {
        self.game.parse(text)
    }
}
