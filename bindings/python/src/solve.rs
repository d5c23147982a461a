//! Building tables.

use std::path::PathBuf;

use pyo3::prelude::*;
use retrotab::Encoding;
use retrotab::staircase::Staircase;
use retrotab::tictactoe::TicTacToe;
use retrotab_build::{Buildable, Builder};

use crate::errors::Raise;
use crate::source::Source;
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
    ) -> PyResult<Build> {
        Ok(Build {
            path,
            encoding: encoding.map(str::parse).transpose().map_err(Raise::raise)?,
            threads,
            progress,
            force,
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
        Table::of(py.detach(|| self.solve(&game))?, true)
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
        Table::of(py.detach(|| self.solve(&game))?, true)
    }
}

impl Build {
    pub fn progress(&self) -> Option<&Py<PyAny>> {
        self.progress.as_ref()
    }

    /// Fails now if the file cannot be written later.
    pub fn check_output(&self) -> PyResult<()> {
        let check = |path| Builder::new().force(self.force).check_output(path);
        self.path
            .as_ref()
            .map_or(Ok(()), check)
            .map_err(Raise::raise)
    }

    pub fn solve(&self, game: &impl Buildable) -> PyResult<Source> {
        let mut builder = Builder::new().threads(self.threads).force(self.force);
        if let Some(encoding) = self.encoding {
            builder = builder.encoding(encoding);
        }
        let progress = self.progress();
        let Some(path) = &self.path else {
            let bytes = watched(progress, |watch| builder.on_progress(watch).to_vec(game))?;
            return Ok(Source::Bytes(bytes));
        };
        watched(progress, |watch| {
            builder.on_progress(watch).to_file(game, path)
        })?;
        Ok(Source::Opened(path.clone()))
    }
}
