//! The points that a stopped build can resume from.
//!
//! Each has a record: the table's length, a note of the encoding's, and a digest of the note, the
//! table's new bytes and the digest before. The first digest depends on the game and the encoding.
//! So work is kept only if it is whole, undamaged and of this very build, and nothing has to be
//! synced for that to hold.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use retrotab::internal::chunk::checksum;

use super::checksums::Checksums;
use crate::BuildError;

pub struct Journal {
    file: File,
    /// Errors name the file that the user asked for.
    table: PathBuf,
    first_digest: u64,
    digest: u64,
    /// The number of chunk checksums that the digest covers.
    sealed_chunks: usize,
    len: u64,
}

/// A record of an earlier build, which has yet to be compared with the table.
pub(super) struct Record {
    pub table_len: u64,
    pub note: Vec<u8>,
    digest: u64,
}

impl Journal {
    #[cfg(feature = "files")]
    pub(super) fn new(file: File, table: PathBuf) -> Journal {
        Journal {
            file,
            table,
            first_digest: 0,
            digest: 0,
            sealed_chunks: 0,
            len: 0,
        }
    }

    /// Ties the journal to something that the table's header does not tell.
    pub fn tied_to(self, digest: u64) -> Journal {
        Journal { digest, ..self }
    }

    /// Ties the journal to the table that has this header.
    pub(super) fn begin(&mut self, header: &[u8]) {
        // Another release may order its work differently.
        let release = env!("CARGO_PKG_VERSION").as_bytes();
        self.first_digest = checksum(&[&self.digest.to_le_bytes(), header, release].concat());
        self.digest = self.first_digest;
    }

    /// Drops every record.
    pub(super) fn clear(&mut self) -> Result<(), BuildError> {
        (self.digest, self.sealed_chunks, self.len) = (self.first_digest, 0, 0);
        self.truncate()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn write(&mut self, note: &[u8], table: &Checksums) -> Result<(), BuildError> {
        let digest = self.next_digest(note, table);
        let fields = [table.offset, digest, note.len() as u64].map(u64::to_le_bytes);
        let written = self.file.write_all(&[fields.as_flattened(), note].concat());
        self.advance(digest, note, table);
        written.map_err(|error| self.failed(error))
    }

    /// The next record, if it is all there.
    pub(super) fn read(&mut self) -> Option<Record> {
        let (mut fields, mut note) = ([[0; 8]; 3], Vec::new());
        self.file.read_exact(fields.as_flattened_mut()).ok()?;
        let [table_len, digest, note_len] = fields.map(u64::from_le_bytes);
        (&self.file).take(note_len).read_to_end(&mut note).ok()?;
        Some(Record {
            table_len,
            note,
            digest,
        })
    }

    /// Keeps a record if it vouches for the table as read so far.
    pub(super) fn accept(&mut self, record: &Record, table: &Checksums) -> bool {
        let is_sound = self.next_digest(&record.note, table) == record.digest;
        if is_sound {
            self.advance(record.digest, &record.note, table);
        }
        is_sound
    }

    /// Drops the records that were not kept.
    pub(super) fn truncate(&mut self) -> Result<(), BuildError> {
        let cut = self.file.set_len(self.len);
        cut.and_then(|()| self.file.seek(SeekFrom::End(0)).map(drop))
            .map_err(|error| self.failed(error))
    }

    fn next_digest(&self, note: &[u8], table: &Checksums) -> u64 {
        let chunks = table.finished[self.sealed_chunks..].as_flattened();
        checksum(&[&self.digest.to_le_bytes(), note, chunks, &table.open].concat())
    }

    fn advance(&mut self, digest: u64, note: &[u8], table: &Checksums) {
        self.digest = digest;
        self.sealed_chunks = table.finished.len();
        self.len += 3 * 8 + note.len() as u64;
    }

    fn failed(&self, error: io::Error) -> BuildError {
        let path = self.table.clone();
        BuildError::Io { path, error }
    }
}
