//! Printing only the answers that came from the table as it was opened.

use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;

use retrotab::{Error, TableFile, internal};

/// Lets a subcommand check its file after giving it away to a table.
#[derive(Default)]
pub struct Watch(OnceLock<Option<internal::Watch>>);

impl Watch {
    /// Opens a table and starts to watch it.
    pub fn map(&self, path: &Path) -> Result<TableFile<'static>, Error> {
        TableFile::open(path).inspect(|file| _ = self.0.set(file.watch()))
    }

    pub fn check(&self) -> io::Result<()> {
        match self.0.get() {
            Some(Some(watch)) => watch.check().map_err(io::Error::other),
            _ => Ok(()),
        }
    }

    /// A writer that fails once the file has changed.
    pub fn guard<W: Write>(&self, out: W) -> Guarded<'_, W> {
        Guarded { watch: self, out }
    }
}

pub struct Guarded<'w, W> {
    watch: &'w Watch,
    out: W,
}

impl<W: Write> Write for Guarded<'_, W> {
    /// Writes all or nothing, so that the output ends with a whole answer.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.check()?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
