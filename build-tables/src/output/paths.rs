//! The output file and the two working files beside it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::work_file;
use crate::{BuildError, machine};

pub struct Paths {
    pub(super) table: PathBuf,
    pub(super) partial: PathBuf,
    pub(super) journal: PathBuf,
}

impl Paths {
    pub fn of(output: &Path) -> Result<Paths, BuildError> {
        let table = resolve(output).map_err(|error| failed(output, error))?;
        Ok(Paths {
            partial: table.with_added_extension("partial"),
            journal: table.with_added_extension("journal"),
            table,
        })
    }

    /// Those of a second table that a build of this one works in.
    pub(super) fn scratch(&self) -> Paths {
        Paths {
            partial: self.table.with_added_extension("partial-keys"),
            journal: self.table.with_added_extension("journal-keys"),
            table: self.table.clone(),
        }
    }

    /// The error that led here, if any, matters more than one of its own.
    pub(super) fn remove_work_files(&self) {
        let _ = fs::remove_file(&self.partial);
        let _ = fs::remove_file(&self.journal);
    }

    pub fn all(self) -> [PathBuf; 3] {
        [self.table, self.partial, self.journal]
    }

    pub fn folder(&self) -> &Path {
        self.table.parent().unwrap_or(&self.table)
    }

    /// Checks what can be known before solving: that the files can be written and the table replaced.
    pub fn check(&self) -> Result<(), BuildError> {
        self.folder()
            .metadata()
            .map_err(|error| self.failed(error))?;
        self.check_work_files()?;
        let mut files = [&self.table, &self.partial].into_iter();
        files.try_for_each(|path| check_replaceable(path).map_err(|error| failed(path, error)))
    }

    pub(super) fn check_work_files(&self) -> Result<(), BuildError> {
        let mut files = [&self.partial, &self.journal].into_iter();
        files.try_for_each(|path| work_file::check(path).map_err(|error| failed(path, error)))
    }

    /// Checks that there is room for a table of so many bytes.
    pub fn check_disk(&self, needed: u64) -> Result<(), BuildError> {
        let reusable = self.partial.metadata().map_or(0, |partial| partial.len());
        let free = machine::available_disk(self.folder()).unwrap_or(u64::MAX);
        match free.saturating_add(reusable) {
            available if available < needed => Err(BuildError::NotEnoughDisk { needed, available }),
            _ => Ok(()),
        }
    }

    /// Errors name the file that the user asked for.
    pub(super) fn failed(&self, error: io::Error) -> BuildError {
        failed(&self.table, error)
    }

    /// A work file that cannot be opened is named if it is there, and so is the obstacle.
    pub(super) fn failed_to_open(&self, work_file: &Path, error: io::Error) -> BuildError {
        match work_file.exists() {
            true => failed(work_file, error),
            false => self.failed(error),
        }
    }
}

fn failed(path: &Path, error: io::Error) -> BuildError {
    let path = path.into();
    BuildError::Io { path, error }
}

/// The file that `output` stands for, which need not exist yet. A rename would replace a link or a
/// device itself.
fn resolve(output: &Path) -> io::Result<PathBuf> {
    match output.metadata() {
        Ok(existing) if existing.is_file() => output.canonicalize(),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        // A loop of links ends here.
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        Err(_) if output.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(io::Error::other("it names a folder"))
        }
        Err(_) => match output.read_link() {
            Ok(target) => resolve(&output.with_file_name(target)),
            Err(_) => std::path::absolute(output),
        },
    }
}

/// `remove_dir` cannot remove a file, but Linux first applies every rule that a rename would: the
/// folder's mode, its sticky bit, the file's attributes. Other systems say nothing until the rename.
fn check_replaceable(path: &Path) -> io::Result<()> {
    if !cfg!(target_os = "linux") || !path.is_file() {
        return Ok(());
    }
    let refused = |kind, why| {
        Err(io::Error::new(
            kind,
            format!("it cannot be replaced: {why}"),
        ))
    };
    match fs::remove_dir(path) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
            ) =>
        {
            refused(error.kind(), error.to_string())
        }
        _ if machine::is_mount_point(path) => refused(
            ErrorKind::ResourceBusy,
            "it is a mount point; mount its folder instead".into(),
        ),
        _ => Ok(()),
    }
}
