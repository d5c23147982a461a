//! The one reader: probes for any game.

mod batch;
mod checks;
mod moves;
mod open;

pub use moves::Move;

use crate::bytes::array_at;
use crate::format::block::Entry;
use crate::{Error, Game, GridGame, Index, Part, PositionError, TableFile};
use checks::Checks;

/// A solved game. It is immutable, so any number of threads can probe it at once.
///
/// A probe never allocates, and never panics whatever the bytes are. It trusts the stored values
/// unless the table is [`checked`](Table::checked). Values are from the maximiser's side.
#[derive(Debug)]
pub struct Table<'a, G> {
    file: TableFile<'a>,
    game: G,
    checks: Option<Checks>,
}

impl<'a, G: Game> Table<'a, G> {
    /// Joins a file to the game that made it, and refuses any other game.
    pub fn new(file: TableFile<'a>, game: G) -> Result<Self, Error> {
        file.expect_game::<G>()?;
        if !file.parameters().eq(game.parameters()) || file.header.blocks != game.blocks() {
            return Err(Error::WrongParameters { game: G::NAME });
        }
        Ok(Table {
            file,
            game,
            checks: None,
        })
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

    /// Checks every byte against its checksum, and names the first damaged part.
    pub fn verify(&self) -> Result<(), Error> {
        self.file.verify()
    }

    /// The result of perfect play from a position.
    #[inline(always)]
    pub fn value(&self, position: G::Position) -> Result<G::Value, Error> {
        self.probe(position, G::value)
    }

    /// That result as the plain number that [`Game::moves`] and [`Game::final_score`] add up to.
    #[inline(always)]
    pub fn score(&self, position: G::Position) -> Result<i64, Error> {
        self.probe(position, |_, _, score| score)
    }

    #[inline(always)]
    fn probe<T>(
        &self,
        position: G::Position,
        present: impl Fn(&G, G::Position, i64) -> T,
    ) -> Result<T, Error> {
        match self.quick_score(position) {
            Some(score) => Ok(present(&self.game, position, score)),
            None if G::HAS_QUICK_INDEX => self.full_probe_out_of_line(position, present),
            None => self.full_probe(position, present),
        }
    }

    /// The score, if nothing is out of the ordinary. It calls nothing and has one way out, so a
    /// loop of probes is short and many of them wait for memory at once.
    #[inline(always)]
    fn quick_score(&self, position: G::Position) -> Option<i64> {
        let index = self.game.quick_index(position)?;
        let entry_offset = self.entry_offset(index)?;
        let (stored, word_offset) = self.unchecked(entry_offset, index.slot)?;
        let is_sound = self.checks.as_ref().is_none_or(|checks| {
            checks.have_covered(entry_offset, Entry::LEN) && checks.have_covered(word_offset, 8)
        });
        is_sound.then(|| self.game.to_move(position).orient(stored))
    }

    #[inline(always)]
    fn full_probe<T>(
        &self,
        position: G::Position,
        present: impl Fn(&G, G::Position, i64) -> T,
    ) -> Result<T, Error> {
        let position = self.game.admit(position)?;
        Ok(present(
            &self.game,
            position,
            self.admitted_score(position)?,
        ))
    }

    #[cold]
    #[inline(never)]
    fn full_probe_out_of_line<T>(
        &self,
        position: G::Position,
        present: impl Fn(&G, G::Position, i64) -> T,
    ) -> Result<T, Error> {
        self.full_probe(position, present)
    }

    #[inline(always)]
    fn admitted_score(&self, position: G::Position) -> Result<i64, Error> {
        self.score_at(position, self.game.index(position))
    }

    #[inline(always)]
    fn score_at(&self, position: G::Position, index: Index) -> Result<i64, Error> {
        match self.entry_offset(index) {
            Some(entry) => Ok(self
                .game
                .to_move(position)
                .orient(self.stored(entry, index.slot)?)),
            None => self.search_one_ply(position),
        }
    }

    /// The score of a position that `small` leaves out. Its successors are all stored.
    ///
    /// It is cold so that a loop of direct probes keeps its registers.
    #[cold]
    #[inline(never)]
    fn search_one_ply(&self, position: G::Position) -> Result<i64, Error> {
        let mover = self.game.to_move(position);
        let mut best = None;
        for step in self.game.moves(position) {
            let index = self.game.index(step.next);
            let entry = self.entry_offset(index).ok_or(PositionError::NotInGame)?;
            let reply = self.stored(entry, index.slot)?;
            best = best.max(Some(mover.orient(step.score).wrapping_sub(reply)));
        }
        Ok(best.map_or_else(
            || self.game.final_score(position),
            |best| mover.orient(best),
        ))
    }

    /// The file offset of a block's directory entry, if the block is stored.
    #[inline(always)]
    fn entry_offset(&self, index: Index) -> Option<u64> {
        let number = self.file.encoding().entry_of(index.block)?;
        Some(
            self.file
                .header
                .directory_offset
                .wrapping_add(number.wrapping_mul(Entry::LEN)),
        )
    }

    /// A stored value, which is from the mover's side.
    #[inline(always)]
    fn stored(&self, entry_offset: u64, slot: u64) -> Result<i64, Error> {
        let stray = || {
            Error::damaged(
                Part::Directory,
                entry_offset..entry_offset.saturating_add(Entry::LEN),
            )
        };
        let (stored, word_offset) = self.unchecked(entry_offset, slot).ok_or_else(stray)?;
        if let Some(checks) = &self.checks {
            checks.cover(&self.file, entry_offset, Entry::LEN)?;
            checks.cover(&self.file, word_offset, 8)?;
        }
        Ok(stored)
    }

    /// That value, unchecked, and the offset of the word that holds it.
    #[inline(always)]
    fn unchecked(&self, entry_offset: u64, slot: u64) -> Option<(i64, u64)> {
        let bytes: &[u8] = &self.file.bytes;
        let entry = Entry::decode(array_at(bytes, entry_offset)?);
        let word_offset = entry.word_offset(slot);
        Some((
            entry.unpack(slot, array_at(bytes, word_offset)?),
            word_offset,
        ))
    }
}

impl<G: GridGame> Table<'_, G> {
    /// The empty grid, with X or the first player to move.
    pub fn start(&self) -> G::Position {
        self.game.start()
    }

    /// Reads a position in the full notation or any short form.
    pub fn parse(&self, text: &str) -> Result<G::Position, PositionError> {
        self.game.parse(text)
    }
}
