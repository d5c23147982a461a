//! Many probes at once.
//!
//! A probe of a large table waits twice for memory: for the directory entry, and then for the value.
//! A batch is a pipeline, in which each wait is started some positions before it is needed.

use super::Table;
use super::playable::Playable;
use crate::bytes::array_at;
use crate::format::block::{Entry, StoredBlocks};
use crate::prefetch::prefetch;
use crate::{Error, Game};

/// The most positions that are in hand.
const RING: usize = 64;
/// The positions between one step of the pipeline and the next.
const LEAD: usize = 24;
/// A file of up to so many bytes stays in the cache, where reading ahead is only more work.
const CACHED: usize = 4 << 20;

/// In place of an entry's offset: the position is refused, or `small` leaves it out.
const REFUSED: u64 = u64::MAX;
const LEFT_OUT: u64 = u64::MAX - 1;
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
            ring: [None; RING],
            probes: [Probe::default(); RING],
            tiny_scores: [None; RING],
            counts: Counts::default(),
        }
    }

    /// The first step: finds a position's entry and starts to load it. It leaves the position as the
    /// game admits it.
    #[inline(always)]
    fn locate(&self, stored: StoredBlocks, position: &mut G::Position, probe: &mut Probe) {
        let index = self.game.quick_index(*position).or_else(|| {
            *position = self.game.admit(*position).ok()?;
            Some(self.game.index(*position))
        });
        let Some(index) = index else {
            probe.entry_offset = REFUSED;
            return;
        };
        let entry_offset = self.source().entry_offset(stored, index);
        (probe.entry_offset, probe.slot) = (entry_offset.unwrap_or(LEFT_OUT), index.slot);
        match entry_offset {
            Some(offset) => prefetch(self.file.as_bytes(), offset),
            None => self.fetch_successors(stored, *position, false),
        }
    }

    /// The second step: decodes the entry, and starts to load the value.
    #[inline(always)]
    fn decode(&self, stored: StoredBlocks, position: &Option<G::Position>, probe: &mut Probe) {
        match self.intact_array(probe.entry_offset) {
            Some(entry) => {
                probe.entry = Entry::decode(entry);
                prefetch(self.file.as_bytes(), probe.entry.word_offset(probe.slot));
            }
            None => {
                probe.entry = NO_ENTRY;
                if let (LEFT_OUT, &Some(position)) = (probe.entry_offset, position) {
                    self.fetch_successors(stored, position, true);
                }
            }
        }
    }

    /// Starts to load the entry of each successor, or else its value.
    #[cold]
    #[inline(never)]
    fn fetch_successors(&self, stored: StoredBlocks, position: G::Position, values: bool) {
        let bytes = self.file.as_bytes();
        for index in self.game.moves(position).map(|it| self.game.index(it.next)) {
            let offset = self.source().entry_offset(stored, index).unwrap_or(REFUSED);
            match values.then(|| array_at(bytes, offset)).flatten() {
                Some(entry) => prefetch(bytes, Entry::decode(entry).word_offset(index.slot)),
                None => prefetch(bytes, offset),
            }
        }
    }
}

/// How many positions have come so far.
#[derive(Clone, Copy, Default)]
struct Counts {
    taken: usize,
    decoded: usize,
    given: usize,
}

struct Values<'t, 'a, G: Game, I, P> {
    table: &'t Table<'a, G>,
    is_large: bool,
    positions: I,
    present: P,
    ring: [Option<G::Position>; RING],
    probes: [Probe; RING],
    tiny_scores: [Option<i64>; RING],
    counts: Counts,
}

/// A position and its score. With none it is left to a probe of its own, which says what is wrong.
type Scored<G> = (<G as Game>::Position, Option<i64>);

impl<G: Game, I: Iterator<Item = G::Position>, P> Values<'_, '_, G, I, P> {
    /// The counts are passed in, so that a loop can keep them in registers.
    #[inline(always)]
    fn next_packed(&mut self, stored: StoredBlocks, counts: &mut Counts) -> Option<Scored<G>> {
        let table = self.table;
        while counts.taken.wrapping_sub(counts.given) < 2 * LEAD
            && let Some(mut position) = self.positions.next()
        {
            table.locate(stored, &mut position, &mut self.probes[counts.taken % RING]);
            self.ring[counts.taken % RING] = Some(position);
            counts.taken = counts.taken.wrapping_add(1);
        }
        while counts.decoded != counts.taken && counts.decoded.wrapping_sub(counts.given) < LEAD {
            let nth = counts.decoded % RING;
            table.decode(stored, &self.ring[nth], &mut self.probes[nth]);
            counts.decoded = counts.decoded.wrapping_add(1);
        }
        let nth = counts.give()?;
        let (position, Probe { entry, slot, .. }) = (self.ring[nth]?, self.probes[nth]);
        let word = table.intact_array(entry.word_offset(slot));
        let mover = table.game.to_move(position);
        Some((
            position,
            word.map(|it| mover.orient(entry.unpack(slot, it))),
        ))
    }

    /// A `tiny` table looks a whole ring up at once, in its own way.
    #[inline(never)]
    fn next_tiny(&mut self) -> Option<Scored<G>> {
        if self.counts.given == self.counts.taken {
            self.ring = core::array::from_fn(|_| self.positions.next());
            (self.counts.given, self.counts.taken) = (0, self.ring.iter().flatten().count());
            (self.table.game).tiny_scores(self.table.source(), &self.ring, &mut self.tiny_scores);
        }
        let nth = self.counts.give()?;
        Some((self.ring[nth]?, self.tiny_scores[nth].take()))
    }
}

impl Counts {
    /// The place in the ring of the next position to answer.
    #[inline(always)]
    fn give(&mut self) -> Option<usize> {
        let nth = (self.given != self.taken).then_some(self.given % RING)?;
        self.given = self.given.wrapping_add(1);
        Some(nth)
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
        let (table, present) = (self.table, self.present);
        // The ways meet before a `Result` is made, so that it need not go through memory.
        let (position, score) = match table.file.regions.stored {
            _ if !self.is_large => self
                .positions
                .next()
                .map(|it| (it, table.quick_score(it)))?,
            Some(stored) => {
                let mut counts = self.counts;
                let scored = self.next_packed(stored, &mut counts);
                self.counts = counts;
                scored?
            }
            None => self.next_tiny()?,
        };
        Some(table.finish_probe(position, score, present))
    }

    /// This chooses the way once, and not for each position.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut folded: B, mut fold: F) -> B {
        let (table, present, mut counts) = (self.table, self.present, self.counts);
        if !self.is_large {
            let probe = |position| Playable::probe(table, position, present);
            return self.positions.map(probe).fold(folded, fold);
        } else if table.file.regions.stored != Some(StoredBlocks::All) {
            return core::iter::from_fn(|| self.next()).fold(folded, fold);
        }
        while let Some((position, score)) = self.next_packed(StoredBlocks::All, &mut counts) {
            folded = fold(folded, table.finish_probe(position, score, present));
        }
        folded
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.positions.size_hint();
        let waiting = self.counts.taken.wrapping_sub(self.counts.given);
        (
            least.saturating_add(waiting),
            most.and_then(|most| most.checked_add(waiting)),
        )
    }
}
