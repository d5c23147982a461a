//! A game as a graph: what the rules say of a position, with the position's own type left out.

use super::{Rules, Scoring};
use crate::{Side, Step};

/// What happens next in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The side to move chooses a move.
    Choice = 0,
    /// Dice are thrown.
    Chance = 1,
    /// Nothing: the position has no moves.
    Finished = 2,
    /// A puzzle is solved, though the position has moves.
    Goal = 3,
}

impl Kind {
    /// The kind that records and modules give this number.
    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn numbered(number: u64) -> Option<Kind> {
        let all = [Kind::Choice, Kind::Chance, Kind::Finished, Kind::Goal];
        all.get(usize::try_from(number).ok()?).copied()
    }

    /// Whether the rules give the position's value at once, as its result.
    #[inline]
    pub fn has_result(self) -> bool {
        matches!(self, Kind::Finished | Kind::Goal)
    }
}

/// All that a solver needs to know of a position, apart from its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// Its [key](Rules::key).
    pub key: u128,
    /// Its [tier](Rules::tier).
    pub tier: u64,
    /// Its result from the first player's side if it [has one](Kind::has_result), and otherwise 0.
    pub result: i64,
    /// The side to move.
    pub mover: Side,
    /// What happens next.
    pub kind: Kind,
    /// Whether tables [leave it out](Rules::is_transient).
    pub is_transient: bool,
}

impl Node {
    /// The node of a position.
    #[inline(always)]
    pub fn of<R: Rules>(rules: &R, position: R::Position) -> Node {
        let has_moves = steps(rules, position).next().is_some();
        Node::unexamined(rules, position).examined(rules, position, has_moves)
    }

    /// All that must be the same for the like moves of two positions that share a key: where the
    /// move leads, who moves there, and what it and that position score for this one's mover.
    pub fn edge_to(&self, scoring: Scoring, score: i64, to: &Node) -> [u64; 6] {
        let score = match self.kind {
            Kind::Chance => score,
            _ if scoring.counts_plies() => 0,
            _ => self.mover.orient(score),
        };
        let result = self.mover.orient(scoring.of_result(to.result));
        // Nobody moves in a finished position, so rules may name either side there.
        let keeps_turn = to.kind != Kind::Finished && to.mover == self.mover;
        let flags = 4 * to.kind as u64 + 2 * u64::from(to.is_transient) + u64::from(keeps_turn);
        let (low, high) = (to.key as u64, (to.key >> 64) as u64);
        [low, high, to.tier, flags, score as u64, result as u64]
    }

    /// A node that is always a choice. This saves generating the position's moves.
    #[inline(always)]
    pub(crate) fn unexamined<R: Rules>(rules: &R, position: R::Position) -> Node {
        Node {
            key: rules.key(position).into(),
            tier: rules.tier(position),
            result: 0,
            mover: rules.to_move(position),
            kind: Kind::Choice,
            is_transient: rules.is_transient(position),
        }
    }

    #[inline(always)]
    pub(crate) fn examined<R: Rules>(self, rules: &R, at: R::Position, has_moves: bool) -> Node {
        let (kind, result) = if !has_moves {
            (Kind::Finished, rules.result(at))
        } else if R::SCORING == Scoring::Puzzle && rules.result(at) > 0 {
            (Kind::Goal, 1)
        } else if is_throw(rules, at) {
            (Kind::Chance, 0)
        } else {
            (Kind::Choice, 0)
        };
        Node {
            kind,
            result,
            ..self
        }
    }
}

#[inline(always)]
fn is_throw<R: Rules>(rules: &R, position: R::Position) -> bool {
    rules.chances(position).next().is_some()
}

/// The ways on from a position: the outcomes of a throw, each with its weight in place of a score,
/// or else the moves.
#[inline(always)]
pub fn steps<R: Rules>(
    rules: &R,
    position: R::Position,
) -> impl Iterator<Item = Step<R::Action, R::Position>> {
    let chances = rules.chances(position).map(|chance| Step {
        action: chance.action,
        score: chance.weight.into(),
        next: chance.next,
    });
    let moves = (!is_throw(rules, position)).then(|| rules.moves(position));
    chances.chain(moves.into_iter().flatten())
}
