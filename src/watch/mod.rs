//! Noticing that a mapped file was changed in place, as `cp` changes it.
//!
//! A write sets the file's time before it alters the bytes. So whatever was read before the file
//! was last seen unchanged came from the old table.

#[cfg(unix)]
mod sigbus;

use alloc::sync::Arc;
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::fs::{File, Metadata};
use std::io;
use std::time::SystemTime;

use memmap2::{Mmap, MmapMut, MmapOptions};

use crate::Error;
use crate::format::header;
#[cfg(unix)]
pub(crate) use sigbus::Shield;

/// A byte that no table starts with.
const MARK: u8 = 0;

/// Tells whether a file has changed since it was opened. Clones share one open file.
#[derive(Clone, Debug)]
pub struct Watch(Arc<Watched>);

#[derive(Debug)]
struct Watched {
    /// The path is not watched, since renaming another table over it leaves this file whole.
    file: File,
    stamp: Stamp,
    /// Once set it stays set, because the maps may then hold anything.
    has_changed: Arc<AtomicBool>,
    /// These come before the maps, so that they are dropped first.
    _shields: [Shield; 2],
    /// `cp -p` may put the same length and time back, so the header is compared as well.
    header: Mmap,
    old_header: [u8; header::LEN],
    /// A private copy of the first page, which starts with [`MARK`]. Linux drops the copy when the
    /// file is emptied, which gives away a `cp -p` that has restored even the header.
    marked: MmapMut,
}

/// A file's length and the time of its last write.
#[derive(Debug, PartialEq)]
pub(crate) struct Stamp(u64, Option<SystemTime>);

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        Stamp(metadata.len(), metadata.modified().ok())
    }
}

impl Watch {
    /// Starts to watch a file that had `stamp` when it was opened.
    #[allow(unsafe_code)]
    pub(crate) fn start(file: File, stamp: Stamp) -> io::Result<Watch> {
        let mut options = MmapOptions::new();
        options.len(header::LEN);
        // SAFETY: these bytes are only compared, and both maps are shielded before they are used.
        let (header, mut marked) = unsafe { (options.map(&file)?, options.map_copy(&file)?) };
        let has_changed = Arc::default();
        let shields = [&header[..], &marked[..]].map(|map| Shield::over(map, &has_changed));
        marked[0] = MARK;
        Ok(Watch(Arc::new(Watched {
            file,
            stamp,
            has_changed,
            _shields: shields,
            old_header: core::array::from_fn(|at| header[at]),
            header,
            marked,
        })))
    }

    /// Makes a map of this file safe to read after the file is cut short. The shield must be
    /// dropped before the map.
    pub(crate) fn shield(&self, map: &Mmap) -> Shield {
        Shield::over(map, &self.0.has_changed)
    }

    /// As [`TableFile::check_unchanged`](crate::TableFile::check_unchanged).
    pub fn check(&self) -> Result<(), Error> {
        let watched = &*self.0;
        if Stamp::of(&watched.file.metadata()?) != watched.stamp
            || *watched.header != watched.old_header
            || watched.marked[0] != MARK
        {
            watched.has_changed.store(true, SeqCst);
        }
        match watched.has_changed.load(SeqCst) {
            true => Err(Error::Changed),
            false => Ok(()),
        }
    }
}

/// Windows does not let a mapped file be cut short, so there is nothing to shield.
#[cfg(not(unix))]
#[derive(Debug)]
pub(crate) struct Shield;

#[cfg(not(unix))]
impl Shield {
    fn over(_: &[u8], _: &Arc<AtomicBool>) -> Shield {
        Shield
    }
}
