//! The moves within a low part, as a list of edges between *columns*: vectors that hold one slot
//! of many bands. The column of a low part is twice its slot, plus its parity. A *sheet* is all
//! the columns of those bands.

use fearless_simd::{Simd, SimdInt};
use retrotab::internal::places;
use retrotab::internal::staircase::{Layout, Split, movable, parity, patterns};

use super::Scores;
use crate::simd::Lane;

pub fn column(layout: &Layout, low: u64) -> u32 {
    2 * layout.slot(low) as u32 + parity(low)
}

struct Edge<T> {
    from: u32,
    to: u32,
    /// The mover's score, for each parity that the first player's low parts may have.
    scores: [T; 2],
}

/// The edges among low parts with a given number of ones. An edge comes before every edge out of
/// its target, and a narrower low part uses a prefix of the list.
pub struct LowMoves<T> {
    edges: Vec<Edge<T>>,
    /// For each width, the number of edges that a low part of that width uses.
    ends: Vec<usize>,
}

/// What the bands of a batch have in common.
pub struct Pass<'p, T> {
    pub width: u32,
    /// The parity of the low parts in which the first player moves.
    pub first_parity: usize,
    /// The mask that clears a value's named move, if the kernel names moves.
    pub value_bits: Option<T>,
    pub is_known: Option<&'p [bool]>,
}

impl<T: Lane> LowMoves<T> {
    pub fn new(layout: &Layout, scores: &Scores<T>, ones: u32) -> Self {
        let widest = match layout.split {
            Split::Bits(width) => width,
            Split::Ones(_) => layout.bits - (layout.ones - ones),
        };
        let edge = |low: u64, place: u32| {
            let [first, second] = scores.of(low, place, 0);
            Edge {
                from: column(layout, low),
                to: column(layout, low + (1 << place)),
                scores: if parity(low) == 0 {
                    [first, second]
                } else {
                    [second, first]
                },
            }
        };
        let (mut edges, mut ends) = (Vec::new(), vec![0; widest as usize + 1]);
        for top in ones - 1..widest {
            let lows = || patterns(top, ones - 1).map(|rest| rest | 1 << top);
            for low in lows() {
                edges.extend(places(movable(low, top + 1)).map(|place| edge(low, place)));
            }
            ends[top as usize + 1] = edges.len();
            if top + 1 < widest {
                edges.extend(lows().map(|low| edge(low, top)));
            }
        }
        LowMoves { edges, ends }
    }

    /// Raises each column to the best of its moves, unless it is known.
    #[inline(always)]
    pub fn apply<S: Simd, V: SimdInt<S, Element = T>, const N: usize>(
        &self,
        simd: S,
        sheets: [&mut [V]; N],
        pass: Pass<'_, T>,
    ) {
        let Pass {
            width,
            first_parity,
            value_bits,
            is_known,
        } = pass;
        let edges = self.edges[..self.ends[width as usize]].iter().rev();
        let all_bits = T::narrow(-1);
        match (is_known, value_bits) {
            (None, None) => follow(simd, edges, sheets, first_parity, all_bits),
            (None, Some(bits)) => follow(simd, edges, sheets, first_parity, bits),
            (Some(is_known), bits) => {
                let edges = edges.filter(|edge| !is_known[edge.from as usize]);
                follow(simd, edges, sheets, first_parity, bits.unwrap_or(all_bits));
            }
        }
    }
}

#[inline(always)]
fn follow<'e, S: Simd, T: Lane, V: SimdInt<S, Element = T>, const N: usize>(
    simd: S,
    edges: impl Iterator<Item = &'e Edge<T>>,
    sheets: [&mut [V]; N],
    first_parity: usize,
    value_bits: T,
) {
    let value_bits = V::splat(simd, value_bits);
    // With one length, one test of an edge's bounds serves every sheet.
    let len = sheets[0].len();
    let mut sheets = sheets.map(|columns| &mut columns[..len]);
    for edge in edges {
        let (from, to) = (edge.from as usize, edge.to as usize);
        let score = V::splat(simd, edge.scores[first_parity % 2]);
        for columns in &mut sheets {
            columns[from] = columns[from].max(score - (columns[to] & value_bits));
        }
    }
}
