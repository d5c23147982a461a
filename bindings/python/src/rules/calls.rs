//! The user's object, with the checks on what its methods return.

use std::fmt::Display;

use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};
use pyo3::{ffi, intern};
use retrotab::any::{Kind, Node, printable};
use retrotab::rules::Scoring;
use retrotab::{MAX_VALUE, Side};

use super::contents::{self, Contents};
use super::{Object, keys};
use crate::errors::RulesError;

/// A generator of moves that never ends is refused after so many.
const MOST_MOVES: usize = 1 << 22;

/// The rules, and which of the optional methods they have.
pub struct Calls {
    pub rules: Py<PyAny>,
    pub scoring: Scoring,
    pub has_key: bool,
    pub has_admit: bool,
    has_chances: bool,
    has_is_transient: bool,
}

/// A state, with the key and the mover that it had when the rules gave it.
#[derive(Clone)]
pub struct State<'py> {
    pub object: Object<'py>,
    pub key: u128,
    pub mover: Side,
}

/// A move, or one outcome of a throw with its weight in place of a score.
pub struct Step<'py> {
    pub action: Object<'py>,
    pub score: i64,
    pub next: State<'py>,
}

/// Whether the rules have an optional method. An attribute of that name need not be one.
pub fn has_method(rules: &Object<'_>, name: &str) -> PyResult<bool> {
    Ok(rules.getattr_opt(name)?.is_some_and(|it| it.is_callable()))
}

impl Calls {
    pub fn new(rules: &Object<'_>, scoring: Scoring) -> PyResult<Calls> {
        let required: &[&str] = match scoring {
            Scoring::Puzzle => &["start", "moves", "is_goal"],
            _ => &["start", "moves", "to_move", "result"],
        };
        for name in required {
            if !has_method(rules, name)? {
                let message = format!("the rules have no method `{name}`");
                return Err(RulesError::new_err(message));
            }
        }
        Ok(Calls {
            rules: rules.clone().unbind(),
            scoring,
            has_key: has_method(rules, "key")?,
            has_admit: has_method(rules, "_admit_state")?,
            has_chances: has_method(rules, "chances")?,
            has_is_transient: has_method(rules, "is_transient")?,
        })
    }

    pub fn start<'py>(&self, py: Python<'py>) -> PyResult<State<'py>> {
        self.state(self.rules.bind(py).call_method0("start")?)
    }

    /// An iterator over the further starts.
    pub fn starts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        let rules = self.rules.bind(py);
        match has_method(rules, "starts")? {
            true => rules.call_method0("starts")?.try_iter(),
            false => PyTuple::empty(py).try_iter(),
        }
    }

    pub fn state<'py>(&self, object: Object<'py>) -> PyResult<State<'py>> {
        Ok(State {
            key: self.key(&object)?,
            mover: self.mover(&object)?,
            object,
        })
    }

    /// Asks what happens next in a state, and puts all its moves in `steps`.
    pub fn expand<'py>(&self, state: &State<'py>, steps: &mut Vec<Step<'py>>) -> PyResult<Node> {
        steps.clear();
        let node = self.node(state, MOST_MOVES + 1, |action, score, next| {
            let next = self.state(next)?;
            steps.push(Step {
                action,
                score,
                next,
            });
            Ok(())
        })?;
        if steps.len() > MOST_MOVES {
            return Err(self.broken(&state.object, format!("it has over {MOST_MOVES} moves")));
        }
        Ok(node)
    }

    /// Asks what happens next in a state, but for no more than its first move.
    pub fn peek(&self, state: &State<'_>) -> PyResult<Node> {
        self.node(state, 1, |_, _, _| Ok(()))
    }

    fn node<'py>(
        &self,
        state: &State<'py>,
        most_moves: usize,
        visit: impl FnMut(Object<'py>, i64, Object<'py>) -> PyResult<()>,
    ) -> PyResult<Node> {
        let (object, py) = (&state.object, state.object.py());
        let kind = self.list(object, most_moves, visit);
        // A state that was changed may well have made the rules raise, so this error comes first.
        if self.has_key && self.key(object).is_ok_and(|key| key != state.key) {
            return Err(self.changed_in_place(object, "its key has changed since it was made"));
        }
        let is_true = |method| self.ask(method, object)?.is_truthy();
        let (kind, result) = match (kind?, self.scoring == Scoring::Puzzle) {
            (Kind::Finished, true) => (Kind::Finished, is_true(intern!(py, "is_goal"))?.into()),
            (Kind::Choice, true) if is_true(intern!(py, "is_goal"))? => (Kind::Goal, 1),
            (Kind::Finished, false) => {
                let result = self.ask(intern!(py, "result"), object)?;
                (Kind::Finished, self.whole("result", &result, object)?)
            }
            (kind, _) => (kind, 0),
        };
        Ok(Node {
            key: state.key,
            tier: 0,
            result,
            mover: state.mover,
            kind,
            is_transient: self.is_transient(object)?,
        })
    }

    pub fn is_transient(&self, state: &Object<'_>) -> PyResult<bool> {
        let method = intern!(state.py(), "is_transient");
        Ok(self.has_is_transient && self.ask(method, state)?.is_truthy()?)
    }

    /// Visits the first outcomes of a state's throw, or if it has none, its first moves.
    fn list<'py>(
        &self,
        state: &Object<'py>,
        most: usize,
        mut visit: impl FnMut(Object<'py>, i64, Object<'py>) -> PyResult<()>,
    ) -> PyResult<Kind> {
        let py = state.py();
        let methods = [
            (Kind::Chance, intern!(py, "chances")),
            (Kind::Choice, intern!(py, "moves")),
        ];
        for (kind, method) in methods.into_iter().skip(usize::from(!self.has_chances)) {
            let (all, mut has_any) = (self.ask(method, state)?, false);
            if all.is_none() {
                continue;
            }
            for each in all.try_iter()?.take(most) {
                let (action, number, next) = self.unpack(kind, &each?, state)?;
                visit(action, number, next)?;
                has_any = true;
            }
            if has_any {
                return Ok(kind);
            }
        }
        Ok(Kind::Finished)
    }

    fn unpack<'py>(
        &self,
        kind: Kind,
        each: &Object<'py>,
        state: &Object<'py>,
    ) -> PyResult<(Object<'py>, i64, Object<'py>)> {
        let triple = match each.cast::<PyTuple>() {
            Ok(tuple) => tuple.extract().ok(),
            Err(_) => each.extract::<[Object<'py>; 3]>().ok().map(Into::into),
        };
        let Some((action, number, next)) = triple else {
            let expected = match kind {
                Kind::Chance => "(action, weight, next state) for each of chances",
                _ => "(action, score, next state) for each of moves",
            };
            return Err(self.unexpected(expected, each, state));
        };
        if kind == Kind::Chance {
            let weight = whole(&number).filter(|it| (1..=u32::MAX.into()).contains(it));
            let expected = "a whole number from 1 to 2**32 - 1 for a weight";
            let weight = weight.ok_or_else(|| self.unexpected(expected, &number, state))?;
            return Ok((action, weight, next));
        }
        let score = self.whole("a move's score", &number, state)?;
        if self.scoring == Scoring::Puzzle && score.abs() > 1 {
            let expected = "a score of 0, since a puzzle counts its moves and not their costs";
            return Err(self.unexpected(expected, &number, state));
        }
        Ok((action, score, next))
    }

    fn mover(&self, state: &Object<'_>) -> PyResult<Side> {
        if self.scoring == Scoring::Puzzle {
            return Ok(Side::Max);
        }
        let found = self.ask(intern!(state.py(), "to_move"), state)?;
        if !found.is_exact_instance_of::<PyInt>() && found.extract::<bool>().is_ok() {
            let expected = "0 for the first player or 1 for the second from to_move, and not a \
                            bool, since True means the first player in some libraries and the \
                            second in others";
            return Err(self.unexpected(expected, &found, state));
        }
        match found.extract::<i64>() {
            Ok(0) => Ok(Side::Max),
            Ok(1) => Ok(Side::Min),
            _ => Err(self.unexpected("0 or 1 from to_move", &found, state)),
        }
    }

    fn key(&self, state: &Object<'_>) -> PyResult<u128> {
        let (number, advice) = match self.has_key {
            true => (
                keys::number(&self.ask(intern!(state.py(), "key"), state)?)?,
                "from key",
            ),
            false => (
                keys::number(state)?,
                "as the state, since the rules have no key",
            ),
        };
        number.map_err(|part| {
            let kinds = "an int, str, bytes, bool or None, or a tuple or frozenset of those,";
            self.unexpected(format!("{kinds} {advice}"), &part, state)
        })
    }

    fn whole(&self, what: &str, number: &Object<'_>, state: &Object<'_>) -> PyResult<i64> {
        let whole = whole(number).filter(|it| (-MAX_VALUE..=MAX_VALUE).contains(it));
        whole.ok_or_else(|| {
            let expected = format!("a whole number within ±(2**53 - 1) for {what}");
            self.unexpected(expected, number, state)
        })
    }

    pub fn contents(&self, state: &Object<'_>) -> PyResult<Contents> {
        Contents::of(state, self.rules.bind(state.py()))
    }

    /// What `print` gives, on however many lines.
    fn text(&self, state: &Object<'_>) -> PyResult<String> {
        match has_method(self.rules.bind(state.py()), "print")? {
            true => self.written(intern!(state.py(), "print"), state),
            false => contents::text(state),
        }
    }

    pub fn print(&self, state: &Object<'_>) -> PyResult<String> {
        Ok(Vec::from_iter(self.text(state)?.trim().lines()).join("/"))
    }

    pub fn draw(&self, state: &Object<'_>) -> PyResult<String> {
        match has_method(self.rules.bind(state.py()), "draw")? {
            true => self.written(intern!(state.py(), "draw"), state),
            false => self.text(state),
        }
    }

    fn written(&self, method: &Bound<'_, PyString>, state: &Object<'_>) -> PyResult<String> {
        let text = self.ask(method, state)?;
        text.extract().map_err(|_| {
            let state = state.to_string();
            RulesError::new_err(format!(
                "expected a str from {method}, found {text:?}, at state {state}"
            ))
        })
    }

    /// A state for a message, even if the rules fail to print it.
    pub fn describe(&self, state: &Object<'_>) -> String {
        printable(&self.print(state).unwrap_or_else(|_| format!("{state:?}")))
    }

    #[cold]
    pub fn changed_in_place(&self, state: &Object<'_>, sign: &str) -> PyErr {
        let cause = "a state was changed in place, or shares a part with another; `moves` must \
                     leave its state alone, and give a deep enough copy for each move";
        self.broken(state, format!("{sign}, so {cause}"))
    }

    #[cold]
    fn broken(&self, state: &Object<'_>, fault: String) -> PyErr {
        RulesError::new_err(format!("at state {}: {fault}", self.describe(state)))
    }

    #[cold]
    fn unexpected(&self, expected: impl Display, found: &Object<'_>, state: &Object<'_>) -> PyErr {
        let state = self.describe(state);
        RulesError::new_err(format!(
            "expected {expected}, found {found:?}, at state {state}"
        ))
    }

    /// `rules.method(state)`. Under the stable ABI `call_method1` makes a tuple and a bound method
    /// each time, which slows a solve.
    #[allow(unsafe_code)]
    fn ask<'py>(&self, method: &Bound<'_, PyString>, state: &Object<'py>) -> PyResult<Object<'py>> {
        let (rules, end) = (self.rules.as_ptr(), std::ptr::null_mut::<ffi::PyObject>());
        // SAFETY: the objects are alive, the thread is attached, and the list ends in null. The
        // call gives a new reference, or null with an exception set.
        unsafe {
            let answer =
                ffi::PyObject_CallMethodObjArgs(rules, method.as_ptr(), state.as_ptr(), end);
            Bound::from_owned_ptr_or_err(state.py(), answer)
        }
    }
}

/// An integer, or a float that has no fraction, whether Python's or NumPy's.
fn whole(number: &Object<'_>) -> Option<i64> {
    let is_whole = |float: &f64| float.fract() == 0.0;
    let integer = number.extract().ok();
    integer.or_else(|| Some(number.extract().ok().filter(is_whole)? as i64))
}
