//! The output file and the two working files beside it.

use std::io;
use std::path::{Path, PathBuf};

use crate::BuildError;

pub struct Paths {
    pub(super) table: PathBuf,
    pub(super) partial: PathBuf,
    pub(super) journal: PathBuf,
}

impl Paths {
    pub fn of(output: &Path) -> Result<Paths, BuildError> {
        let failed = |error| BuildError::Io {
            path: output.into(),
            error,
        };
        // A rename would replace a link or a device itself, not what it stands for.
        let table = match std::fs::metadata(output) {
            Ok(existing) if existing.is_file() => output.canonicalize(),
            Ok(_) => Err(io::Error::other("it is not a regular file")),
            Err(_) if output.to_string_lossy().ends_with(std::path::is_separator) => {
                Err(io::Error::other("it names a folder"))
            }
            Err(_) => std::path::absolute(output),
        };
        let table = table.map_err(failed)?;
        Ok(Paths {
            partial: table.with_added_extension("partial"),
            journal: table.with_added_extension("journal"),
            table,
        })
    }

    pub fn all(self) -> [PathBuf; 3] {
        [self.table, self.partial, self.journal]
    }

    pub fn folder(&self) -> &Path {
        self.table.parent().unwrap_or(&self.table)
    }

    /// The bytes that a stopped build left.
    pub fn partial_len(&self) -> u64 {
        self.partial.metadata().map_or(0, |partial| partial.len())
    }

    /// Errors name the file that the user asked for.
    pub(super) fn failed(&self, error: io::Error) -> BuildError {
        BuildError::Io {
            path: self.table.clone(),
            error,
        }
    }
}
