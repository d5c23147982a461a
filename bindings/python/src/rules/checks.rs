//! Checking that states which share a key are the same game to their movers.

use pyo3::prelude::*;
use retrotab::any::{Edge, Kind, Node, printable};

use super::calls::{Calls, State, Step};
use super::memo::Memo;
use super::twins::Reason;
use crate::errors::RulesError;

/// What a position is to its mover, apart from its moves.
type Standing = (Kind, bool, i64);
/// What a move is to its mover, and for a throw its chance as a fraction.
type Effect = ([u64; 6], (u128, u128));

/// Checks the twins that are waiting.
pub fn check_twins(py: Python<'_>, calls: &Calls, memo: &mut Memo) -> PyResult<()> {
    loop {
        let has_every_key = memo.is_complete();
        let Some(twin) = memo.twins.take(has_every_key) else {
            return Ok(());
        };
        memo.look_now_and_then()?;
        let (reason, twin) = (twin.reason, twin.into_state(py));
        let (place, mut edges) = (memo.known_place(twin.key)?, Vec::new());
        let node = memo.node_and_edges(calls, place, true, &mut edges)?;
        let twin = Listing::of(calls, memo, twin)?;
        let sorted = |mut effects: Vec<Effect>| {
            effects.sort_unstable();
            effects.dedup();
            effects
        };
        if standing(calls, &node) != standing(calls, &twin.node)
            || sorted(effects(calls, &node, &edges)) != sorted(twin.effects.clone())
        {
            if reason == Reason::Changed {
                let sign = "its moves are not the same when they are listed again";
                return Err(calls.changed_in_place(&twin.state.object, sign));
            }
            let first = memo.first_state(py, calls, place)?;
            return Err(wrongly_shared(
                calls,
                &Listing::of(calls, memo, first)?,
                &twin,
            ));
        }
        for step in twin
            .steps
            .into_iter()
            .filter(|_| reason == Reason::Distinct)
        {
            let keys = memo.len();
            memo.twins.meet_far_twin(calls, step.next, keys)?;
        }
    }
}

/// Rules that make each move and take it back before they return leave no trace in a key. But then
/// all the moves of a state lead to one key, which gives them away if it is so in the whole game.
pub fn check_choice(py: Python<'_>, calls: &Calls) -> PyResult<()> {
    let (start, mut steps) = (calls.start(py)?, Vec::new());
    calls.expand(&start, &mut steps)?;
    let Some(Step { next, .. }) = steps.first() else {
        return Ok(());
    };
    let parts = calls.contents(&start.object)?.mutable_parts;
    let shares = (calls.contents(&next.object)?.mutable_parts.iter()).any(|it| parts.contains(it));
    match shares && (steps.len() > 1 || next.object.is(&start.object)) {
        true => Err(calls.changed_in_place(&start.object, "all its moves lead to one key")),
        false => Ok(()),
    }
}

/// A state and its moves.
struct Listing<'py> {
    state: State<'py>,
    node: Node,
    steps: Vec<Step<'py>>,
    effects: Vec<Effect>,
}

impl<'py> Listing<'py> {
    fn of(calls: &Calls, memo: &mut Memo, state: State<'py>) -> PyResult<Self> {
        let (mut steps, mut edges) = (Vec::new(), Vec::new());
        let node = calls.expand(&state, &mut steps)?;
        for &Step {
            score, ref next, ..
        } in &steps
        {
            let to = match memo.place(next.key) {
                Some(place) => memo.expanded_node(calls, place, next.mover)?,
                None => calls.peek(next)?,
            };
            edges.push(Edge { score, to });
        }
        Ok(Listing {
            effects: effects(calls, &node, &edges),
            state,
            node,
            steps,
        })
    }

    /// The first of its moves that `other` has nothing like.
    fn move_lacked_by(&self, other: &Listing<'_>) -> Option<&Step<'py>> {
        let place = self
            .effects
            .iter()
            .position(|it| !other.effects.contains(it))?;
        self.steps.get(place)
    }

    fn standing_in_words(&self) -> String {
        let Node { mover, result, .. } = self.node;
        match self.node.kind {
            Kind::Finished => {
                let mover = u8::from(mover == retrotab::Side::Min);
                format!("is finished, with to_move {mover} and the result {result}")
            }
            _ if self.node.is_transient => "is transient".into(),
            Kind::Goal => "is a goal".into(),
            Kind::Chance => "has a throw".into(),
            Kind::Choice => "has moves".into(),
        }
    }
}

fn standing(calls: &Calls, node: &Node) -> Standing {
    let result = node.mover.orient(calls.scoring.of_result(node.result));
    (node.kind, node.is_transient, result)
}

/// The effect of each edge. Outcomes of a throw that lead to one place count together.
fn effects(calls: &Calls, node: &Node, edges: &[Edge]) -> Vec<Effect> {
    let effect = |score, edge: &Edge| node.edge_to(calls.scoring, score, &edge.to);
    if node.kind != Kind::Chance {
        return Vec::from_iter(edges.iter().map(|it| (effect(it.score, it), (1, 1))));
    }
    let (mut weights, mut total) = (rustc_hash::FxHashMap::default(), 0);
    for edge in edges {
        *weights.entry(effect(0, edge)).or_insert(0) += edge.score as u128;
        total += edge.score as u128;
    }
    let places = edges.iter().map(|edge| effect(0, edge));
    Vec::from_iter(places.map(|place| (place, in_lowest_terms(weights[&place], total))))
}

fn in_lowest_terms(numerator: u128, denominator: u128) -> (u128, u128) {
    let (mut divisor, mut rest) = (denominator, numerator);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (numerator / divisor, denominator / divisor)
}

#[cold]
fn wrongly_shared(calls: &Calls, first: &Listing<'_>, twin: &Listing<'_>) -> PyErr {
    let name = |listing: &Listing<'_>| calls.describe(&listing.state.object);
    let lacked = |one: &Listing<'_>, other: &Listing<'_>| {
        let Step {
            action,
            score,
            next,
        } = one.move_lacked_by(other)?;
        let number = match one.node.kind {
            Kind::Chance => format!(" with the weight {score}"),
            _ if calls.scoring.counts_plies() => String::new(),
            _ => format!(" with the score {score}"),
        };
        Some(format!(
            "the move {} leads from {} to {}{number}, and the other has no move like it",
            printable(&action.to_string()),
            name(one),
            calls.describe(&next.object),
        ))
    };
    let difference = match standing(calls, &first.node) == standing(calls, &twin.node) {
        true => lacked(first, twin).or_else(|| lacked(twin, first)),
        false => {
            let [one, other] = [first, twin].map(Listing::standing_in_words);
            Some(format!("the first {one}, and the second {other}"))
        }
    };
    let Some(difference) = difference else {
        let sign = "its moves are not the same when they are listed again";
        return calls.changed_in_place(&first.state.object, sign);
    };
    RulesError::new_err(format!(
        "the states {} and {} share a key, but are not the same game to their movers: {difference}; \
         the key must tell them apart",
        name(first),
        name(twin),
    ))
}
