//! Where a table's bytes come from, and what is done with them whatever the game.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use retrotab::{Error, TableFile};

use crate::errors::{Raise, in_file};
use crate::watch::Watch;

/// `verify` looks for Ctrl-C after so many bytes.
const VERIFIED_AT_ONCE: u64 = 1 << 20;

pub enum Origin {
    Bytes(Vec<u8>),
    Opened(PathBuf),
    Read(PathBuf),
}

impl Origin {
    pub fn open<T>(self, join: impl FnOnce(TableFile<'static>) -> Result<T, Error>) -> PyResult<T> {
        let (file, path) = match self {
            Origin::Bytes(bytes) => {
                return TableFile::from_vec(bytes)
                    .and_then(join)
                    .map_err(Raise::raise);
            }
            Origin::Opened(path) => (TableFile::open(&path), path),
            Origin::Read(path) => (TableFile::read(&path), path),
        };
        file.and_then(join).map_err(|error| in_file(&path, error))
    }
}

/// Every call that reads a table's bytes goes through here, so that a changed file raises.
pub fn reading<T>(file: &TableFile<'_>, read: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    file.while_unchanged(read).map_err(Raise::raise)?
}

pub fn to_bytes<'py>(py: Python<'py>, file: &TableFile<'_>) -> PyResult<Bound<'py, PyBytes>> {
    // `PyBytes::new` would panic where this raises `MemoryError`.
    PyBytes::new_with(py, file.as_bytes().len(), |copy| {
        reading(file, || {
            copy.copy_from_slice(file.as_bytes());
            Ok(())
        })
    })
}

pub fn verify(py: Python<'_>, file: &TableFile<'_>) -> PyResult<()> {
    py.detach(|| {
        let mut watch = Watch::start();
        for start in (0..file.as_bytes().len() as u64).step_by(VERIFIED_AT_ONCE as usize) {
            let verified = file.verify_range(start..start + VERIFIED_AT_ONCE);
            verified.map_err(Raise::raise)?;
            watch.check_signals()?;
        }
        Ok(())
    })
}
