//! Choosing the states on which a build checks the rules' keys.
//!
//! Only the first state with each key is solved. A later state with that key is a *twin*, and must
//! be the same game. A small game has every distinct twin checked, and so has a proof. A large game
//! has a sample checked, in proportion to its size.

use std::collections::VecDeque;

use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};
use retrotab::Side;
use retrotab::any::digest;
use rustc_hash::FxHashSet;

use super::Object;
use super::calls::{Calls, State};

/// A game is small until so many of its states have been examined.
const SMALL: usize = 100_000;
/// A large game has one twin checked for so many keys.
const KEYS_A_CHECK: usize = 16;
/// States that carry their history never run out. So beyond the first million, a proof goes on
/// from twins to only so many states for each key.
const PROVED_A_KEY: usize = 32;

/// A state that waits to be checked.
pub struct Twin {
    object: Py<PyAny>,
    key: u128,
    mover: Side,
    pub reason: Reason,
}

/// Why a state is checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// It is unlike every earlier state, so the states after it must be checked too.
    Distinct,
    /// It may be unlike the first with its key.
    Sampled,
    /// It is the first with its key, and its contents changed while it waited or was expanded.
    Changed,
}

impl Twin {
    fn new(state: State<'_>, reason: Reason) -> Twin {
        Twin {
            object: state.object.unbind(),
            key: state.key,
            mover: state.mover,
            reason,
        }
    }

    pub fn into_state(self, py: Python<'_>) -> State<'_> {
        State {
            object: self.object.into_bound(py),
            key: self.key,
            mover: self.mover,
        }
    }
}

#[derive(Default)]
pub struct Twins {
    is_proof: bool,
    /// The twins that first states lead to.
    near: VecDeque<Twin>,
    /// Those that only other twins lead to. They wait until the last key has been found.
    far: VecDeque<Twin>,
    digests: FxHashSet<u128>,
    examined: usize,
    far_examined: usize,
    /// The keys that have been expanded since the last twin of the sample.
    keys_since_check: usize,
    has_unhashable_states: bool,
    /// Whether some states that twins lead to have been left out.
    pub is_cut_short: bool,
}

impl Twins {
    pub fn new(is_proof: bool) -> Twins {
        Twins {
            is_proof,
            ..Twins::default()
        }
    }

    /// A state that is its own key has no twins but its equals.
    fn is_exhaustive(&self, calls: &Calls) -> bool {
        calls.has_key && (self.is_proof || self.examined < SMALL)
    }

    /// Notes the first state with a key. Returns the hash that its twins are to be compared with.
    pub fn meet_first(&mut self, calls: &Calls, state: &State<'_>) -> PyResult<u16> {
        if self.is_exhaustive(calls) {
            self.examine(calls, state)?;
            self.examined += 1;
        }
        Ok(self.hash(calls, &state.object).unwrap_or(0))
    }

    pub fn meet_twin(&mut self, calls: &Calls, state: State<'_>, first_hash: u16) -> PyResult<()> {
        let reason = if self.is_exhaustive(calls) {
            self.examine(calls, &state)?
        } else {
            // Most twins are the same state by another path, and would waste the sample.
            let is_due = calls.has_key && self.keys_since_check >= KEYS_A_CHECK;
            (is_due && self.hash(calls, &state.object) != Some(first_hash))
                .then_some(Reason::Sampled)
        };
        if let Some(reason) = reason {
            self.keys_since_check = self.keys_since_check.saturating_sub(KEYS_A_CHECK);
            self.examined += 1;
            self.near.push_back(Twin::new(state, reason));
        }
        Ok(())
    }

    /// Notes a state that a distinct twin leads to, in a game that has so many keys so far.
    pub fn meet_far_twin(&mut self, calls: &Calls, state: State<'_>, keys: usize) -> PyResult<()> {
        let most = match self.is_proof {
            true => 1_000_000 + PROVED_A_KEY * keys,
            false => SMALL,
        };
        if self.far_examined >= most {
            self.is_cut_short = true;
        } else if let Some(reason) = self.examine(calls, &state)? {
            self.far_examined += 1;
            self.far.push_back(Twin::new(state, reason));
        }
        Ok(())
    }

    /// Notes that the rules have listed the moves of a first state.
    pub fn note_expanded(&mut self, calls: &Calls, state: State<'_>) -> PyResult<()> {
        self.keys_since_check += 1;
        // The change may be a harmless cache, or a part of the game that the key leaves out.
        if self.is_exhaustive(calls) && self.examine(calls, &state)? == Some(Reason::Distinct) {
            self.near.push_back(Twin::new(state, Reason::Changed));
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.near.is_empty() && self.far.is_empty()
    }

    /// The next state to check.
    pub fn take(&mut self, has_every_key: bool) -> Option<Twin> {
        let far = || self.far.pop_front_if(|_| has_every_key);
        self.near.pop_front().or_else(far)
    }

    /// Why a state needs a check, or `None` if it is certainly like an earlier one.
    fn examine(&mut self, calls: &Calls, state: &State<'_>) -> PyResult<Option<Reason>> {
        let contents = calls.contents(&state.object)?;
        Ok(
            match self
                .digests
                .insert(digest(&(state.key, state.mover, contents.digest)))
            {
                true => Some(Reason::Distinct),
                false => contents.is_partial.then_some(Reason::Sampled),
            },
        )
    }

    /// Python's own hash, which is quick. That of a user's class may leave out what its key does.
    fn hash(&mut self, calls: &Calls, state: &Object<'_>) -> Option<u16> {
        if !calls.has_key || self.has_unhashable_states {
            return None;
        }
        let is_plain = state.is_instance_of::<PyTuple>()
            || state.is_instance_of::<PyInt>()
            || state.is_instance_of::<PyString>();
        let hash = is_plain.then(|| state.hash().ok()).flatten();
        self.has_unhashable_states = hash.is_none();
        hash.map(|hash| digest(&hash) as u16)
    }
}
