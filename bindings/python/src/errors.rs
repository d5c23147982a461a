//! The library's errors as Python exceptions.

use std::fmt::Display;
use std::io;
use std::path::Path;

use pyo3::exceptions::{
    PyBlockingIOError, PyFileExistsError, PyMemoryError, PyOSError, PyValueError,
};
use pyo3::prelude::*;
use retrotab::Error;
use retrotab_build::analysis::AnalysisError;
use retrotab_build::{BuildError, VerifyError};

pyo3::import_exception!(retrotab, PositionError);
pyo3::import_exception!(retrotab, RulesError);
pyo3::import_exception!(retrotab, TableError);

/// An error that has an exception to match. `From` cannot join two foreign types.
pub trait Raise {
    fn raise(self) -> PyErr;
}

impl Raise for retrotab::PositionError {
    fn raise(self) -> PyErr {
        PositionError::new_err(self.to_string())
    }
}

impl Raise for retrotab::built_in::Refusal {
    fn raise(self) -> PyErr {
        PositionError::new_err(self.to_string())
    }
}

impl Raise for retrotab::GameError {
    fn raise(self) -> PyErr {
        PyValueError::new_err(self.to_string())
    }
}

impl Raise for Error {
    fn raise(self) -> PyErr {
        match self {
            Error::Position(error) => error.raise(),
            Error::Text(reason) => PositionError::new_err(reason),
            Error::Unrecordable(_) => RulesError::new_err(self.to_string()),
            // Rules in Python have raised, or else those that the table carries have failed.
            Error::Rules(failure) => match failure.downcast() {
                Ok(exception) => *exception,
                Err(failure) => TableError::new_err(failure.to_string()),
            },
            other => TableError::new_err(other.to_string()),
        }
    }
}

impl Raise for VerifyError {
    fn raise(self) -> PyErr {
        match self {
            VerifyError::Table(error) => error.raise(),
            VerifyError::NotEnoughMemory { .. } => PyMemoryError::new_err(self.to_string()),
            other => TableError::new_err(other.to_string()),
        }
    }
}

impl Raise for AnalysisError {
    fn raise(self) -> PyErr {
        match self {
            AnalysisError::Table(error) => error.raise(),
            AnalysisError::TooLarge { .. }
            | AnalysisError::TooLargeToWalk { .. }
            | AnalysisError::NotEnoughMemory { .. } => PyMemoryError::new_err(self.to_string()),
            other => PyValueError::new_err(other.to_string()),
        }
    }
}

impl Raise for BuildError {
    fn raise(self) -> PyErr {
        let message = self.to_string();
        match self {
            BuildError::Io { path, error } => os_error(&error, &path),
            BuildError::NotATable { .. } => {
                PyFileExistsError::new_err(format!("{message}, or replace it with force=True"))
            }
            BuildError::Busy { .. } => PyBlockingIOError::new_err(message),
            BuildError::NotEnoughDisk { .. } => PyOSError::new_err(message),
            BuildError::NotEnoughMemory { .. }
            | BuildError::AllocationFailed { .. }
            | BuildError::Outgrown { .. } => PyMemoryError::new_err(message),
            BuildError::Game(error) => error.raise(),
            BuildError::BrokenGame { .. } => RulesError::new_err(message),
            _ => PyValueError::new_err(message),
        }
    }
}

/// The refusal of the position at `index` of a batch.
pub fn in_batch(index: usize, reason: impl Display) -> PyErr {
    PositionError::new_err((reason.to_string(), index))
}

/// A failure to open the file at `path`.
pub fn in_file(path: &Path, error: Error) -> PyErr {
    match error {
        Error::Io(error) => os_error(&error, path),
        Error::Rules(ref failure) if failure.is::<PyErr>() => error.raise(),
        other => TableError::new_err(format!("{}: {other}", path.display())),
    }
}

/// PyO3's own conversion would leave `errno` and `filename` unset.
fn os_error(error: &io::Error, path: &Path) -> PyErr {
    let message = error.to_string();
    let Some(code) = error.raw_os_error() else {
        return io::Error::new(error.kind(), format!("{}: {message}", path.display())).into();
    };
    let message = message.replace(&format!(" (os error {code})"), "");
    // Python picks the subclass by the first argument, or on Windows by the fourth.
    PyOSError::new_err((code, message, path.as_os_str().to_owned(), code))
}
