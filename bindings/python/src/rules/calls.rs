//! The user's object, with the checks on what its methods return.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};
use pyo3::{ffi, intern};
use retrotab::{GameName, MAX_VALUE, Side};
use twox_hash::XxHash3_128;

pub type Object<'py> = Bound<'py, PyAny>;

/// The methods are looked up once.
pub struct Calls {
    pub name: String,
    pub parameters: Vec<i64>,
    start: Py<PyAny>,
    to_move: Py<PyAny>,
    moves: Py<PyAny>,
    result: Py<PyAny>,
    key: Py<PyAny>,
}

/// A move, as `moves` gives it.
pub struct Given<'py> {
    pub action: Object<'py>,
    pub score: i64,
    pub next: Object<'py>,
}

impl Calls {
    pub fn of(rules: &Object<'_>) -> PyResult<Calls> {
        let name: String = rules.getattr("name")?.extract()?;
        if GameName::new(&name).is_none() {
            return Err(PyValueError::new_err(format!(
                "a game's name is 1 to 32 printable ASCII characters, found {name:?}"
            )));
        }
        let method = |name| rules.getattr(name).map(Bound::unbind);
        let parameters = rules.getattr_opt("parameters")?;
        Ok(Calls {
            name,
            parameters: parameters.map_or(Ok(Vec::new()), |it| it.extract())?,
            start: method("start")?,
            to_move: method("to_move")?,
            moves: method("moves")?,
            result: method("result")?,
            key: method("key")?,
        })
    }

    pub fn start<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.start.bind(py).call0()
    }

    pub fn to_move(&self, state: &Object<'_>) -> PyResult<Side> {
        let found = ask(&self.to_move, state)?;
        match found.extract::<i64>() {
            Ok(0) => Ok(Side::Max),
            Ok(1) => Ok(Side::Min),
            _ => Err(PyValueError::new_err(unexpected(
                "0 or 1 from to_move",
                &found,
                state,
            ))),
        }
    }

    pub fn moves<'py>(
        &self,
        state: &Object<'py>,
    ) -> PyResult<impl Iterator<Item = PyResult<Given<'py>>>> {
        let all = ask(&self.moves, state)?;
        let all = (!all.is_none()).then(|| all.try_iter()).transpose()?;
        Ok(all.into_iter().flatten().map(|each| {
            let each = each?;
            let triple = match each.cast::<PyTuple>() {
                Ok(tuple) => tuple.extract().ok(),
                Err(_) => each.extract::<[Object<'py>; 3]>().ok().map(Into::into),
            };
            let Some((action, score, next)) = triple else {
                let expected = "(action, score, next state) for each of moves";
                return Err(PyTypeError::new_err(unexpected(expected, &each, state)));
            };
            Ok(Given {
                action,
                score: whole("a move's score", &score, state)?,
                next,
            })
        }))
    }

    pub fn result(&self, state: &Object<'_>) -> PyResult<i64> {
        whole("result", &ask(&self.result, state)?, state)
    }

    /// An integer from 0 to 2^128 - 1 is its own key, and anything else is hashed.
    pub fn key(&self, state: &Object<'_>) -> PyResult<u128> {
        let key = ask(&self.key, state)?;
        if let Ok(text) = key.cast::<PyString>() {
            return Ok(XxHash3_128::oneshot_with_seed(1, text.to_str()?.as_bytes()));
        }
        if let Ok(bytes) = key.cast::<PyBytes>() {
            return Ok(XxHash3_128::oneshot_with_seed(2, bytes.as_bytes()));
        }
        if let Ok(short) = key.extract::<u64>() {
            return Ok(short.into());
        }
        let Ok(number) = key.call_method0(intern!(key.py(), "__index__")) else {
            let expected = "an int, str or bytes from key";
            return Err(PyTypeError::new_err(unexpected(expected, &key, state)));
        };
        number.extract().or_else(|_| {
            // Python refuses to write a long integer in decimal.
            let digits: String = number.call_method1("__format__", ("x",))?.extract()?;
            Ok(XxHash3_128::oneshot_with_seed(3, digits.as_bytes()))
        })
    }
}

/// `method(state)`. Under the stable ABI `call1` makes a tuple each time, which a solve feels.
#[allow(unsafe_code)]
fn ask<'py>(method: &Py<PyAny>, state: &Object<'py>) -> PyResult<Object<'py>> {
    let end = std::ptr::null_mut::<ffi::PyObject>();
    // SAFETY: both objects are alive, the thread is attached, and the list ends in null. The call
    // gives a new reference, or null with an exception set.
    unsafe {
        let answer = ffi::PyObject_CallFunctionObjArgs(method.as_ptr(), state.as_ptr(), end);
        Bound::from_owned_ptr_or_err(state.py(), answer)
    }
}

fn whole(what: &str, number: &Object<'_>, state: &Object<'_>) -> PyResult<i64> {
    let exact = |float: &f64| float.fract() == 0.0;
    let whole = number.extract::<i64>().ok();
    let whole = whole.or_else(|| Some(number.extract().ok().filter(exact)? as i64));
    whole
        .filter(|it| (-MAX_VALUE..=MAX_VALUE).contains(it))
        .ok_or_else(|| {
            let expected = format!("a whole number within ±(2**53 - 1) for {what}");
            PyValueError::new_err(unexpected(&expected, number, state))
        })
}

fn unexpected(expected: &str, found: &Object<'_>, state: &Object<'_>) -> String {
    format!("expected {expected}, found {found:?}, at state {state:?}")
}
