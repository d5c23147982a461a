//! The moves of many keys at once, which is how a solver asks for them.

use alloc::vec::Vec;

use super::Rules;
use super::node::{Node, steps};

/// A move, or one outcome of a throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// What a move adds to the result, from the first player's side; or an outcome's weight.
    pub score: i64,
    /// The position that it leads to.
    pub to: Node,
}

/// The positions of some keys, each with its edges.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    /// Whether the caller needs the kind and the result of each edge's node. Without this they may
    /// be left as a choice and 0, which saves generating every successor's moves.
    pub looks_ahead: bool,
    /// Each position, with the count of its edges.
    pub nodes: Vec<(Node, usize)>,
    /// The edges of the first position, then those of the second, and so on.
    pub edges: Vec<Edge>,
}

impl Expansion {
    /// A batch ends once it has so many edges, so that it stays in the processor's cache.
    pub const FULL: usize = 1 << 9;

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
    }

    /// Each position and its edges.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&Node, &[Edge])> {
        let mut rest = &self.edges[..];
        self.nodes.iter().map(move |(node, count)| {
            let edges;
            (edges, rest) = rest.split_at(*count);
            (node, edges)
        })
    }

    /// Expands the first of `keys`, and more of them until it is full. It stops short at a key that
    /// is too wide for the rules.
    pub fn fill<R: Rules>(&mut self, rules: &R, keys: &[u128]) {
        match self.looks_ahead {
            true => self.fill_with(rules, keys, Node::of),
            false => self.fill_with(rules, keys, Node::unexamined),
        }
    }

    #[inline(always)]
    fn fill_with<R: Rules>(
        &mut self,
        rules: &R,
        keys: &[u128],
        successor: impl Fn(&R, R::Position) -> Node,
    ) {
        self.clear();
        for key in keys.iter().map_while(|&key| key.try_into().ok()) {
            let (position, first) = (rules.position(key), self.edges.len());
            steps(rules, position).for_each(|step| {
                let (score, to) = (step.score, successor(rules, step.next));
                self.edges.push(Edge { score, to });
            });
            let count = self.edges.len() - first;
            let node = Node::unexamined(rules, position).examined(rules, position, count > 0);
            self.nodes.push((node, count));
            if self.edges.len() >= Expansion::FULL {
                break;
            }
        }
    }
}
