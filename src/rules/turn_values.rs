//! How a probe works out the transient positions of a turn from the stored ones at its ends.

use alloc::vec;
use alloc::vec::Vec;

use super::Scoring;
use super::node::{Kind, Node};
use super::turn::{Expand, Link, Turn};
use crate::{Error, PositionError};

/// A turn, with the value of each place for its mover.
pub struct TurnValues {
    turn: Turn,
    values: Vec<f64>,
}

impl TurnValues {
    /// Those of the turn that starts at `key`. `stored` gives an end's score for its mover.
    pub fn at(
        key: u128,
        expand: Expand,
        stored: &dyn Fn(&Node) -> Result<i64, Error>,
    ) -> Result<TurnValues, Error> {
        // A table cannot tell which ends are finished, so the rules must.
        let turn = Turn::at(key, expand, true)?;
        let result = |node: &Node| node.mover.orient(1) as f64 * node.result as f64;
        let mut values = vec![0.0; turn.nodes().len()];
        for (place, end) in turn.ends() {
            values[place] = match end.kind {
                Kind::Finished => result(end),
                _ => Scoring::mean_of(stored(end)?),
            };
        }
        for place in turn.backward() {
            let (node, links) = (&turn.nodes()[place], turn.links(place));
            let next = |link: &Link| match link.changes_mover {
                true => -values[link.to as usize],
                false => values[link.to as usize],
            };
            let terms = links.iter().map(|link| (link.score as f64, next(link)));
            values[place] = match node.kind {
                Kind::Chance => {
                    let add = |(sum, total), (weight, next)| (sum + weight * next, total + weight);
                    let (sum, total): (f64, f64) = terms.fold((0.0, 0.0), add);
                    sum / total
                }
                Kind::Choice => terms.fold(f64::MIN, |best, (score, next)| best.max(score + next)),
                Kind::Finished | Kind::Goal => result(node),
            };
        }
        Ok(TurnValues { turn, values })
    }

    /// The score of one of its transient positions, for that position's mover.
    pub fn score(&self, key: u128) -> Result<i64, Error> {
        let place = (self.turn.place_of_transient(key)).ok_or(PositionError::NotInGame)?;
        Ok(Scoring::of_mean(self.values[place]))
    }
}
