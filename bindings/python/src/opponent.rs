//! The state of an opponent, which either kind of table moves for.

use std::sync::Mutex;

use pyo3::prelude::*;
use retrotab::any::{AnyMove, Position};
use retrotab::{AnyTable, Error};

use crate::errors::Raise;

#[pyclass(frozen, module = "retrotab._native")]
pub struct Opponent(Mutex<retrotab::Opponent>);

#[pymethods]
impl Opponent {
    #[new]
    fn new(level: &str, seed: u64) -> PyResult<Opponent> {
        let skill = level.parse().map_err(Raise::raise)?;
        Ok(Opponent(Mutex::new(retrotab::Opponent::new(skill, seed))))
    }
}

impl Opponent {
    /// A copy chooses, because rules in Python let other threads run, and those may share this one.
    pub fn choose<'a>(
        &self,
        table: &AnyTable<'a>,
        at: Position,
    ) -> Result<Option<AnyMove<'a>>, Error> {
        let lock = || self.0.lock().expect("nothing panics with it");
        let mut copy = lock().clone();
        let chosen = copy.choose(table, at);
        *lock() = copy;
        chosen
    }
}
