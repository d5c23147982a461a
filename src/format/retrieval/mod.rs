//! A *retrieval structure* maps each key that it was built with to a symbol, and any other key to
//! noise. It holds no keys, so it takes little more than the entropy of the symbols.
//!
//! A key walks down a tree. The upper nodes test its *features*, which cost nothing because the
//! reader works them out from the position. The lower ones are a code for the symbols of the keys
//! that come that way: each is a *decision* between a common branch and a rare one, and reads bits
//! of the key's *shard*.
//!
//! Storing a decision for each key would take a bit, however lopsided it is. So the shard's first
//! [ribbon](ribbon) is a filter, which holds some zeros for each rare key alone. A common key gets
//! noise from it, and leaves at its first one for no space at all. Only the keys that pass have
//! their branch stored, in the second ribbon.
//!
//! ```text
//! shards: u32 | nodes: u32 | the nodes | the start of each ribbon, and the end: u32 | the ribbons
//! ```

pub mod ribbon;

use crate::Error;
use crate::format::MIXER;
use crate::table::source::Span;

/// The most nodes on the way from the root to a leaf.
pub const MAX_DEPTH: u32 = 64;
/// The most features that a key has.
pub const FEATURES: u32 = 10;
/// The greatest value of a feature.
pub const MAX_FEATURE: u32 = 63;
/// The greatest symbol.
pub const MAX_SYMBOL: u32 = (1 << 22) - 1;
/// The bytes before the nodes.
pub const HEAD_LEN: u64 = 8;

/// What a lookup needs to know about a key.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// Tells the key from the others of its shard. It must look random: see [`mix`].
    pub hash: u64,
    /// Chooses the shard. It must look random too, but keys that are probed together may share it.
    pub place: u32,
    pub features: Features,
}

/// Small numbers that help to predict a key's symbol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(u64);

impl Features {
    /// Each number is at most [`MAX_FEATURE`].
    #[inline(always)]
    pub fn new<const N: usize>(numbers: [u32; N]) -> Features {
        const { assert!(N <= FEATURES as usize) };
        let pack = |packed, &number| packed << 6 | u64::from(number);
        Features(numbers.iter().rev().fold(0, pack))
    }

    #[inline(always)]
    pub fn get(self, feature: u32) -> u32 {
        self.0.unbounded_shr(6 * feature) as u32 & MAX_FEATURE
    }
}

/// A node's first child follows it, and its second lies `skip` nodes after the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// The first child is for keys whose feature is at most `limit`.
    Test {
        feature: u32,
        limit: u32,
        skip: u32,
    },
    /// The first child is the common branch. A rare key has so many zeros in the filter.
    Decision {
        zeros: u32,
        skip: u32,
    },
    Leaf {
        symbol: u32,
    },
}

impl Node {
    const DECISION: u32 = 14;
    const LEAF: u32 = 15;

    pub fn encode(self) -> [u8; 4] {
        let (kind, small, large) = match self {
            Node::Test {
                feature,
                limit,
                skip,
            } => (feature, limit, skip),
            Node::Decision { zeros, skip } => (Node::DECISION, zeros, skip),
            Node::Leaf { symbol } => (Node::LEAF, 0, symbol),
        };
        (kind | small << 4 | large << 10).to_le_bytes()
    }

    #[inline(always)]
    fn decode(bytes: [u8; 4]) -> Node {
        let bits = u32::from_le_bytes(bytes);
        let (small, skip) = (bits >> 4 & 63, bits >> 10);
        match bits & 15 {
            Node::DECISION => Node::Decision { zeros: small, skip },
            Node::LEAF => Node::Leaf { symbol: skip },
            feature => Node::Test {
                feature,
                limit: small,
                skip,
            },
        }
    }
}

/// Scrambles a number. No two numbers give the same result.
#[inline(always)]
pub fn mix(number: u64) -> u64 {
    let round = |bits: u64| (bits ^ bits >> 32).wrapping_mul(MIXER);
    let bits = round(round(number));
    bits ^ bits >> 32
}

/// Divides all places into equal shares. Returns the share that a place falls in, and its place
/// within that share.
#[inline(always)]
pub fn share(place: u32, shares: u32) -> (u32, u32) {
    let scaled = u64::from(place) * u64::from(shares);
    ((scaled >> 32) as u32, scaled as u32)
}

/// The number of a key's bit in a ribbon: the `nth` of those for the decision after `earlier` others.
#[inline(always)]
pub fn bit_number(earlier: u32, nth: u32) -> u32 {
    64 * earlier + nth
}

/// Whether a key has all its zeros for a decision.
#[inline(always)]
pub fn passes(filter: &[u8], hash: u64, earlier: u32, zeros: u32) -> bool {
    (0..zeros).all(|nth| !ribbon::read(filter, hash, bit_number(earlier, nth)))
}

/// The symbol of a key in the structure that fills `span`.
#[inline(always)]
pub fn retrieve(span: Span<'_>, key: Key) -> Result<u32, Error> {
    let [shards, nodes] = numbers(span, 0)?;
    let tree_end = HEAD_LEN + 4 * u64::from(nodes);
    // The shard is found before the tree is walked, so that their cache misses overlap.
    let shard = u64::from(share(key.place, shards).0);
    let [start, middle, end] = numbers(span, tree_end + 8 * shard)?.map(u64::from);
    let (filter, branches) = (span.part(start..middle)?, span.part(middle..end)?);
    let (filter, branches) = (filter.bytes()?, branches.bytes()?);
    let tree = span.part(HEAD_LEN..tree_end)?.bytes()?.as_chunks().0;

    let (mut at, mut decisions) = (0, 0);
    for _ in 0..MAX_DEPTH {
        let Some(&node) = tree.get(at) else { break };
        let (is_second, skip) = match Node::decode(node) {
            Node::Leaf { symbol } => return Ok(symbol),
            Node::Test {
                feature,
                limit,
                skip,
            } => (key.features.get(feature) > limit, skip),
            Node::Decision { zeros, skip } => {
                let is_rare = passes(filter, key.hash, decisions, zeros)
                    && ribbon::read(branches, key.hash, bit_number(decisions, 0));
                decisions += 1;
                (is_rare, skip)
            }
        };
        at += 1 + core::hint::select_unpredictable(is_second, skip as usize, 0);
    }
    Err(span.damaged())
}

/// The `N` values of type u32 at an offset.
#[inline(always)]
pub(crate) fn numbers<const N: usize>(span: Span<'_>, offset: u64) -> Result<[u32; N], Error> {
    let bytes = span.part(offset..offset + 4 * N as u64)?.bytes()?;
    let words: &[_; N] = bytes
        .as_chunks()
        .0
        .first_chunk()
        .ok_or_else(|| span.damaged())?;
    Ok(words.map(u32::from_le_bytes))
}
