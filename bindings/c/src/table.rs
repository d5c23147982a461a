//! Opening, describing, verifying and closing a table.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;

use retrotab::{AnyTable, Error, TableFile};

use crate::arguments::{input, required, string};
use crate::description::{Description, OwnedDescription};
use crate::status::{Failure, Status, guard};

/// An open table.
pub struct Handle {
    pub(crate) table: AnyTable<'static>,
    description: OwnedDescription,
}

/// Like [`guard`], for a call that reads the table's bytes: a changed file fails it.
#[inline]
pub(crate) fn guard_reading(
    table: Option<&Handle>,
    body: impl FnOnce() -> Result<(), Failure>,
) -> Status {
    guard(|| match table {
        Some(handle) => handle.table.file().while_unchanged(body)?,
        None => body(),
    })
}

/// Opens a file, in a time that does not grow with the table. On failure `*table` is null.
///
/// A file of up to 1 MiB is read. A larger one is mapped and watched: once it is changed in place,
/// as `cp` changes it, every probe gives RETROTAB_DAMAGED. Watching costs two system calls for each
/// probe or batch, and installs a handler for SIGBUS that passes on every fault but its own.
/// Deleting the file, or renaming another over it as `retrotab build` does, changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_open(
    path: *const c_char,
    table: Option<&mut MaybeUninit<Option<Box<Handle>>>>,
) -> Status {
    open_into(table, || {
        // SAFETY: the caller passes a string.
        let path = unsafe { string(path, "path") }?;
        open_path(path, |path| TableFile::open(path))
    })
}

/// Reads a whole file into memory and verifies it, after which the file may change. On failure
/// `*table` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_read(
    path: *const c_char,
    table: Option<&mut MaybeUninit<Option<Box<Handle>>>>,
) -> Status {
    open_into(table, || {
        // SAFETY: the caller passes a string.
        let path = unsafe { string(path, "path") }?;
        open_path(path, |path| TableFile::read(path))
    })
}

/// Opens bytes at any alignment without copying them, so they must stay as they are until the
/// table is closed. On failure `*table` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_open_bytes(
    bytes: *const c_void,
    length: usize,
    table: Option<&mut MaybeUninit<Option<Box<Handle>>>>,
) -> Status {
    open_into(table, || {
        // SAFETY: the caller keeps the bytes for as long as the handle, which alone borrows them.
        let bytes = unsafe { input(bytes.cast::<u8>(), length, "bytes") }?;
        Ok(AnyTable::try_from(TableFile::from_bytes(bytes)?)?)
    })
}

/// Frees a table. Like `free`, it does nothing with null.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_close(table: Option<Box<Handle>>) {
    drop(table);
}

/// Points `*description` at the table's own, which lasts until the table is closed.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_describe(
    table: Option<&Handle>,
    description: Option<&mut MaybeUninit<*const Description>>,
) -> Status {
    guard(|| {
        let owned = &required(table, "table")?.description;
        required(description, "description")?.write(&owned.description);
        Ok(())
    })
}

/// Checks every byte against its checksum. The message names the first damaged part.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_verify(table: Option<&Handle>) -> Status {
    guard(|| Ok(required(table, "table")?.table.file().verify()?))
}

/// Verifies the table, and then proves every value from the game's rules, on all cores. The game
/// must be built in, or the table must carry it. This takes about as long as building the table.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_prove(table: Option<&Handle>) -> Status {
    guard_reading(table, || prove(&required(table, "table")?.table))
}

#[cfg(feature = "proof")]
fn prove(table: &AnyTable<'_>) -> Result<(), Failure> {
    Ok(retrotab_build::verify_deep(table, |_| {
        std::ops::ControlFlow::Continue(())
    })?)
}

#[cfg(not(feature = "proof"))]
fn prove(_: &AnyTable<'_>) -> Result<(), Failure> {
    let message = "the library was compiled without the feature `proof`";
    Err(Failure::new(Status::RetrotabUnsupported, message))
}

fn open_into(
    handle: Option<&mut MaybeUninit<Option<Box<Handle>>>>,
    open: impl FnOnce() -> Result<AnyTable<'static>, Failure>,
) -> Status {
    guard(|| {
        let handle = required(handle, "table")?.write(None);
        let table = open()?.checked();
        let description = OwnedDescription::of(&table);
        *handle = Some(Box::new(Handle { table, description }));
        Ok(())
    })
}

fn open_path(
    path: &CStr,
    open: impl FnOnce(&Path) -> Result<TableFile<'static>, Error>,
) -> Result<AnyTable<'static>, Failure> {
    let text = path.to_string_lossy();
    #[cfg(unix)]
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(path.to_bytes());
    #[cfg(not(unix))]
    let name: &str = &text;
    let table = open(Path::new(name)).and_then(AnyTable::try_from);
    table.map_err(|error| Failure::from(error).at(text))
}
