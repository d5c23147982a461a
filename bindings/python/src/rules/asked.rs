//! The user's rules for the length of one probe. Python is asked only about the states that the
//! probe looks at, and about each of them once.

use std::cell::RefCell;
use std::ops::Range;

use pyo3::prelude::*;
use retrotab::rules::{Rules, Scoring};
use retrotab::{Side, Step};

use super::calls::{Calls, Given, Object};
use super::scoring;

struct Met<'py> {
    /// The move that led here.
    given: Given<'py>,
    key: u128,
    mover: Side,
    /// Once they have been asked for.
    successors: Option<Range<usize>>,
}

/// A position is a place in `met`, where the first is the state that was asked about. So is the
/// move that led to it.
pub struct Asked<'c, 'py, const IS_SUM: bool> {
    calls: &'c Calls,
    met: RefCell<Vec<Met<'py>>>,
    /// Rules cannot fail, so after an exception every position passes for finished.
    raised: RefCell<Option<PyErr>>,
}

impl<'c, 'py, const IS_SUM: bool> Asked<'c, 'py, IS_SUM> {
    pub fn about(calls: &'c Calls, state: Object<'py>) -> PyResult<Self> {
        let asked = Asked {
            calls,
            met: RefCell::default(),
            raised: RefCell::default(),
        };
        asked.meet(Given {
            action: state.clone(),
            score: 0,
            next: state,
        })?;
        Ok(asked)
    }

    fn meet(&self, given: Given<'py>) -> PyResult<()> {
        given.next.py().check_signals()?;
        let met = Met {
            key: self.calls.key(&given.next)?,
            mover: self.calls.to_move(&given.next)?,
            successors: None,
            given,
        };
        self.met.borrow_mut().push(met);
        Ok(())
    }

    pub fn action(&self, at: usize) -> Object<'py> {
        self.met.borrow()[at].given.action.clone()
    }

    pub fn state(&self, at: usize) -> Object<'py> {
        self.met.borrow()[at].given.next.clone()
    }

    /// What Python raised during the probe, which makes its answer void.
    pub fn check(&self) -> PyResult<()> {
        self.raised.take().map_or(Ok(()), Err)
    }

    fn ask<T: Default>(&self, question: impl FnOnce() -> PyResult<T>) -> T {
        if self.raised.borrow().is_some() {
            return T::default();
        }
        question()
            .map_err(|error| self.raised.replace(Some(error)))
            .unwrap_or_default()
    }

    fn successors(&self, at: usize) -> PyResult<Range<usize>> {
        if let Some(known) = self.met.borrow()[at].successors.clone() {
            return Ok(known);
        }
        let first = self.met.borrow().len();
        (self.calls.moves(&self.state(at))?).try_for_each(|given| self.meet(given?))?;
        let mut met = self.met.borrow_mut();
        let successors = first..met.len();
        met[at].successors = Some(successors.clone());
        Ok(successors)
    }
}

impl<const IS_SUM: bool> Rules for Asked<'_, '_, IS_SUM> {
    type Position = usize;
    type Action = usize;
    type Key = u128;

    const NAME: &'static str = "python";
    const SCORING: Scoring = scoring(IS_SUM);

    fn name_at_run_time(&self) -> &str {
        &self.calls.name
    }

    fn parameters(&self) -> impl Iterator<Item = i64> {
        self.calls.parameters.iter().copied()
    }

    fn start(&self) -> usize {
        0
    }

    fn to_move(&self, at: usize) -> Side {
        self.met.borrow()[at].mover
    }

    fn moves(&self, at: usize) -> impl Iterator<Item = Step<usize, usize>> {
        self.ask(|| self.successors(at)).map(|next| Step {
            action: next,
            score: self.met.borrow()[next].given.score,
            next,
        })
    }

    fn result(&self, at: usize) -> i64 {
        self.ask(|| self.calls.result(&self.state(at)))
    }

    fn key(&self, at: usize) -> u128 {
        self.met.borrow()[at].key
    }

    fn position(&self, key: u128) -> usize {
        let met = self.met.borrow();
        met.iter().position(|met| met.key == key).unwrap_or(0)
    }
}
