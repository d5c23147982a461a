//! A text input named on the command line.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{ffi::OsString, fmt};

use anyhow::Result;
use same_file::Handle;

/// A file, or standard input for `-`.
#[derive(Clone)]
pub enum TextInput {
    Stdin,
    File(PathBuf),
}

impl TextInput {
    /// Hands the input to `read`, and puts its name before any error.
    pub fn read<T, E>(&self, read: impl FnOnce(Box<dyn Read>) -> Result<T, E>) -> Result<T>
    where
        E: Into<anyhow::Error>,
    {
        read(self.open()?).map_err(|error| self.blame(error))
    }

    pub fn open(&self) -> Result<Box<dyn Read>> {
        Ok(match self {
            TextInput::Stdin => Box::new(io::stdin().lock()),
            TextInput::File(path) => Box::new(File::open(path).map_err(|error| self.blame(error))?),
        })
    }

    /// Puts the input's name before an error.
    pub fn blame(&self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        error.into().context(self.to_string())
    }

    /// Whether `path` is this very file, under any name.
    pub fn is_at(&self, path: &Path) -> bool {
        // Opening a named pipe to compare it would wait for a writer.
        path.is_file()
            && match self {
                TextInput::Stdin => Handle::stdin().ok(),
                TextInput::File(own) => {
                    own.is_file().then(|| Handle::from_path(own).ok()).flatten()
                }
            }
            .is_some_and(|own| Handle::from_path(path).is_ok_and(|other| own == other))
    }
}

impl From<OsString> for TextInput {
    fn from(name: OsString) -> TextInput {
        match name == "-" {
            true => TextInput::Stdin,
            false => TextInput::File(name.into()),
        }
    }
}

impl fmt::Display for TextInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TextInput::Stdin => f.write_str("standard input"),
            TextInput::File(path) => path.display().fmt(f),
        }
    }
}
