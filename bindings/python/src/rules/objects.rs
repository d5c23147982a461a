//! Positions, moves and values as Python gets them. Rules in Python have states and actions, and any
//! other game has texts and names.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use retrotab::any::{AnyMove, NamedMove, Position};
use retrotab::{Error, Worth};

use super::game::{Held, failure};

/// The fields of the Python class `RulesMove`, in order.
#[derive(IntoPyObject)]
pub struct MoveFields(
    Py<PyAny>,
    Value,
    Option<u32>,
    bool,
    i64,
    Py<PyAny>,
    Option<f64>,
);

#[derive(IntoPyObject)]
pub enum Value {
    Whole(i64),
    Mean(f64),
}

impl From<Worth> for Value {
    fn from(worth: Worth) -> Value {
        match worth {
            Worth::Expected(mean) => Value::Mean(mean),
            _ => Value::Whole(worth.number()),
        }
    }
}

pub fn state_or_text(py: Python<'_>, position: &Position, text: String) -> PyResult<Py<PyAny>> {
    match position.state() {
        Ok(Held { state, .. }) => Ok(state.clone_ref(py)),
        Err(_) => text.into_py_any(py),
    }
}

/// That of the move which led to `next`.
pub fn action_or_name(py: Python<'_>, next: &Position, name: String) -> PyResult<Py<PyAny>> {
    match next.state().map(|held: &Held| &held.action) {
        Ok(Some(action)) => Ok(action.clone_ref(py)),
        _ => name.into_py_any(py),
    }
}

pub fn state_fields(py: Python<'_>, each: AnyMove<'_>) -> Result<MoveFields, Error> {
    Ok(MoveFields(
        action_or_name(py, &each.next, String::new()).map_err(failure)?,
        each.value.into(),
        each.value.plies(),
        each.best,
        each.score,
        each.next.state::<Held>()?.state.clone_ref(py),
        each.probability,
    ))
}

pub fn text_fields(py: Python<'_>, each: NamedMove) -> Result<MoveFields, Error> {
    py.check_signals().map_err(failure)?;
    Ok(MoveFields(
        each.name.into_py_any(py).map_err(failure)?,
        each.value.into(),
        each.value.plies(),
        each.best,
        each.score,
        each.next.text.into_py_any(py).map_err(failure)?,
        each.probability,
    ))
}
