//! Putting a finished table in the place of the old one, and finding out beforehand whether that
//! will be allowed.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::{Paths, work_file};

/// Gives the finished table the output's name. After an error the old table still has that name, or
/// else the error says where it is.
pub(super) fn rename_into_place(paths: &Paths) -> io::Result<()> {
    match fs::rename(&paths.partial, &paths.table) {
        Err(error)
            if cfg!(windows)
                && error.kind() == ErrorKind::PermissionDenied
                && paths.table.is_file() =>
        {
            rename_in_two_steps(paths)
        }
        renamed => renamed,
    }
}

/// Windows may refuse to replace a file that is open, but it lets the file be renamed. So the old
/// table becomes a work file, which the first build that can will remove.
fn rename_in_two_steps(paths: &Paths) -> io::Result<()> {
    let old = paths.aside();
    work_file::open_signed(&old.journal, false)?;
    fs::rename(&paths.table, &old.partial)?;
    fs::rename(&paths.partial, &paths.table).map_err(|error| {
        match fs::rename(&old.partial, &paths.table) {
            Ok(()) => error,
            Err(_) => {
                let place = old.partial.display();
                io::Error::new(
                    error.kind(),
                    format!("{error}; the old table is now {place}"),
                )
            }
        }
    })
}

#[cfg(any(windows, target_os = "linux"))]
fn refused(kind: ErrorKind, why: &str) -> io::Error {
    io::Error::new(kind, format!("it cannot be replaced: {why}"))
}

/// On Windows the right to delete a file covers renaming it, and every program that has the file open
/// must have allowed that with `FILE_SHARE_DELETE`. Asking for the right finds out, and changes nothing.
#[cfg(windows)]
pub(super) fn check_replaceable(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE: u32 = 0x1_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    match fs::File::options().access_mode(DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Err(io::Error::new(
            ErrorKind::ResourceBusy,
            "it cannot be replaced while another program has it open; close it there first",
        )),
        Err(error) if error.kind() == ErrorKind::PermissionDenied && path.is_file() => {
            Err(refused(error.kind(), &error.to_string()))
        }
        _ => Ok(()),
    }
}

/// `remove_dir` cannot remove a file, but Linux first applies every rule that a rename would: the
/// folder's mode, its sticky bit, the file's attributes.
#[cfg(target_os = "linux")]
pub(super) fn check_replaceable(path: &Path) -> io::Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    match fs::remove_dir(path) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
            ) =>
        {
            Err(refused(error.kind(), &error.to_string()))
        }
        _ if crate::machine::is_mount_point(&path.canonicalize()?) => Err(refused(
            ErrorKind::ResourceBusy,
            "it is a mount point; mount its folder instead",
        )),
        _ => Ok(()),
    }
}

/// Other systems say nothing until the rename.
#[cfg(not(any(windows, target_os = "linux")))]
pub(super) fn check_replaceable(_: &Path) -> io::Result<()> {
    Ok(())
}
