//! Lets the same people read a new table as could read the one that it replaces, and no others.
//!
//! Nothing here fails a build, since some file systems have no owners or modes to set.

use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

const OWNER_READS_AND_WRITES: u32 = 0o600;

/// Gives `new` the group, mode and owner of `old`, as far as this user may, and runs `rename`.
pub fn inherit(
    new: &File,
    old: &Metadata,
    rename: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let mode = match fchown(new, None, Some(old.gid())) {
        Ok(()) => old.mode() & 0o777,
        // The file stays in another group, which gets only the rights that everyone had.
        Err(_) => old.mode() & 0o707 | (old.mode() & 0o007) << 3,
    };
    // If the rename fails, the next build must be able to resume.
    set_mode(new, mode | OWNER_READS_AND_WRITES);
    let _ = fchown(new, Some(old.uid()), None);
    rename().inspect(|()| set_mode(new, mode))
}

fn set_mode(file: &File, mode: u32) {
    let _ = file.set_permissions(Permissions::from_mode(mode));
}
