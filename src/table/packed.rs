//! Reading `fast` and `small`: a position's index names a directory entry, and the entry a word.

use super::Table;
use super::checks::Checks;
use super::source::Source;
use crate::bytes::array_at;
use crate::format::block::{Entry, StoredBlocks};
use crate::{Error, Game, Index, Part, PositionError};

impl<G: Game> Table<'_, G> {
    /// The score in a `fast` table, if nothing is out of the ordinary. It calls nothing and has one
    /// way out, so a loop of probes is short and many of them wait for memory at once.
    #[inline(always)]
    pub(crate) fn quick_score(&self, position: G::Position) -> Option<i64> {
        let index = self.game.quick_index(position)?;
        let stored = (self.file.regions.stored).filter(|&it| it == StoredBlocks::All)?;
        let entry = self.intact_array(self.source().entry_offset(stored, index)?)?;
        let field = Entry::decode(entry).field(index.slot);
        let value = field.unpack(self.intact_array(field.offset())?);
        Some(self.game.to_move(position).orient(value))
    }

    /// The bytes at an offset, unless they lie outside the file or their checksum is still to be tested.
    #[inline(always)]
    fn intact_array<const N: usize>(&self, offset: u64) -> Option<&[u8; N]> {
        let is_intact = |checks: &Checks| checks.have_covered(offset, N as u64);
        array_at(&self.file.bytes, offset).filter(|_| self.checks.as_ref().is_none_or(is_intact))
    }

    /// The rest of a probe, which is all of it where no quicker way has found the score.
    #[inline(always)]
    pub(crate) fn finish_probe<T>(
        &self,
        position: G::Position,
        score: Option<i64>,
        present: impl Fn(&G, &G::Position, i64) -> T,
    ) -> Result<T, Error> {
        match score {
            Some(score) => Ok(present(&self.game, &position, score)),
            None if G::HAS_QUICK_INDEX => self.full_probe_out_of_line(position, present),
            None => self.full_probe(position, present),
        }
    }

    #[cold]
    #[inline(never)]
    fn full_probe_out_of_line<T>(
        &self,
        position: G::Position,
        present: impl Fn(&G, &G::Position, i64) -> T,
    ) -> Result<T, Error> {
        self.full_probe(position, present)
    }

    /// Reads the first values of a stored block, from the mover's side. It tests no checksum of
    /// theirs, so the caller must have verified the file.
    #[doc(hidden)]
    #[inline(always)]
    pub fn read_block(&self, block: u64, values: &mut [i64]) -> Result<(), Error> {
        let (stored, bytes): (_, &[u8]) = (self.file.regions.stored, &self.file.bytes);
        let entry_offset =
            stored.and_then(|stored| self.source().entry_offset(stored, Index { block, slot: 0 }));
        let entry_offset = entry_offset.ok_or(Error::Unsupported)?;
        // If the last word is within the file, so are all.
        self.source()
            .unpack(entry_offset, values.len().saturating_sub(1) as u64)?;
        let entry = Entry::decode(array_at(bytes, entry_offset).ok_or(Error::Unsupported)?);
        entry.unpack_all(&bytes[entry.offset as usize..], values);
        Ok(())
    }
}

impl Source<'_> {
    #[inline(always)]
    pub(crate) fn packed_score<G: Game>(
        self,
        game: &G,
        stored: StoredBlocks,
        position: G::Position,
        index: Index,
    ) -> Result<i64, Error> {
        match self.entry_offset(stored, index) {
            Some(entry) => Ok(game
                .to_move(position)
                .orient(self.unpack(entry, index.slot)?)),
            None => self.search_one_ply(game, stored, position),
        }
    }

    /// The score of a position that is left out. Its successors are all stored.
    ///
    /// It is cold so that a loop of direct probes keeps its registers.
    #[cold]
    #[inline(never)]
    fn search_one_ply<G: Game>(
        self,
        game: &G,
        stored: StoredBlocks,
        position: G::Position,
    ) -> Result<i64, Error> {
        let mover = game.to_move(position);
        let mut best = None;
        for step in game.moves(position) {
            let index = game.index(step.next);
            let entry = self.entry_offset(stored, index);
            let reply = self.unpack(entry.ok_or(PositionError::NotInGame)?, index.slot)?;
            best = best.max(Some(mover.orient(step.score).wrapping_sub(reply)));
        }
        Ok(best.map_or_else(|| game.final_score(position), |best| mover.orient(best)))
    }

    /// The file offset of a block's directory entry, if the block is stored.
    #[inline(always)]
    pub(super) fn entry_offset(self, stored: StoredBlocks, index: Index) -> Option<u64> {
        let within = stored.entry_of(index.block)?.wrapping_mul(Entry::LEN);
        Some(self.file.header.directory_offset.wrapping_add(within))
    }

    /// A stored value, which is from the mover's side.
    #[inline(always)]
    fn unpack(self, entry_offset: u64, slot: u64) -> Result<i64, Error> {
        let stray = || {
            Error::damaged(
                Part::Directory,
                entry_offset..entry_offset.saturating_add(Entry::LEN),
            )
        };
        let bytes: &[u8] = &self.file.bytes;
        let field = Entry::decode(array_at(bytes, entry_offset).ok_or_else(stray)?).field(slot);
        let word = array_at(bytes, field.offset()).ok_or_else(stray)?;
        if let Some(checks) = self.checks {
            checks.cover(self.file, entry_offset, Entry::LEN)?;
            checks.cover(self.file, field.offset(), 8)?;
        }
        Ok(field.unpack(word))
    }
}
