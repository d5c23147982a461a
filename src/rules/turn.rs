//! The transient positions that follow a position, which no table stores.
//!
//! A *turn* is a position, all the transient positions that play can pass through from it, and the
//! *ends*, which are the first positions after those that are not transient. Each key appears once,
//! however many ways lead to it.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::expansion::{Edge, Expansion};
use super::node::{Kind, Node};
use crate::{Error, PositionError, Side};

/// The most moves and outcomes in one turn. Without a limit, rules whose transient positions never
/// end would take all the memory.
pub const MOST_LINKS: usize = 1 << 22;

/// Gives the moves of some keys, as [`AnyGame::expand`](crate::any::AnyGame::expand) does.
pub type Expand<'e> = &'e dyn Fn(&[u128], &mut Expansion) -> Result<(), Error>;

/// A move or an outcome within a turn.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// A move's score for its mover, or an outcome's weight.
    pub score: i64,
    /// The place of the next position among the turn's [nodes](Turn::nodes).
    pub to: u32,
    /// Whether the other side moves there.
    pub changes_mover: bool,
}

/// Why a turn could not be listed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TurnError {
    #[error(transparent)]
    Game(#[from] Error),
    #[error("play can come back to the transient position of key {key} without a stored one")]
    Cycle { key: u128 },
    #[error("the transient positions that follow have more than {MOST_LINKS} moves")]
    TooLong,
    #[error("the position of key {expected} has the key {found}")]
    KeyMismatch { expected: u128, found: u128 },
}

impl From<TurnError> for Error {
    fn from(error: TurnError) -> Error {
        match error {
            TurnError::Game(error) => error,
            broken => Error::Rules(Box::new(broken)),
        }
    }
}

/// One turn at a time, whose memory is kept for the next. Each position has a *place*. The one that
/// the turn starts at has place 0, and a second place if it is also an end.
#[derive(Debug, Default)]
pub struct Turn {
    nodes: Vec<Node>,
    /// Where the links of each place are. An end has none.
    spans: Vec<Range<usize>>,
    links: Vec<Link>,
    /// The places of the transient positions after the first, and their keys.
    transient: Vec<u32>,
    transient_keys: Vec<u128>,
    /// A hash table of places by key, in which 0 marks a free slot.
    memo: Vec<u32>,
    expansion: Expansion,
}

impl Turn {
    /// The sorted turn that starts at the position of a key. With `looks_ahead`, its ends say
    /// whether they are finished.
    pub fn at(key: u128, expand: Expand, looks_ahead: bool) -> Result<Turn, TurnError> {
        let (mut turn, mut first) = (Turn::default(), Expansion::default());
        (turn.expansion.looks_ahead, first.looks_ahead) = (looks_ahead, looks_ahead);
        expand(&[key], &mut first)?;
        let (node, edges) = (first.iter().next()).ok_or(Error::from(PositionError::NotInGame))?;
        turn.list(node, edges, expand)?;
        turn.sort()?;
        Ok(turn)
    }

    /// Lists the turn that starts at a position with these edges.
    pub fn list(&mut self, node: &Node, edges: &[Edge], expand: Expand) -> Result<(), TurnError> {
        self.memo.clear();
        let slots = (4 * self.nodes.len()).next_power_of_two().max(64);
        self.memo.resize(slots, 0);
        self.nodes.clear();
        self.spans.clear();
        self.links.clear();
        self.transient.clear();
        self.transient_keys.clear();

        self.nodes.push(*node);
        self.spans.push(0..0);
        self.link(0, node, edges);
        let (mut expansion, mut done) = (core::mem::take(&mut self.expansion), 0);
        while done < self.transient.len() {
            expand(&self.transient_keys[done..], &mut expansion)?;
            for (node, edges) in expansion.iter() {
                let (expected, found) = (self.transient_keys[done], node.key);
                if expected != found {
                    return Err(TurnError::KeyMismatch { expected, found });
                }
                self.link(self.transient[done] as usize, node, edges);
                done += 1;
            }
            if self.links.len() > MOST_LINKS {
                return Err(TurnError::TooLong);
            }
        }
        self.expansion = expansion;
        Ok(())
    }

    #[inline]
    fn link(&mut self, place: usize, node: &Node, edges: &[Edge]) {
        let first = self.links.len();
        let is_negated = node.kind != Kind::Chance && node.mover == Side::Min;
        for &Edge { score, ref to } in edges {
            let link = Link {
                score: if is_negated {
                    score.saturating_neg()
                } else {
                    score
                },
                to: self.place_of(to),
                changes_mover: to.mover != node.mover,
            };
            self.links.push(link);
        }
        (self.nodes[place], self.spans[place]) = (*node, first..self.links.len());
    }

    /// The place of a position, which is added if it is new.
    #[inline(always)]
    fn place_of(&mut self, node: &Node) -> u32 {
        let slot = self.slot_of(node.key);
        if self.memo[slot] != 0 {
            return self.memo[slot];
        }
        let place = self.nodes.len() as u32;
        self.memo[slot] = place;
        self.nodes.push(*node);
        self.spans.push(0..0);
        if node.is_transient {
            self.transient.push(place);
            self.transient_keys.push(node.key);
        }
        if 2 * self.nodes.len() > self.memo.len() {
            self.grow_memo();
        }
        place
    }

    /// The slot of the memo that has this key, or else the free one where it belongs.
    #[inline(always)]
    fn slot_of(&self, key: u128) -> usize {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let hash = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(ODD)).wrapping_mul(ODD);
        let mut slot = (hash >> (64 - self.memo.len().trailing_zeros())) as usize;
        while self.memo[slot] != 0 && self.nodes[self.memo[slot] as usize].key != key {
            slot = (slot + 1) & (self.memo.len() - 1);
        }
        slot
    }

    #[cold]
    fn grow_memo(&mut self) {
        self.memo = vec![0; 4 * self.memo.len()];
        for place in 1..self.nodes.len() {
            let slot = self.slot_of(self.nodes[place].key);
            self.memo[slot] = place as u32;
        }
    }

    /// The place of the transient position that has this key.
    pub(super) fn place_of_transient(&self, key: u128) -> Option<usize> {
        let place = self.memo[self.slot_of(key)] as usize;
        (self.nodes[place].key == key).then_some(place)
    }

    /// Its positions, by place.
    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Its ends, each with its place.
    #[inline]
    pub fn ends(&self) -> impl Iterator<Item = (usize, &Node)> {
        let nodes = self.nodes.iter().enumerate().skip(1);
        nodes.filter(|(_, node)| !node.is_transient)
    }

    /// The moves or the outcomes of the position at a place.
    #[inline]
    pub fn links(&self, place: usize) -> &[Link] {
        &self.links[self.spans[place].clone()]
    }

    /// The place of every position but the ends. Once the turn is [sorted](Turn::sort), each comes
    /// after all those that it leads to. Place 0 comes last.
    #[inline]
    pub fn backward(&self) -> impl Iterator<Item = usize> {
        let transient = self.transient.iter().rev();
        transient.map(|&place| place as usize).chain([0])
    }

    /// Orders the transient positions, and refuses a cycle of them.
    pub fn sort(&mut self) -> Result<(), TurnError> {
        // Positions are found level by level, so most turns are in order already.
        let leads_back = |&place: &u32| {
            let is_earlier = |to: u32| to <= place && self.nodes[to as usize].is_transient;
            self.links(place as usize)
                .iter()
                .any(|it| is_earlier(it.to))
        };
        if !self.transient.iter().any(leads_back) {
            return Ok(());
        }
        #[derive(Clone, Copy)]
        enum Visit {
            Due,
            OnPath,
            Done,
        }
        let (mut visits, mut order) = (vec![Visit::Due; self.nodes.len()], Vec::new());
        let mut path = vec![(0, self.links(0).iter())];
        while let Some((place, links)) = path.last_mut() {
            let Some(&Link { to, .. }) = links.next() else {
                visits[*place as usize] = Visit::Done;
                order.push(*place);
                path.pop();
                continue;
            };
            let (next, visit) = (&self.nodes[to as usize], &mut visits[to as usize]);
            match visit {
                Visit::OnPath => return Err(TurnError::Cycle { key: next.key }),
                Visit::Due if next.is_transient => {
                    *visit = Visit::OnPath;
                    path.push((to, self.links(to as usize).iter()));
                }
                _ => {}
            }
        }
        self.transient = order.into_iter().rev().skip(1).collect();
        Ok(())
    }
}
