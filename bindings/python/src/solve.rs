//! Building tables.

use std::path::PathBuf;

use pyo3::prelude::*;
use retrotab::Encoding;
use retrotab::staircase::Staircase;
use retrotab::tictactoe::TicTacToe;
use retrotab_build::{Builder, Solvable};

use crate::errors::Raise;
use crate::table::Table;
use crate::watch::watched;

/// The options that builds of both games take.
#[pyclass(frozen, module = "retrotab._native")]
pub struct Build {
    path: Option<PathBuf>,
    encoding: Option<Encoding>,
    threads: usize,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Build {
    #[new]
    fn new(
        path: Option<PathBuf>,
        encoding: Option<&str>,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Build> {
        Ok(Build {
            path,
            encoding: encoding.map(str::parse).transpose().map_err(Raise::raise)?,
            threads,
            progress,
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
        py.detach(|| self.solve(&game))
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
        py.detach(|| self.solve(&game))
    }
}

impl Build {
    fn solve(&self, game: &impl Solvable) -> PyResult<Table> {
        let mut builder = Builder::new().threads(self.threads);
        if let Some(encoding) = self.encoding {
            builder = builder.encoding(encoding);
        }
        let progress = self.progress.as_ref();
        let Some(path) = &self.path else {
            let bytes = watched(progress, |watch| builder.on_progress(watch).to_vec(game))?;
            return Table::in_memory(bytes, true);
        };
        watched(progress, |watch| {
            builder.on_progress(watch).to_file(game, path)
        })?;
        Table::mapped(path, true)
    }
}
