//! Many probes at once. A probe of a large table waits twice for memory, for the directory entry
//! and then for the value. Here each wait is started for a whole group before any is needed.

use core::ops::Range;

use super::Table;
use super::playable::Playable;
use crate::bytes::array_at;
use crate::format::block::{Entry, StoredBlocks};
use crate::prefetch::prefetch;
use crate::{Error, Game, Index};

const GROUP: usize = 64;
/// A file of up to so many bytes stays in the cache, where reading ahead is only more work.
const CACHED: usize = 4 << 20;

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
            scores: [None; GROUP],
            waiting: 0..0,
        }
    }

    /// The scores of a group of positions, which it leaves as the game admits them.
    #[inline(always)]
    fn packed_scores(
        &self,
        stored: StoredBlocks,
        group: &mut [Option<G::Position>],
        scores: &mut [Option<i64>],
    ) {
        let (bytes, mut admitted) = (self.file.as_bytes(), [None; GROUP]);
        for (position, admitted) in group.iter_mut().flatten().zip(&mut admitted) {
            if let Ok(it) = self.game.admit(*position) {
                let index = self.game.index(it);
                self.reads(stored, it, index, |entry, _| prefetch(bytes, entry));
                (*position, *admitted) = (it, Some((it, index)));
            }
        }
        for &(position, index) in admitted.iter().flatten() {
            self.reads(stored, position, index, |entry, slot| {
                if let Some(entry) = array_at(bytes, entry) {
                    prefetch(bytes, Entry::decode(entry).word_offset(slot));
                }
            });
        }
        for (admitted, score) in admitted.iter().zip(scores) {
            if let &Some((position, index)) = admitted {
                *score = self
                    .source()
                    .packed_score(&self.game, stored, position, index)
                    .ok();
            }
        }
    }

    /// Visits the entry's offset and the slot of each value that a probe of `position` reads.
    #[inline(always)]
    fn reads(
        &self,
        stored: StoredBlocks,
        position: G::Position,
        index: Index,
        visit: impl Fn(u64, u64),
    ) {
        match self.source().entry_offset(stored, index) {
            Some(entry) => visit(entry, index.slot),
            None => self.reads_of_successors(stored, position, visit),
        }
    }

    #[inline(never)]
    fn reads_of_successors(
        &self,
        stored: StoredBlocks,
        position: G::Position,
        visit: impl Fn(u64, u64),
    ) {
        for step in self.game.moves(position) {
            let index = self.game.index(step.next);
            if let Some(entry) = self.source().entry_offset(stored, index) {
                visit(entry, index.slot);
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
    /// `None` where a position is left to a probe of its own, which also says what is wrong.
    scores: [Option<i64>; GROUP],
    waiting: Range<usize>,
}

impl<G: Game, I: Iterator<Item = G::Position>, P> Values<'_, '_, G, I, P> {
    #[inline(never)]
    fn read_ahead(&mut self) {
        let (table, mut count) = (self.table, 0);
        for (place, position) in self.group.iter_mut().zip(&mut self.positions) {
            (*place, count) = (Some(position), count + 1);
        }
        self.group[count..].fill(None);
        self.waiting = 0..count;
        match table.file.regions.stored {
            Some(stored) => table.packed_scores(stored, &mut self.group, &mut self.scores),
            None => (table.game).tiny_scores(table.source(), &self.group, &mut self.scores),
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
        let (table, present) = (self.table, self.present);
        // The two ways meet before a `Result` is made, so that it need not go through memory.
        let (position, score) = if self.is_large {
            if self.waiting.is_empty() {
                self.read_ahead();
            }
            let nth = self.waiting.next()? % GROUP;
            (self.group[nth]?, self.scores[nth].take())
        } else {
            let position = self.positions.next()?;
            (position, table.quick_score(position))
        };
        Some(table.finish_probe(position, score, present))
    }

    /// On a small table this is the plain loop itself, with none of the group in its way.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut fold: F) -> B {
        let (table, present) = (self.table, self.present);
        if !self.is_large {
            let probe = |position| Playable::probe(table, position, present);
            return self.positions.map(probe).fold(folded, fold);
        }
        for value in self {
            folded = fold(folded, value);
        }
        folded
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.positions.size_hint();
        let waiting = self.waiting.len();
        (
            least.saturating_add(waiting),
            most.and_then(|most| most.checked_add(waiting)),
        )
    }
}
