//! The files that a build works in. What stands at one of their names may be someone else's file, a
//! link to something precious, or a pipe that never opens. None of those is touched.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use retrotab::{Error, TableFile};
use same_file::Handle;

use super::WORK_SIGNATURE;

/// What a file holds, going by its first bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    /// The file is empty or absent.
    Nothing,
    Work,
    /// A table, which may be damaged or truncated.
    Table,
    /// A lock keeps it from being read.
    Locked,
    Other,
}

impl Contents {
    pub fn of(file: &File) -> io::Result<Contents> {
        let mut start = Vec::new();
        match (file.take(WORK_SIGNATURE.len() as u64)).read_to_end(&mut start) {
            Err(error) if is_locked(&error) => return Ok(Contents::Locked),
            read => read?,
        };
        Ok(match TableFile::from_bytes(&start) {
            Err(Error::Empty) => Contents::Nothing,
            _ if start == WORK_SIGNATURE => Contents::Work,
            Err(Error::NotATable) => Contents::Other,
            _ => Contents::Table,
        })
    }

    /// Fails unless `path` is absent, or a plain file that has no other name.
    pub fn at(path: &Path) -> io::Result<Contents> {
        match path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Contents::Nothing),
            found => {
                check_kind(&found?)?;
                Contents::of(&open(path, &options())?)
            }
        }
    }
}

/// Opens or creates a file that has been found to be ours, signs it if it is empty, and leaves it
/// just after the signature. Only its owner can open a private one.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(super) fn open_signed(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = options();
    #[cfg(unix)]
    options.mode(if is_private { 0o600 } else { 0o666 });
    let mut file = open(path, options.write(true).create(true))?;
    match Contents::of(&file)? {
        Contents::Nothing => file.write_all(&WORK_SIGNATURE)?,
        Contents::Work | Contents::Table | Contents::Locked => {
            file.seek(SeekFrom::Start(WORK_SIGNATURE.len() as u64))?;
        }
        Contents::Other => return Err(not_ours()),
    }
    Ok(file)
}

/// A running build locks its journal, and on Windows a lock keeps out readers, even in that build.
fn is_locked(error: &io::Error) -> bool {
    const ERROR_LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_LOCK_VIOLATION)
}

pub(super) fn not_ours() -> io::Error {
    in_the_way("it is not one of retrotab's work files")
}

/// Whether `path` still names `file`.
pub(super) fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let held = Handle::from_file(file.try_clone()?)?;
    let current = open(path, &options()).and_then(Handle::from_file);
    Ok(current.is_ok_and(|current| current == held))
}

fn options() -> OpenOptions {
    let mut options = File::options();
    // What was checked may have been replaced since.
    #[cfg(unix)]
    options.custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY);
    options.read(true);
    options
}

fn open(path: &Path, options: &OpenOptions) -> io::Result<File> {
    let file = options.open(path)?;
    check_kind(&file.metadata()?).map(|()| file)
}

fn check_kind(found: &Metadata) -> io::Result<()> {
    let fault = match found {
        _ if found.is_symlink() => "it is a link",
        _ if !found.is_file() => "it is not a regular file",
        #[cfg(unix)]
        _ if found.nlink() > 1 => "it is a hard link",
        _ => return Ok(()),
    };
    Err(in_the_way(fault))
}

fn in_the_way(fault: &str) -> io::Error {
    let advice = "and the build works under that name; remove it, or choose another output";
    io::Error::new(io::ErrorKind::AlreadyExists, format!("{fault}, {advice}"))
}
