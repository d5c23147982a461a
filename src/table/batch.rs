//! Many probes at once. A probe of a large table waits twice for memory, for the directory entry
//! and then for the value. Here each wait is started for a whole group before any is needed.

use core::ops::Range;

use super::Table;
use crate::bytes::array_at;
use crate::format::block::{Entry, Stored};
use crate::prefetch::prefetch;
use crate::{Error, Game, Index, play};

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
        present: impl Fn(&G, G::Position, i64) -> T + Copy,
    ) -> impl Iterator<Item = Result<T, Error>> {
        let is_large = self.file.as_bytes().len() > CACHED;
        Values {
            table: self,
            ahead: match self.file.regions.stored {
                _ if !is_large => Ahead::Nothing,
                Some(stored) => Ahead::Blocks(stored),
                None => Ahead::Scores,
            },
            positions: positions.fuse(),
            present,
            group: [None; GROUP],
            indices: [REFUSED; GROUP],
            scores: [None; GROUP],
            waiting: 0..0,
        }
    }

    /// Visits the entry's offset and the slot of each value that a probe of `position` reads.
    #[inline(always)]
    fn reads(&self, stored: Stored, position: G::Position, index: Index, visit: impl Fn(u64, u64)) {
        match self.entry_offset(stored, index) {
            Some(entry) => visit(entry, index.slot),
            None => self.reads_of_successors(stored, position, visit),
        }
    }

    #[inline(never)]
    fn reads_of_successors(&self, stored: Stored, position: G::Position, visit: impl Fn(u64, u64)) {
        for step in self.game.moves(position) {
            let index = self.game.index(step.next);
            if let Some(entry) = self.entry_offset(stored, index) {
                visit(entry, index.slot);
            }
        }
    }
}

/// In place of the index of a position that the game does not admit.
const REFUSED: Index = Index {
    block: u64::MAX,
    slot: 0,
};

/// What is fetched for a group before it is needed.
#[derive(Clone, Copy)]
enum Ahead {
    Nothing,
    Blocks(Stored),
    /// The game reads its `tiny` table in its own way.
    Scores,
}

struct Values<'t, 'a, G: Game, I, P> {
    table: &'t Table<'a, G>,
    ahead: Ahead,
    positions: I,
    present: P,
    group: [Option<G::Position>; GROUP],
    indices: [Index; GROUP],
    scores: [Option<i64>; GROUP],
    waiting: Range<usize>,
}

impl<G: Game, I: Iterator<Item = G::Position>, P> Values<'_, '_, G, I, P> {
    #[inline(never)]
    fn read_ahead(&mut self, stored: Stored) {
        let (table, bytes) = (self.table, self.table.file.as_bytes());
        let mut count = 0;
        while count < GROUP
            && let Some(position) = self.positions.next()
        {
            (self.group[count], self.indices[count]) = match table.game.admit(position) {
                Ok(position) => {
                    let index = table.game.index(position);
                    table.reads(stored, position, index, |entry, _| prefetch(bytes, entry));
                    (Some(position), index)
                }
                Err(_) => (Some(position), REFUSED),
            };
            count += 1;
        }
        for (&position, &index) in self.group.iter().zip(&self.indices).take(count) {
            if let (Some(position), true) = (position, index.block != REFUSED.block) {
                table.reads(stored, position, index, |entry, slot| {
                    if let Some(entry) = array_at(bytes, entry) {
                        prefetch(bytes, Entry::decode(entry).word_offset(slot));
                    }
                });
            }
        }
        self.waiting = 0..count;
    }

    /// The next position, and its score if the game found that with the rest of its group.
    #[inline(never)]
    fn next_scored(&mut self) -> Option<(G::Position, Option<i64>)> {
        if self.waiting.is_empty() {
            self.group.fill_with(|| self.positions.next());
            self.waiting = 0..self.group.iter().flatten().count();
            let (game, source) = (&self.table.game, self.table.source());
            game.tiny_scores(source, &self.group, &mut self.scores);
        }
        let nth = self.waiting.next()?;
        Some((self.group[nth]?, self.scores[nth].take()))
    }
}

impl<G: Game, I, P, T> Iterator for Values<'_, '_, G, I, P>
where
    I: Iterator<Item = G::Position>,
    P: Fn(&G, G::Position, i64) -> T + Copy,
{
    type Item = Result<T, Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (table, present) = (self.table, self.present);
        let stored = match self.ahead {
            Ahead::Blocks(stored) => stored,
            Ahead::Nothing => {
                let position = self.positions.next()?;
                return Some(play::Playable::probe(table, position, present));
            }
            Ahead::Scores => {
                return Some(match self.next_scored()? {
                    (position, Some(score)) => Ok(present(&table.game, position, score)),
                    (position, None) => table.full_probe_out_of_line(position, present),
                });
            }
        };
        if self.waiting.is_empty() {
            self.read_ahead(stored);
        }
        let nth = self.waiting.next()? % GROUP;
        let (position, index) = (self.group[nth]?, self.indices[nth]);
        if index.block == REFUSED.block {
            return Some(play::Playable::probe(table, position, present));
        }
        let score = table.packed_score(stored, position, index);
        Some(score.map(|score| present(&table.game, position, score)))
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
