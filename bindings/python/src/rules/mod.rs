//! Games that are solved from their rules: those of a Python object, or those that a table carries.

mod calls;
mod checks;
mod contents;
mod game;
mod keys;
mod memo;
mod table;
mod twins;

pub use table::RulesTable;

type Object<'py> = pyo3::Bound<'py, pyo3::PyAny>;
