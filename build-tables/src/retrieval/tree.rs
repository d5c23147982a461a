//! Fits the decision tree to the keys. It uses only integers, so every machine finds the same tree.
//!
//! From the root down, the test that saves the most entropy splits the keys, and stays if it saves
//! more bits than its nodes take. Each part that is left gets a Huffman tree of decisions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use retrotab::internal::places;
use retrotab::internal::retrieval::{FEATURES, Features, MAX_FEATURE, Node};

/// Leaves room for the deepest Huffman tree of 2^32 keys, which has 47 levels.
const MOST_TESTS: u32 = 16;
const NODE_BITS: u64 = 32;
const VALUES: usize = MAX_FEATURE as usize + 1;
/// A test is chosen on at most so many classes.
const SAMPLE: usize = 1 << 14;
/// Fixed-point logarithms have this many bits after the point.
const POINT: u32 = 16;

/// The keys that share their features and their symbol.
#[derive(Clone, Copy)]
pub struct Class {
    pub features: Features,
    /// The place of its symbol in the list of symbols.
    pub letter: u32,
    pub count: u32,
}

/// The nodes of a subtree, and the bits that they and their keys will take.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub bits: u64,
}

impl Tree {
    pub fn fit(classes: &mut [Class], symbols: &[u32]) -> Tree {
        Tree::below(0, classes, symbols)
    }

    fn below(tests: u32, classes: &mut [Class], symbols: &[u32]) -> Tree {
        let mut counts = vec![0; symbols.len()];
        for class in &*classes {
            counts[class.letter as usize] += u64::from(class.count);
        }
        let code = Tree::code(&counts, symbols);
        let may_pay = tests < MOST_TESTS && code.bits > 8 * NODE_BITS;
        let Some((feature, limit)) = may_pay.then(|| best_test(classes, &counts)).flatten() else {
            return code;
        };
        let mut low = 0;
        for at in 0..classes.len() {
            let is_low = classes[at].features.get(feature) <= limit;
            classes.swap(low, at);
            low += usize::from(is_low);
        }
        let (low, high) = classes.split_at_mut(low);
        let [low, high] = [low, high].map(|classes| Tree::below(tests + 1, classes, symbols));
        let skip = low.nodes.len() as u32;
        let test = Node::Test {
            feature,
            limit,
            skip,
        };
        std::cmp::min_by_key(code, Tree::join(test, 0, low, high), |tree| tree.bits)
    }

    fn code(counts: &[u64], symbols: &[u32]) -> Tree {
        let leaf = |symbol| Tree {
            nodes: vec![Node::Leaf { symbol }],
            bits: NODE_BITS,
        };
        let (mut trees, mut waiting) = (Vec::new(), BinaryHeap::new());
        for (&count, &symbol) in counts.iter().zip(symbols).filter(|(count, _)| **count > 0) {
            waiting.push(Reverse((count, trees.len())));
            trees.push(leaf(symbol));
        }
        while let (Some(Reverse(rare)), Some(Reverse(common))) = (waiting.pop(), waiting.pop()) {
            let cost = |zeros: u32| rare.0 * u64::from(zeros + 1) + (common.0 >> zeros);
            let zeros = (0..=common.0.ilog2())
                .min_by_key(|&zeros| cost(zeros))
                .unwrap_or(0);
            let [first, second] = [common.1, rare.1].map(|at| std::mem::take(&mut trees[at]));
            let skip = first.nodes.len() as u32;
            waiting.push(Reverse((rare.0 + common.0, trees.len())));
            let decision = Node::Decision { zeros, skip };
            trees.push(Tree::join(decision, cost(zeros), first, second));
        }
        trees.pop().unwrap_or_else(|| leaf(0))
    }

    fn join(root: Node, bits: u64, first: Tree, second: Tree) -> Tree {
        Tree {
            nodes: [&[root], &first.nodes[..], &second.nodes].concat(),
            bits: NODE_BITS + bits + first.bits + second.bits,
        }
    }
}

/// The feature and the limit that leave the least entropy, unless no test splits the classes.
fn best_test(classes: &[Class], counts: &[u64]) -> Option<(u32, u32)> {
    // Deep in the tree few letters are left, and only those get a column.
    let mut letters = 0;
    let column = |&count: &u64| {
        letters += usize::from(count > 0);
        letters.saturating_sub(1)
    };
    let columns = Vec::from_iter(counts.iter().map(column));
    let mut by_value = vec![0_u32; FEATURES as usize * VALUES * letters];
    let (mut all, mut seen) = (vec![0; letters], [0_u64; FEATURES as usize]);
    for class in classes.iter().step_by(classes.len().div_ceil(SAMPLE)) {
        let column = columns[class.letter as usize];
        all[column] += u64::from(class.count);
        for (feature, seen) in seen.iter_mut().enumerate() {
            let value = class.features.get(feature as u32) as usize;
            by_value[(value * FEATURES as usize + feature) * letters + column] += class.count;
            *seen |= 1 << value;
        }
    }
    let (mut best, mut low) = (None, vec![0; letters]);
    for (feature, seen) in (0..FEATURES).zip(seen) {
        low.fill(0);
        for limit in places(seen ^ 1 << seen.ilog2()) {
            let row = &by_value[(limit * FEATURES + feature) as usize * letters..];
            for (low, &count) in low.iter_mut().zip(row) {
                *low += u64::from(count);
            }
            let high = all.iter().zip(&low).map(|(all, low)| all - low);
            let left = entropy(low.iter().copied()) + entropy(high);
            if best.is_none_or(|(least, _)| left < least) {
                best = Some((left, (feature, limit)));
            }
        }
    }
    best.map(|(_, test)| test)
}

/// The bits, in fixed point, that the symbols of keys with these counts carry.
fn entropy(counts: impl Iterator<Item = u64>) -> u64 {
    let (mut all, mut parts) = (0, 0);
    for count in counts.filter(|&count| count > 0) {
        all += count;
        parts += count * log2(count);
    }
    (all * log2(all.max(1))).saturating_sub(parts)
}

/// The logarithm in fixed point, found by interpolating in a table.
fn log2(number: u64) -> u64 {
    /// The logarithms of 1 to 2 in 256 steps. Squaring a number doubles its logarithm, which
    /// brings the next bit before the point.
    const STEPS: [u64; 257] = {
        let (mut steps, mut step) = ([1 << POINT; 257], 0);
        while step < 256 {
            let (mut number, mut log, mut bit) = ((256 + step as u64) << 22, 0, 0);
            while bit < POINT {
                number = (number * number) >> 30;
                let carried = number >> 31;
                (log, number) = (log << 1 | carried, number >> carried);
                bit += 1;
            }
            steps[step] = log;
            step += 1;
        }
        steps
    };
    let fraction = (number << number.leading_zeros() << 1) >> 40;
    let (step, within) = ((fraction >> 16) as usize, fraction & 0xFFFF);
    let between = ((STEPS[step + 1] - STEPS[step]) * within) >> 16;
    (u64::from(number.ilog2()) << POINT) + STEPS[step] + between
}
