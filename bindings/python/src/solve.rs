//! Building tables.

use std::path::PathBuf;

use pyo3::prelude::*;
use retrotab::staircase::Staircase;
use retrotab::tictactoe::TicTacToe;
use retrotab::{AnyTable, Encoding};
use retrotab_build::{Buildable, Builder};

use crate::errors::Raise;
use crate::source::Origin;
use crate::table::Table;
use crate::watch::watched;

/// The options that all builds take.
#[pyclass(frozen, module = "retrotab._native")]
pub struct Build {
    path: Option<PathBuf>,
    encoding: Option<Encoding>,
    threads: usize,
    progress: Option<Py<PyAny>>,
    force: bool,
    tolerance: Option<f64>,
    memory: Option<u64>,
}

#[pymethods]
impl Build {
    #[new]
    fn new(
        path: Option<PathBuf>,
        encoding: Option<&str>,
        threads: usize,
        progress: Option<Py<PyAny>>,
        force: bool,
        tolerance: Option<f64>,
        memory: Option<u64>,
    ) -> PyResult<Build> {
        Ok(Build {
            path,
            encoding: encoding.map(str::parse).transpose().map_err(Raise::raise)?,
            threads,
            progress,
            force,
            tolerance,
            memory,
        })
    }

    #[staticmethod]
    fn check_staircase_size(rows: usize, columns: usize) -> PyResult<()> {
        Staircase::check_size(rows, columns).map_err(Raise::raise)
    }

    fn staircase(
        &self,
        py: Python<'_>,
        rows: usize,
        columns: usize,
        first: Vec<i64>,
        second: Vec<i64>,
    ) -> PyResult<Table> {
        let game = Staircase::new(rows, columns, &first, &second).map_err(Raise::raise)?;
        self.built_in(py, &game)
    }

    fn tictactoe(
        &self,
        py: Python<'_>,
        rows: usize,
        columns: usize,
        line: usize,
        rule: &str,
    ) -> PyResult<Table> {
        let rule = rule.parse().map_err(Raise::raise)?;
        let game = TicTacToe::new(rows, columns, line, rule).map_err(Raise::raise)?;
        self.built_in(py, &game)
    }
}

impl Build {
    pub fn progress(&self) -> Option<&Py<PyAny>> {
        self.progress.as_ref()
    }

    fn built_in(&self, py: Python<'_>, game: &(impl Buildable + Sync)) -> PyResult<Table> {
        let source = py.detach(|| self.solve(game))?;
        source.open(|file| Table::new(AnyTable::try_from(file)?.checked()))
    }

    pub fn solve(&self, game: &(impl Buildable + ?Sized)) -> PyResult<Origin> {
        let mut builder = Builder::new().threads(self.threads).force(self.force);
        if let Some(encoding) = self.encoding {
            builder = builder.encoding(encoding);
        }
        if let Some(tolerance) = self.tolerance {
            builder = builder.tolerance(tolerance);
        }
        if let Some(bytes) = self.memory {
            builder = builder.memory(bytes);
        }
        let progress = self.progress();
        let Some(path) = &self.path else {
            let bytes = watched(progress, |watch| builder.on_progress(watch).to_vec(game))?;
            return Ok(Origin::Bytes(bytes));
        };
        watched(progress, |watch| {
            builder.on_progress(watch).to_file(game, path)
        })?;
        Ok(Origin::Opened(path.clone()))
    }
}
