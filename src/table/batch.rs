//! Many probes at once.
//!
//! A probe of a large table waits twice for memory: for the directory entry, and then for the value.
//! A batch takes a group of positions through each step together, so that their waits overlap.

use super::Table;
use super::playable::Playable;
use crate::bytes::array_at;
use crate::format::block::{Entry, StoredBlocks};
use crate::prefetch::prefetch;
use crate::{Error, Game};

/// The positions that are looked up together.
const GROUP: usize = 64;
/// A file of up to so many bytes stays in the cache, where reading ahead is only more work.
const CACHED: usize = 4 << 20;

/// In place of an entry's offset: the position is refused, or `small` leaves it out.
const NO_OFFSET: u64 = u64::MAX;
/// An entry whose words lie past the end of any file.
const NO_ENTRY: Entry = Entry {
    offset: 1 << 62,
    width: 0,
    base: 0,
};

/// A probe of `fast` or `small` that is under way.
#[derive(Clone, Copy, Default)]
struct Probe {
    entry_offset: u64,
    slot: u64,
    entry: Entry,
}

impl<G: Game> Table<'_, G> {
    /// As [`Table::values`], but each is a [score](Table::score).
    #[doc(hidden)]
    pub fn scores(
        &self,
        positions: impl Iterator<Item = G::Position>,
    ) -> impl Iterator<Item = Result<i64, Error>> {
        self.read_ahead_of(positions, |_, _, score| score)
    }

    pub(crate) fn read_ahead_of<T>(
        &self,
        positions: impl Iterator<Item = G::Position>,
        present: impl Fn(&G, &G::Position, i64) -> T + Copy,
    ) -> impl Iterator<Item = Result<T, Error>> {
        Values {
            table: self,
            is_large: self.file.as_bytes().len() > CACHED,
            positions: positions.fuse(),
            present,
            group: [None; GROUP],
            probes: [Probe::default(); GROUP],
            tiny_scores: [None; GROUP],
            waiting: 0..0,
        }
    }

    /// The first step finds a position's entry. It returns the position as the game admits it.
    #[inline(always)]
    fn locate(&self, stored: StoredBlocks, asked: G::Position, probe: &mut Probe) -> G::Position {
        probe.entry_offset = NO_OFFSET;
        let (position, index) = match self.game.quick_index(asked) {
            Some(index) => (asked, index),
            None => match self.game.admit(asked) {
                Ok(admitted) => (admitted, self.game.index(admitted)),
                Err(_) => return asked,
            },
        };
        match self.source().entry_offset(stored, index) {
            Some(offset) => (probe.entry_offset, probe.slot) = (offset, index.slot),
            None => self.fetch_successors(stored, position),
        }
        position
    }

    /// The second step decodes the entries, and starts to load the values. Even a prefetch holds the
    /// processor up until its address is translated, and those waits overlap only in a short loop.
    #[inline(always)]
    fn fetch_values(&self, probes: &mut [Probe]) {
        let bytes = self.file.as_bytes();
        for probe in probes {
            probe.entry = (self.intact_array(probe.entry_offset)).map_or(NO_ENTRY, Entry::decode);
            prefetch(bytes, probe.entry.word_offset(probe.slot));
        }
    }

    /// The last step. With no score the position is left to a probe of its own, which searches one
    /// ply or says what is wrong.
    #[inline(always)]
    fn unpack(&self, position: G::Position, Probe { entry, slot, .. }: Probe) -> Option<i64> {
        let word = self.intact_array(entry.word_offset(slot))?;
        Some((self.game.to_move(position)).orient(entry.unpack(slot, word)))
    }

    /// Starts to load the value of each successor of a position that `small` leaves out.
    #[cold]
    #[inline(never)]
    fn fetch_successors(&self, stored: StoredBlocks, position: G::Position) {
        let bytes = self.file.as_bytes();
        for index in self.game.moves(position).map(|it| self.game.index(it.next)) {
            let offset = self.source().entry_offset(stored, index);
            if let Some(entry) = offset.and_then(|offset| array_at(bytes, offset)) {
                prefetch(bytes, Entry::decode(entry).word_offset(index.slot));
            }
        }
    }
}

struct Values<'t, 'a, G: Game, I, P> {
    table: &'t Table<'a, G>,
    is_large: bool,
    positions: I,
    present: P,
    group: [Option<G::Position>; GROUP],
    probes: [Probe; GROUP],
    tiny_scores: [Option<i64>; GROUP],
    /// The places in the group that are still to be answered.
    waiting: core::ops::Range<usize>,
}

impl<G: Game, I: Iterator<Item = G::Position>, P> Values<'_, '_, G, I, P> {
    #[inline(always)]
    fn start_packed(&mut self, table: &Table<'_, G>, stored: StoredBlocks) -> usize {
        let mut count = 0;
        for asked in self.positions.by_ref().take(GROUP) {
            let position = table.locate(stored, asked, &mut self.probes[count % GROUP]);
            self.group[count % GROUP] = Some(position);
            count += 1;
        }
        table.fetch_values(&mut self.probes[..count]);
        count
    }

    /// Takes the next positions, and returns how many there are.
    #[inline(never)]
    fn start_a_group(&mut self, table: &Table<'_, G>) -> usize {
        match table.file.regions.stored {
            Some(StoredBlocks::All) => self.start_packed(table, StoredBlocks::All),
            Some(stored) => self.start_packed(table, stored),
            None => {
                self.group = core::array::from_fn(|_| self.positions.next());
                (table.game).tiny_scores(table.source(), &self.group, &mut self.tiny_scores);
                self.group.iter().flatten().count()
            }
        }
    }
}

impl<G: Game, I, P, T> Iterator for Values<'_, '_, G, I, P>
where
    I: Iterator<Item = G::Position>,
    P: Fn(&G, &G::Position, i64) -> T + Copy,
{
    type Item = Result<T, Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // The ways meet before a `Result` is made, so that it need not go through memory.
        let (position, score) = if self.is_large {
            if self.waiting.is_empty() {
                self.waiting = 0..self.start_a_group(self.table);
            }
            let nth = self.waiting.next()? % GROUP;
            let position = self.group[nth]?;
            match self.table.file.regions.stored {
                Some(_) => (position, self.table.unpack(position, self.probes[nth])),
                None => (position, self.tiny_scores[nth].take()),
            }
        } else {
            let position = self.positions.next()?;
            (position, self.table.quick_score(position))
        };
        Some(self.table.finish_probe(position, score, self.present))
    }

    /// This chooses the way once, and not for each position.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut folded: B, mut fold: F) -> B {
        let (table, present) = (self.table, self.present);
        if !self.is_large {
            let probe = |position| Playable::probe(table, position, present);
            return self.positions.map(probe).fold(folded, fold);
        } else if table.file.regions.stored.is_none() {
            return core::iter::from_fn(|| self.next()).fold(folded, fold);
        }
        let mut waiting = self.waiting.clone();
        loop {
            for (position, &probe) in self.group[waiting.clone()]
                .iter()
                .zip(&self.probes[waiting])
            {
                let Some(position) = *position else { break };
                let score = table.unpack(position, probe);
                folded = fold(folded, table.finish_probe(position, score, present));
            }
            waiting = 0..self.start_a_group(table);
            if waiting.is_empty() {
                return folded;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ((least, most), waiting) = (self.positions.size_hint(), self.waiting.len());
        (
            least.saturating_add(waiting),
            most.and_then(|most| most.checked_add(waiting)),
        )
    }
}
