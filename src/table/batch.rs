//! Many probes at once.
//!
//! A probe of a large table waits twice for memory: for the directory entry, and then for the value.
//! A batch takes a group of positions through each step together, so that their waits overlap. It
//! answers one group while the values of the next are on their way.

use core::hint::select_unpredictable;
use core::ops::Range;

use super::Table;
use super::checks::Checks;
use super::playable::Playable;
use crate::bytes::array_at;
use crate::format::block::{Entry, Field, StoredBlocks};
use crate::prefetch::prefetch;
use crate::{Error, Game, Side};

/// The positions that are looked up together.
const GROUP: usize = 32;
/// A file of up to so many bytes stays in the cache, where reading ahead is only more work.
const CACHED: usize = 4 << 20;

/// An offset past the end of any file. A position that is refused, or that `small` leaves out, gets
/// this offset. It then ends in a probe of its own, which searches one ply or says what is wrong.
const NOWHERE: u64 = 1 << 60;
/// Marks a lane that has no score. If a table does have this score, the probe of its own finds it.
const NO_SCORE: i64 = i64::MIN;
const NO_ENTRY: Entry = Entry {
    offset: NOWHERE,
    width: 0,
    base: 0,
};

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
            groups: [[None; GROUP]; 2],
            current: 0,
            waiting: 0..0,
            lanes: [Lane {
                entry_offset: NOWHERE,
                slot: 0,
                field: NO_ENTRY.field(0),
                score: NO_SCORE,
            }; GROUP],
            fetched_len: 0,
        }
    }

    /// The first step starts to load a position's entry. It returns the position as the game admits
    /// it, the offset of the entry, and the slot.
    #[inline(always)]
    fn locate(&self, stored: StoredBlocks, asked: G::Position) -> (G::Position, (u64, u64)) {
        let (position, index) = match self.game.quick_index(asked) {
            Some(index) => (asked, index),
            None => match self.game.admit(asked) {
                Ok(admitted) => (admitted, self.game.index(admitted)),
                Err(_) => return (asked, (NOWHERE, 0)),
            },
        };
        let Some(offset) = self.source().entry_offset(stored, index) else {
            self.fetch_successors(stored, position);
            return (position, (NOWHERE, 0));
        };
        prefetch(self.file.as_bytes(), offset);
        (position, (offset, index.slot))
    }

    /// Starts to load the value of each successor of a position that `small` leaves out.
    #[cold]
    #[inline(never)]
    fn fetch_successors(&self, stored: StoredBlocks, position: G::Position) {
        let bytes = self.file.as_bytes();
        for index in self.game.moves(position).map(|it| self.game.index(it.next)) {
            let offset = self.source().entry_offset(stored, index);
            if let Some(entry) = offset.and_then(|offset| array_at(bytes, offset)) {
                prefetch(bytes, Entry::decode(entry).field(index.slot).offset());
            }
        }
    }
}

/// One place in a group. It holds the probe that is being fetched, and the score of the probe that
/// had this place in the group before.
#[derive(Clone, Copy)]
struct Lane {
    entry_offset: u64,
    slot: u64,
    field: Field,
    /// The earlier probe's score, from the mover's side.
    score: i64,
}

impl Lane {
    /// The earlier probe's score, if it has been found. If not, its position may be no legal one, so
    /// the game is not asked who moves.
    #[inline(always)]
    fn score(&self, mover: impl FnOnce() -> Side) -> Option<i64> {
        let score = Some(self.score).filter(|&score| score != NO_SCORE)?;
        // The compiler would branch on the mover, and guess wrong half of the time.
        Some(select_unpredictable(mover() == Side::Max, score, -score))
    }
}

/// The second step decodes a group's entries and starts to load its values. A prefetch holds the
/// processor up until its address is translated, so the same loop spends that wait on the last step
/// of the group before, which unpacks the values. Any more work here would let fewer waits overlap.
#[inline(never)]
fn fetch_and_unpack(bytes: &[u8], lanes: &mut [Lane]) {
    // Knowing this, the compiler leaves two tests of the length out of the loop.
    assert!(bytes.len() > CACHED);
    for lane in lanes {
        let word = array_at(bytes, lane.field.offset());
        lane.score = word.map_or(NO_SCORE, |word| lane.field.unpack(word));
        let entry = array_at(bytes, lane.entry_offset).map_or(NO_ENTRY, Entry::decode);
        lane.field = entry.field(lane.slot);
        prefetch(bytes, lane.field.offset());
    }
}

/// Leaves each probe whose checksums are still to be tested to a probe of its own.
#[inline(never)]
fn drop_unchecked(checks: &Checks, lanes: &mut [Lane]) {
    for lane in lanes {
        if !checks.have_covered(lane.entry_offset, Entry::LEN)
            || !checks.have_covered(lane.field.offset(), 8)
        {
            lane.field = NO_ENTRY.field(0);
        }
    }
}

struct Values<'t, 'a, G: Game, I, P> {
    table: &'t Table<'a, G>,
    is_large: bool,
    positions: I,
    present: P,
    /// The two take turns to be answered and to be fetched.
    groups: [[Option<G::Position>; GROUP]; 2],
    /// Which of them is being answered, and the places in it that are still waiting.
    current: usize,
    waiting: Range<usize>,
    lanes: [Lane; GROUP],
    /// The positions in the other group.
    fetched_len: usize,
}

impl<G: Game, I: Iterator<Item = G::Position>, P> Values<'_, '_, G, I, P> {
    /// Takes more positions in place of those that have been answered.
    #[inline(always)]
    fn advance_packed(&mut self, table: &Table<'_, G>, stored: StoredBlocks) {
        let mut count = 0;
        let free = self.groups[self.current % 2]
            .iter_mut()
            .zip(&mut self.lanes);
        for ((kept, lane), asked) in free.zip(&mut self.positions) {
            let position;
            (position, (lane.entry_offset, lane.slot)) = table.locate(stored, asked);
            (*kept, count) = (Some(position), count + 1);
        }
        let in_use = &mut self.lanes[..count.max(self.fetched_len)];
        fetch_and_unpack(table.file.as_bytes(), in_use);
        if let Some(checks) = &table.checks {
            drop_unchecked(checks, in_use);
        }
        self.current ^= 1;
        (self.waiting, self.fetched_len) = (0..self.fetched_len, count);
    }

    /// A `tiny` table overlaps its waits within a group.
    fn advance_tiny(&mut self, table: &Table<'_, G>) {
        self.groups[0] = core::array::from_fn(|_| self.positions.next());
        let mut scores = [None; GROUP];
        (table.game).tiny_scores(table.source(), &self.groups[0], &mut scores);
        for ((&position, score), lane) in
            (self.groups[0].iter().flatten().zip(scores)).zip(&mut self.lanes)
        {
            lane.score = score.map_or(NO_SCORE, |it| table.game.to_move(position).orient(it));
        }
        self.waiting = 0..self.groups[0].iter().flatten().count();
    }

    /// Goes on to the next group. None is waiting afterwards only if all have been answered.
    #[inline(never)]
    fn advance(&mut self, table: &Table<'_, G>) {
        loop {
            match table.file.regions.stored {
                Some(StoredBlocks::All) => self.advance_packed(table, StoredBlocks::All),
                Some(stored) => self.advance_packed(table, stored),
                None => self.advance_tiny(table),
            }
            if !self.waiting.is_empty() || self.fetched_len == 0 {
                return;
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
        // Both branches join before a `Result` is made, so that it need not go through memory.
        let (position, score) = if self.is_large {
            if self.waiting.is_empty() {
                self.advance(self.table);
            }
            let nth = self.waiting.next()? % GROUP;
            let position = self.groups[self.current % 2][nth]?;
            (
                position,
                self.lanes[nth].score(|| self.table.game.to_move(position)),
            )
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
        }
        loop {
            let group = &self.groups[self.current % 2][self.waiting.clone()];
            for (position, lane) in group.iter().zip(&self.lanes[self.waiting.clone()]) {
                let Some(position) = *position else { break };
                let score = lane.score(|| table.game.to_move(position));
                folded = fold(folded, table.finish_probe(position, score, present));
            }
            self.advance(table);
            if self.waiting.is_empty() {
                return folded;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ((least, most), taken) = (
            self.positions.size_hint(),
            self.waiting.len() + self.fetched_len,
        );
        (
            least.saturating_add(taken),
            most.and_then(|most| most.checked_add(taken)),
        )
    }
}
