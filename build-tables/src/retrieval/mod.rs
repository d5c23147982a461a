//! Writes a retrieval structure, which maps keys to symbols without storing the keys. The library's
//! `format::retrieval` describes it.

mod ribbon;
mod tree;

use fearless_simd::Level;
use retrotab::internal::retrieval::{
    Features, HEAD_LEN, Key, MAX_SYMBOL, Node, bit_number, passes, share,
};
use rustc_hash::FxHashMap;

use crate::simd::dispatch;
use ribbon::{Solver, Wanted};
use tree::{Class, Tree};

/// The bits in a shard. Its two offsets add under 1% to this, and a larger shard would need more
/// slack.
const SHARD_BITS: u64 = 8192;

/// The keys of one structure. It suits up to some millions of keys and some hundreds of symbols.
#[derive(Default)]
pub struct Keys {
    keys: Vec<Member>,
    classes: Vec<Class>,
    class_numbers: FxHashMap<(Features, u32), u32>,
    symbols: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Member {
    hash: u64,
    place: u32,
    class: u32,
}

/// A decision on the way to a class's leaf.
#[derive(Clone, Copy)]
struct Turn {
    zeros: u8,
    is_rare: bool,
}

impl Keys {
    /// The memory that a key takes until it is encoded.
    pub const BYTES_A_KEY: u64 = size_of::<Member>() as u64;

    /// Keys come in the order of their places. The bytes depend on the order of all of them.
    #[inline(always)]
    pub fn push(&mut self, key: Key, symbol: u32) {
        debug_assert!(self.keys.last().is_none_or(|last| last.place <= key.place));
        let class = match self.class_numbers.get(&(key.features, symbol)) {
            Some(&class) => class,
            None => self.new_class(key.features, symbol),
        };
        let Key { hash, place, .. } = key;
        self.keys.push(Member { hash, place, class });
    }

    #[cold]
    fn new_class(&mut self, features: Features, symbol: u32) -> u32 {
        assert!(symbol <= MAX_SYMBOL, "a leaf holds the symbol");
        let known = self.symbols.iter().position(|&known| known == symbol);
        let letter = known.unwrap_or(self.symbols.len()) as u32;
        self.symbols.extend(known.is_none().then_some(symbol));
        let number = self.classes.len() as u32;
        self.class_numbers.insert((features, symbol), number);
        self.classes.push(Class {
            features,
            letter,
            count: 0,
        });
        number
    }

    /// Returns the structure's bytes, or `None` if two keys have the same hash and shard but
    /// different symbols.
    pub fn encode(mut self, vectors: Level) -> Option<Vec<u8>> {
        for key in &self.keys {
            self.classes[key.class as usize].count += 1;
        }
        let tree = Tree::fit(&mut self.classes.clone(), &self.symbols);
        let paths = Paths::new(&tree.nodes, &self.classes, &self.symbols);
        let shards = tree.bits.div_ceil(SHARD_BITS) as u32;

        let mut bytes = [shards, tree.nodes.len() as u32]
            .map(u32::to_le_bytes)
            .concat();
        bytes.extend(tree.nodes.iter().flat_map(|node| node.encode()));
        let offsets_start = HEAD_LEN as usize + 4 * tree.nodes.len();
        bytes.resize(offsets_start + 4 * (2 * shards as usize + 1), 0);
        let offsets = dispatch!(scalar: vectors, self.append_shards(shards, &paths, &mut bytes))?;
        for (slot, offset) in bytes[offsets_start..]
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(offsets)
        {
            *slot = (offset as u32).to_le_bytes();
        }
        Some(bytes)
    }

    /// Returns where each ribbon starts, and where the last one ends.
    #[inline(always)]
    fn append_shards(&self, shards: u32, paths: &Paths, bytes: &mut Vec<u8>) -> Option<Vec<usize>> {
        let (mut offsets, mut rest) = (vec![bytes.len()], &self.keys[..]);
        let (mut solver, mut wanted) = (Solver::default(), Vec::new());
        for shard in 0..shards {
            let keys;
            (keys, rest) =
                rest.split_at(rest.partition_point(|key| share(key.place, shards).0 == shard));

            wanted.clear();
            for &Member { hash, class, .. } in keys {
                for (turn, earlier) in paths.of(class).iter().zip(0..) {
                    for nth in 0..if turn.is_rare { turn.zeros.into() } else { 0 } {
                        let (number, bit) = (bit_number(earlier, nth), false);
                        wanted.push(Wanted { hash, number, bit });
                    }
                }
            }
            let filter = bytes.len();
            solver.solve(&wanted, bytes)?;
            offsets.push(bytes.len());

            wanted.clear();
            for &Member { hash, class, .. } in keys {
                for (turn, earlier) in paths.of(class).iter().zip(0..) {
                    if turn.is_rare || passes(&bytes[filter..], hash, earlier, turn.zeros.into()) {
                        let (number, bit) = (bit_number(earlier, 0), turn.is_rare);
                        wanted.push(Wanted { hash, number, bit });
                    }
                }
            }
            solver.solve(&wanted, bytes)?;
            offsets.push(bytes.len());
        }
        Some(offsets)
    }
}

/// The decisions of each class.
struct Paths {
    turns: Vec<Turn>,
    starts: Vec<u32>,
}

impl Paths {
    fn new(nodes: &[Node], classes: &[Class], symbols: &[u32]) -> Paths {
        let (mut turns, mut starts) = (Vec::new(), vec![0]);
        for class in classes {
            let symbol = symbols[class.letter as usize];
            let mut at = 0;
            loop {
                let (is_second, skip) = match nodes[at] {
                    Node::Leaf { .. } => break,
                    Node::Test {
                        feature,
                        limit,
                        skip,
                    } => (class.features.get(feature) > limit, skip),
                    Node::Decision { zeros, skip } => {
                        let common = &nodes[at + 1..][..skip as usize];
                        let (zeros, is_rare) =
                            (zeros as u8, !common.contains(&Node::Leaf { symbol }));
                        turns.push(Turn { zeros, is_rare });
                        (is_rare, skip)
                    }
                };
                at += 1 + if is_second { skip as usize } else { 0 };
            }
            starts.push(turns.len() as u32);
        }
        Paths { turns, starts }
    }

    #[inline(always)]
    fn of(&self, class: u32) -> &[Turn] {
        let class = class as usize;
        &self.turns[self.starts[class] as usize..self.starts[class + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use retrotab::internal::retrieval::mix;

    use super::*;

    #[test]
    fn keys_that_contradict_each_other_are_refused() {
        let mut keys = Keys::default();
        for symbol in [1, 2] {
            let key = Key {
                hash: mix(7),
                place: 0,
                features: Features::default(),
            };
            keys.push(key, symbol);
        }
        assert!(keys.encode(Level::new()).is_none());
    }
}
