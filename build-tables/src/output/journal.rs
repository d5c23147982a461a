//! The points that a stopped build can resume from.
//!
//! Each point has a record: the table's length, a note from the encoding, and a digest of the note,
//! the table's new bytes and the digest before. The first digest depends on the game and the
//! encoding, and each is stored mixed with the hash of the game's [`Code`]. So work is kept only if
//! it is whole, undamaged and of this very build, and nothing has to be synced for that to hold.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use retrotab::internal::chunk::checksum;

use super::checksums::Checksums;
use super::{Code, WORK_SIGNATURE};
use crate::BuildError;

/// Hashing the program takes milliseconds, which a small build would notice. So its records wait
/// until the build has run this long, or stops.
const HASH_AFTER: Duration = Duration::from_millis(100);

pub struct Journal {
    file: File,
    /// Errors name the file that the user asked for.
    table: PathBuf,
    first_digest: u64,
    digest: u64,
    /// The number of chunk checksums that the digest covers.
    sealed_chunks: usize,
    /// The bytes of all the records, written or waiting.
    len: u64,
    code: Code,
    waiting: Vec<Record>,
    started: Instant,
}

/// A point to resume from.
pub(super) struct Record {
    pub table_len: u64,
    pub note: Vec<u8>,
    digest: u64,
}

impl Journal {
    /// `file` must stand just after its signature.
    #[cfg(feature = "files")]
    pub(super) fn new(file: File, table: PathBuf) -> Journal {
        Journal {
            file,
            table,
            first_digest: 0,
            digest: 0,
            sealed_chunks: 0,
            len: 0,
            code: Code::ThisProgram,
            waiting: Vec::new(),
            started: Instant::now(),
        }
    }

    /// Ties the journal to something that the table's header does not tell. Ties add up.
    pub fn tied_to(mut self, digest: u64) -> Journal {
        self.digest = checksum([self.digest, digest].map(u64::to_le_bytes).as_flattened());
        self
    }

    /// Ties the journal to the type of the game, since one program may hold several of one name.
    pub fn tied_to_type(self, type_name: &str) -> Journal {
        self.tied_to(checksum(type_name.as_bytes()))
    }

    /// Says where the game's rules live, if not in [`Code::ThisProgram`].
    pub fn written_by(mut self, code: Code) -> Journal {
        self.code = code;
        self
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
        self.waiting.clear();
        self.truncate()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn write(&mut self, note: &[u8], table: &Checksums) -> Result<(), BuildError> {
        let digest = self.next_digest(note, table);
        self.advance(digest, note, table);
        self.waiting.push(Record {
            table_len: table.offset,
            note: note.into(),
            digest,
        });
        if matches!(self.code, Code::ThisProgram) && self.started.elapsed() < HASH_AFTER {
            return Ok(());
        }
        self.write_waiting().map_err(|error| self.failed(error))
    }

    /// Drops the waiting records of a table that is whole.
    pub(super) fn finish(&mut self) {
        self.waiting.clear();
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        for record in std::mem::take(&mut self.waiting) {
            let Some(code) = self.code_hash() else { break };
            let fields = [
                record.table_len,
                record.digest ^ code,
                record.note.len() as u64,
            ];
            let fields = fields.map(u64::to_le_bytes);
            self.file
                .write_all(&[fields.as_flattened(), &record.note].concat())?;
        }
        Ok(())
    }

    fn code_hash(&mut self) -> Option<u64> {
        self.code = Code::Hashed(self.code.hash());
        self.code.hash()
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
            digest: digest ^ self.code_hash()?,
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
        let cut = self.file.set_len(WORK_SIGNATURE.len() as u64 + self.len);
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

impl Drop for Journal {
    /// A stopped build keeps all it can. If this write fails, the next build only redoes the work.
    fn drop(&mut self) {
        let _ = self.write_waiting();
    }
}
