//! The state of an opponent, which either kind of table moves for.

use pyo3::prelude::*;

use crate::errors::Raise;

#[pyclass(module = "retrotab._native")]
pub struct Opponent(pub retrotab::Opponent);

#[pymethods]
impl Opponent {
    #[new]
    fn new(level: &str, seed: u64) -> PyResult<Opponent> {
        let skill = level.parse().map_err(Raise::raise)?;
        Ok(Opponent(retrotab::Opponent::new(skill, seed)))
    }
}
