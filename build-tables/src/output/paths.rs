//! The output file and the work files beside it.
//!
//! The work files of `FILE` are `FILE.partial`, `FILE.journal`, and any `FILE.partial-NAME` or
//! `FILE.journal-NAME` where `NAME` has no dot. Such a file is ours only if it is empty or starts
//! with the [work signature](super::WORK_SIGNATURE). A finished table loses its signature before it
//! is renamed, so it is ours too while its journal lies beside it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::replace::check_replaceable;
use super::work_file::{self, Contents};
use crate::{BuildError, machine};

/// The suffix of the work files in which a `tiny` build keeps its keys.
const KEYS: &str = "-keys";
/// With a number, the suffix of an old table that has been moved out of the way.
const OLD: &str = "-old";

#[derive(Clone)]
pub struct Paths {
    pub(super) table: PathBuf,
    pub(super) partial: PathBuf,
    pub(super) journal: PathBuf,
}

impl Paths {
    pub fn of(output: &Path) -> Result<Paths, BuildError> {
        let table = resolve(output).map_err(|error| failed(output, error))?;
        Ok(Paths::with_suffix(&table, ""))
    }

    /// The paths of a second table that a build of this one works in.
    pub(super) fn scratch(&self) -> Paths {
        Paths::with_suffix(&self.table, KEYS)
    }

    /// The paths in which one process of a build keeps what does not fit in its memory.
    pub fn spill(&self, rank: usize) -> Paths {
        Paths::with_suffix(&self.table, &format!("-spill{rank}"))
    }

    /// Paths that are not in use, to which the old table can be moved.
    pub(super) fn aside(&self) -> Paths {
        (0..)
            .map(|nth| Paths::with_suffix(&self.table, &format!("{OLD}{nth}")))
            .find(|old| !old.partial.exists() && !old.journal.exists())
            .expect("a folder has finitely many files")
    }

    fn with_suffix(table: &Path, suffix: &str) -> Paths {
        Paths {
            partial: table.with_added_extension(format!("partial{suffix}")),
            journal: table.with_added_extension(format!("journal{suffix}")),
            table: table.into(),
        }
    }

    /// Opens one of this pair of work files. It is private if there is an old table, since that may
    /// be private, and the new one takes its mode only at the end.
    pub(super) fn open(&self, work_file: &Path) -> Result<File, BuildError> {
        work_file::open_signed(work_file, self.table.exists()).map_err(|error| {
            // A file that is there is the obstacle. Otherwise the folder is.
            match work_file.exists() {
                true => failed(work_file, error),
                false => self.failed(error),
            }
        })
    }

    /// Removes every work file of this output, whichever build left it. Failures are ignored: they
    /// must neither fail a finished build nor hide the error that ended one.
    pub(super) fn remove_work_files(&self) {
        let listed = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let mut suffixes: Vec<_> = listed
            .filter_map(|entry| self.suffix_of(&entry.path()))
            .collect();
        // While no table has taken its place, one that was moved aside may be the user's only copy.
        suffixes.retain(|suffix| !suffix.starts_with(OLD) || self.table.is_file());
        // The folder may not be listable. The plain journal goes last, because it holds the lock.
        suffixes.extend([KEYS.into(), String::new()]);
        for suffix in suffixes {
            Paths::with_suffix(&self.table, &suffix).remove_pair();
        }
    }

    pub(super) fn remove_pair(&self) {
        for path in [&self.partial, &self.journal] {
            // If a table stays, so must the journal that marks it as ours.
            if self.check_ours(path).is_ok() && fs::remove_file(path).is_err() && path.exists() {
                break;
            }
        }
    }

    /// The `-NAME` of a file that is named like a further work file of this output.
    fn suffix_of(&self, path: &Path) -> Option<String> {
        let extension = path.extension()?.to_str()?;
        let suffix = (extension.strip_prefix("partial")).or(extension.strip_prefix("journal"))?;
        (suffix.starts_with('-') && path.file_stem() == self.table.file_name())
            .then(|| suffix.into())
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

    /// Checks that replacing the output would lose nothing but a table.
    pub fn check_holds_a_table(&self) -> Result<(), BuildError> {
        let contents = match self.table.is_file() {
            true => File::open(&self.table).and_then(|file| Contents::of(&file)),
            false => Ok(Contents::Nothing),
        };
        match contents {
            Ok(Contents::Nothing | Contents::Table) => Ok(()),
            // A file that cannot be read may be anything.
            _ => Err(BuildError::NotATable {
                path: self.table.clone(),
                unreadable: contents.is_err(),
            }),
        }
    }

    pub(super) fn check_work_files(&self) -> Result<(), BuildError> {
        let mut files = [&self.partial, &self.journal].into_iter();
        files.try_for_each(|path| self.check_ours(path).map_err(|error| failed(path, error)))
    }

    fn check_ours(&self, work_file: &Path) -> io::Result<()> {
        match self.contents_of(work_file)? {
            Contents::Nothing | Contents::Work => Ok(()),
            Contents::Table if self.contents_of(&self.journal)? == Contents::Work => Ok(()),
            _ => Err(work_file::not_ours()),
        }
    }

    /// A build locks only two journals, so any other locked file is a stranger's.
    fn contents_of(&self, work_file: &Path) -> io::Result<Contents> {
        let is_journal = |suffix| Paths::with_suffix(&self.table, suffix).journal == work_file;
        Ok(match Contents::at(work_file)? {
            Contents::Locked if is_journal("") || is_journal(KEYS) => Contents::Work,
            other => other,
        })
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
}

fn failed(path: &Path, error: io::Error) -> BuildError {
    let path = path.into();
    BuildError::Io { path, error }
}

/// The file that `output` stands for, which need not exist yet. Links are followed, because a rename
/// would replace the link itself. `canonicalize` is avoided, since on Windows it adds `\\?\`.
fn resolve(output: &Path) -> io::Result<PathBuf> {
    match output.metadata() {
        Ok(existing) if !existing.is_file() => Err(io::Error::other("it is not a regular file")),
        // A loop of links ends here.
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ if output.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(io::Error::other("it names a folder"))
        }
        _ => match output.read_link() {
            Ok(target) => resolve(&output.with_file_name(target)),
            Err(_) => std::path::absolute(output),
        },
    }
}
