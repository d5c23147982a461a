//! A hash of some random games. A table stores it, so that opening notices most changes to rules
//! that have kept their name.
//!
//! It does not depend on the order of the moves, or on which image of a position is played.

use super::Scoring;
use super::node::Node;
use crate::Error;
use crate::format::retrieval::mix;

/// The games end once they have looked at so many moves, which keeps opening quick.
const MOVES: usize = 1 << 13;

/// `successors` gives each move's score and the position after it, and `node` describes a position.
pub fn fingerprint<P: Clone, Successors: IntoIterator<Item = (i64, P)>>(
    scoring: Scoring,
    start: P,
    node: impl Fn(&P) -> Node,
    successors: impl Fn(P) -> Result<Successors, Error>,
) -> Result<u64, Error> {
    let (mut hash, mut position, mut moves) = (0_u64, start.clone(), 0);
    while moves < MOVES {
        let (from, mut sum, mut chosen) = (node(&position), 0_u64, None);
        for (score, next) in successors(position)? {
            // The least of these hashes is a random choice among the moves.
            let edge = absorb(hash, from.edge_to(scoring, score, &node(&next)));
            if chosen.as_ref().is_none_or(|&(least, _)| edge < least) {
                chosen = Some((edge, next));
            }
            (sum, moves) = (sum.wrapping_add(edge), moves + 1);
        }
        (hash, moves) = (absorb(hash, [sum]), moves + 1);
        position = chosen.map_or_else(|| start.clone(), |(_, next)| next);
    }
    Ok(hash)
}

fn absorb<const N: usize>(hash: u64, words: [u64; N]) -> u64 {
    let absorb = |hash: u64, word| mix(hash ^ word).wrapping_add(1);
    words.into_iter().fold(hash, absorb)
}
