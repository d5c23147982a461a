//! Many probes at once. A probe of a large table waits twice for memory, for the directory entry
//! and then for the value. Here each wait is started for a whole group before any is needed.

use super::prefetch::prefetch;
use super::{Entry, Table};
use crate::bytes::array_at;
use crate::{Error, Game, Index};

const GROUP: usize = 64;

impl<G: Game> Table<'_, G> {
    /// The value of each position, in order. On a table larger than the processor's cache this is
    /// several times faster than [`Table::value`] in a loop. It reads up to 64 positions ahead.
    pub fn values(
        &self,
        positions: impl IntoIterator<Item = G::Position>,
    ) -> impl Iterator<Item = Result<G::Value, Error>> {
        Values {
            table: self,
            positions: positions.into_iter().fuse(),
            group: [None; GROUP],
            waiting: 0..0,
        }
    }
}

/// A position read ahead, with its index unless the game refused it.
type Ahead<G> = (<G as Game>::Position, Option<Index>);

struct Values<'t, 'a, G: Game, I> {
    table: &'t Table<'a, G>,
    positions: I,
    group: [Option<Ahead<G>>; GROUP],
    waiting: core::ops::Range<usize>,
}

impl<G: Game, I: Iterator<Item = G::Position>> Values<'_, '_, G, I> {
    fn read_ahead(&mut self) {
        let table = self.table;
        let bytes = table.file.as_bytes();
        let mut count = 0;
        for (ahead, position) in self.group.iter_mut().zip(&mut self.positions) {
            count += 1;
            *ahead = Some(match table.game.admit(position) {
                Ok(position) => {
                    let index = table.game.index(position);
                    prefetch(bytes, table.entry_offset(index).unwrap_or(0));
                    (position, Some(index))
                }
                Err(_) => (position, None),
            });
        }
        for index in self.group[..count]
            .iter()
            .filter_map(|ahead| ahead.as_ref()?.1)
        {
            if let Some(entry) = table.entry_offset(index).and_then(|at| array_at(bytes, at)) {
                prefetch(bytes, Entry::decode(entry).word_offset(index.slot));
            }
        }
        self.waiting = 0..count;
    }
}

impl<G: Game, I: Iterator<Item = G::Position>> Iterator for Values<'_, '_, G, I> {
    type Item = Result<G::Value, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.waiting.is_empty() {
            self.read_ahead();
        }
        let table = self.table;
        Some(match self.group[self.waiting.next()?]? {
            (position, Some(index)) => {
                let score = table.score_at(position, index);
                score.map(|score| table.game.value(position, score))
            }
            (refused, None) => table.value(refused),
        })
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
