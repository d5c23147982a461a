//! Games that are solved from their rules: those of a Python object, or those that a table carries.

mod calls;
mod checks;
mod contents;
mod game;
mod keys;
mod memo;
mod objects;
mod table;
mod twins;

pub use objects::{Value, action_or_name, state_or_text};
pub use table::RulesTable;

type Object<'py> = pyo3::Bound<'py, pyo3::PyAny>;
