//! The finished positions of a `fast` table from rules. It holds the keys of all the others, so
//! these are found a move after those, with no walk.

use std::collections::VecDeque;

use retrotab::any::{Expansion, Kind};
use retrotab::internal::shards::values::hash;
use retrotab::internal::shards::{Stretch, Tiers};
use retrotab::{AnyTable, Error};
use rustc_hash::FxHashSet;

use crate::workers::Workers;

/// So many keys take 70 MB as a set. With more, each of several passes looks for a share of them.
const KEYS_A_PASS: u64 = 3 << 20;

pub struct Finished {
    stretches: Vec<Stretch>,
    /// The stretches that this pass has yet to look at. It begins with the last, where games end.
    unread: usize,
    /// The passes that have begun, and all of them.
    pass: u64,
    passes: u64,
    seen: FxHashSet<u128>,
    runs: VecDeque<Vec<u128>>,
    /// The table says how many there are, so the search can stop at the last.
    left: u64,
}

impl Finished {
    pub fn new(table: &AnyTable<'_>, stretches: Vec<Stretch>) -> Finished {
        let stored = stretches.iter().map(Stretch::keys).sum();
        let left = table.file().positions().saturating_sub(stored);
        Finished {
            stretches,
            unread: 0,
            pass: 0,
            passes: left.div_ceil(KEYS_A_PASS),
            seen: FxHashSet::default(),
            runs: VecDeque::new(),
            left,
        }
    }

    /// Some more keys, though perhaps none. It is `None` at the end.
    pub fn next_run(
        &mut self,
        table: &AnyTable<'_>,
        workers: &Workers,
    ) -> Result<Option<Vec<u128>>, Error> {
        if self.runs.is_empty() && self.left > 0 {
            for keys in self.look_further(table, workers) {
                let mut keys = keys?;
                keys.retain(|&key| self.seen.insert(key));
                self.left = self.left.saturating_sub(keys.len() as u64);
                self.runs.push_back(keys);
            }
        }
        Ok(self.runs.pop_front())
    }

    fn look_further(
        &mut self,
        table: &AnyTable<'_>,
        workers: &Workers,
    ) -> Vec<Result<Vec<u128>, Error>> {
        if self.unread == 0 && self.pass == self.passes {
            return Vec::new();
        } else if self.unread == 0 {
            (self.unread, self.pass) = (self.stretches.len(), self.pass + 1);
            self.seen.clear();
            return vec![unstored_starts(table).and_then(|keys| self.at_or_after(table, &keys))];
        }
        // Each look takes as many as all before it, up to a few a thread, since the first may do.
        let count = (self.stretches.len() - self.unread).clamp(1, 8 * workers.count());
        let end = self.unread;
        self.unread = end.saturating_sub(count);
        let tasks = self.stretches[self.unread..end].iter().rev().collect();
        workers.map(tasks, |stretch| {
            let stored = Tiers::of(table.source())?.read(stretch)?;
            self.at_or_after(table, &Vec::from_iter(stored.iter().map(|&(key, _)| key)))
        })
    }

    /// This pass's share of the finished keys among these and a move after them. Transient positions
    /// are played through.
    fn at_or_after(&self, table: &AnyTable<'_>, mut keys: &[u128]) -> Result<Vec<u128>, Error> {
        let (mut finished, mut transient, mut met) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut expansion = Expansion {
            looks_ahead: true,
            ..Expansion::default()
        };
        while !keys.is_empty() || !transient.is_empty() {
            if transient.is_empty() {
                met.clear();
                table.rules().expand(keys, &mut expansion)?;
                keys = &keys[expansion.nodes.len()..];
            } else {
                table.rules().expand(&transient, &mut expansion)?;
                transient.drain(..expansion.nodes.len());
            }
            let expanded = expansion.nodes.iter().map(|(node, _)| node);
            let after = expansion.edges.iter().map(|edge| &edge.to);
            for node in expanded.chain(after).filter(|it| it.kind == Kind::Finished) {
                if !node.is_transient && hash(node.key, 0) % self.passes + 1 == self.pass {
                    finished.push(node.key);
                }
            }
            let within = expansion.edges.iter().filter(|edge| edge.to.is_transient);
            transient.extend(
                within
                    .map(|edge| edge.to.key)
                    .filter(|&key| met.insert(key)),
            );
        }
        Ok(finished)
    }
}

fn unstored_starts(table: &AnyTable<'_>) -> Result<Vec<u128>, Error> {
    let mut keys = Vec::new();
    for start in table.starts() {
        let node = *start?.node();
        keys.extend((node.kind == Kind::Finished || node.is_transient).then_some(node.key));
    }
    Ok(keys)
}
