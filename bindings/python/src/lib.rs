//! `retrotab._native`, the private half of the Python package. The public half, in `python/`,
//! checks types and shapes and allocates the arrays that this one fills.

mod batch;
mod dataset;
mod errors;
mod integers;
mod open;
mod opponent;
mod questions;
mod rules;
mod solve;
mod source;
mod table;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::open::{from_bytes, open, read};
    #[pymodule_export]
    use crate::opponent::Opponent;
    #[pymodule_export]
    use crate::questions::{Questions, Search};
    #[pymodule_export]
    use crate::rules::RulesTable;
    #[pymodule_export]
    use crate::solve::Build;
    #[pymodule_export]
    use crate::table::Table;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
