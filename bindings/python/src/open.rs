//! Opening a table, as whichever class suits its game.

use std::path::PathBuf;

use pyo3::prelude::*;
use retrotab::{AnyTable, Error};

use crate::rules::RulesTable;
use crate::source::Origin;
use crate::table::Table;

#[derive(IntoPyObject)]
pub enum Opened {
    BuiltIn(Table),
    FromRules(RulesTable),
}

type Rules<'py> = Option<Bound<'py, PyAny>>;

#[pyfunction]
pub fn open(py: Python<'_>, path: PathBuf, rules: Rules<'_>, checked: bool) -> PyResult<Opened> {
    join(py, Origin::Opened(path), rules, checked)
}

#[pyfunction]
pub fn read(py: Python<'_>, path: PathBuf, rules: Rules<'_>) -> PyResult<Opened> {
    join(py, Origin::Read(path), rules, false)
}

#[pyfunction]
pub fn from_bytes(
    py: Python<'_>,
    data: &[u8],
    rules: Rules<'_>,
    checked: bool,
) -> PyResult<Opened> {
    join(py, Origin::Bytes(data.to_vec()), rules, checked)
}

fn join(py: Python<'_>, source: Origin, rules: Rules<'_>, checked: bool) -> PyResult<Opened> {
    let rules = rules.map(Bound::unbind);
    py.detach(|| {
        source.open(|file| {
            if let Some(rules) = &rules {
                let table =
                    Python::attach(|py| RulesTable::with_rules(file, rules.bind(py), checked));
                return table.map(Opened::FromRules);
            }
            let table = AnyTable::try_from(file)?;
            let table = if checked { table.checked() } else { table };
            if table.built_in().is_ok() {
                return Table::new(table).map(Opened::BuiltIn);
            }
            // A table that carries no rules fails here.
            table.start()?;
            Ok::<_, Error>(Opened::FromRules(RulesTable::carrying(table)))
        })
    })
}
