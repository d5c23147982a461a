//! The files that a build works in. Their names can be foreseen, so what stands at one may be a
//! link to something precious, or a pipe that never opens.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use same_file::Handle;

/// Opens or creates a plain file that has no other name. Only its owner can open a private one.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn open_work_file(path: &Path, is_private: bool) -> io::Result<File> {
    check(path)?;
    let mut options = options();
    #[cfg(unix)]
    options.mode(if is_private { 0o600 } else { 0o666 });
    open(path, options.write(true).create(true))
}

/// Checks that nothing but a work file stands at `path`.
pub(super) fn check(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        found => check_kind(&found?),
    }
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
    let advice = "and the build works under that name; remove it, or choose another output";
    Err(io::Error::other(format!("{fault}, {advice}")))
}
