//! The frame of a table: its header, parameters and checksums, around the bytes of an encoding.

use retrotab::internal::chunk::{Chunks, checksum};
use retrotab::internal::header::{self, Header, encode_parameters};
use retrotab::internal::section;
use retrotab::{Encoding, GameName};

use super::checksums::Checksums;
use super::{Journal, Sink, WORK_SIGNATURE};
use crate::BuildError;

/// Small enough to hash from the cache.
const READ_LEN: usize = 1 << 18;

/// An encoding first takes over what it can with [`Writer::replay`]. It then appends the rest,
/// with a [`Writer::checkpoint`] wherever it could start again, and finishes.
pub struct Writer<'w> {
    sink: &'w mut dyn Sink,
    journal: Option<Journal>,
    header: Header,
    /// The work signature in place of the header, so that an unfinished file is no table, and then
    /// the parameters. It is written when replaying ends.
    front: Option<Vec<u8>>,
    values_start: u64,
    checksums: Checksums,
    sections: Vec<[[u8; 8]; 2]>,
    resumed_bytes: u64,
}

impl<'w> Writer<'w> {
    /// With no journal, the build starts afresh and cannot be resumed.
    pub fn new(
        game: GameName,
        parameters: impl Iterator<Item = i64>,
        encoding: Encoding,
        sink: &'w mut dyn Sink,
        mut journal: Option<Journal>,
    ) -> Self {
        let mut front = WORK_SIGNATURE.to_vec();
        front.resize(header::LEN, 0);
        front.extend(encode_parameters(parameters));
        let parameters = &front[header::LEN..];
        let header = Header {
            version: 0,
            encoding: encoding as u32,
            game,
            positions: 0,
            entries: 0,
            parameters: parameters.len() as u64 / 8,
            parameters_checksum: checksum(parameters),
            directory_offset: 0,
            file_len: 0,
        };
        if let Some(journal) = &mut journal {
            journal.begin(&header.encode());
        }
        Writer {
            sink,
            journal,
            header,
            values_start: front.len() as u64,
            checksums: Checksums::starting_at(front.len() as u64),
            front: Some(front),
            sections: Vec::new(),
            resumed_bytes: 0,
        }
    }

    /// The file offset of the next byte.
    pub fn offset(&self) -> u64 {
        self.checksums.offset
    }

    pub fn resumed_bytes(&self) -> u64 {
        self.resumed_bytes
    }

    /// Takes over an earlier build's bytes up to its next checkpoint, and returns that one's note.
    /// After the first `None` or the first write, there is nothing more to take.
    pub fn replay(&mut self) -> Result<Option<Vec<u8>>, BuildError> {
        let Checksums { offset, open, .. } = &self.checksums;
        let before = (*offset, open.clone(), self.checksums.finished.len());
        if let Some(note) = self.try_replay() {
            self.resumed_bytes = self.offset();
            return Ok(Some(note));
        }
        (self.checksums.offset, self.checksums.open) = (before.0, before.1);
        self.checksums.finished.truncate(before.2);
        self.end_replay().map(|()| None)
    }

    fn try_replay(&mut self) -> Option<Vec<u8>> {
        let journal = self.journal.as_mut().filter(|_| self.front.is_some())?;
        let (record, mut buffer) = (journal.read()?, vec![0; READ_LEN]);
        while self.checksums.offset < record.table_len {
            let len = (record.table_len - self.checksums.offset).min(READ_LEN as u64);
            let piece = &mut buffer[..len as usize];
            self.sink.read_at(self.checksums.offset, piece).ok()?;
            self.checksums.absorb(piece);
        }
        let is_sound = journal.accept(&record, &self.checksums);
        is_sound.then_some(record.note)
    }

    /// Drops whatever follows the replayed bytes, and starts the file if there were none.
    fn end_replay(&mut self) -> Result<(), BuildError> {
        let Some(front) = self.front.take() else {
            return Ok(());
        };
        self.journal.as_mut().map_or(Ok(()), Journal::truncate)?;
        if self.journal.as_ref().is_none_or(Journal::is_empty) {
            self.sink.truncate(0)?;
            return self.sink.append(&front);
        }
        self.sink.truncate(self.offset())?;
        self.sink.write_front(&front)
    }

    pub fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), BuildError> {
        self.sink.read_at(offset, bytes)
    }

    pub fn check_disk(&self, more: u64) -> Result<(), BuildError> {
        self.sink.check_disk(more)
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError> {
        self.end_replay()?;
        self.checksums.absorb(bytes);
        self.sink.append(bytes)
    }

    /// Writes out what is held back. A kill otherwise loses up to 2 MiB, which matters only where
    /// bytes are slow to make.
    pub fn flush(&mut self) -> Result<(), BuildError> {
        self.sink.flush()
    }

    /// Marks a point that a later build can resume from, with what the encoding must know there.
    pub fn checkpoint(&mut self, note: &[u8]) -> Result<(), BuildError> {
        self.end_replay()?;
        let journal = self.journal.as_mut();
        journal.map_or(Ok(()), |journal| journal.write(note, &self.checksums))
    }

    /// Drops all that follows the parameters, for an encoding that has found a better way.
    pub fn start_again(&mut self) -> Result<(), BuildError> {
        self.end_replay()?;
        self.journal.as_mut().map_or(Ok(()), Journal::clear)?;
        self.checksums = Checksums::starting_at(self.values_start);
        self.sections.clear();
        self.resumed_bytes = 0;
        self.sink.truncate(self.values_start)
    }

    /// Names the bytes since the end of the section before.
    pub fn end_section(&mut self, name: section::Name) {
        self.sections.push(section::entry(name, self.offset()));
    }

    /// Ends a table of named sections.
    pub fn finish_sections(&mut self, positions: u64) -> Result<(), BuildError> {
        let sections = std::mem::take(&mut self.sections);
        (self.header.version, self.header.entries) =
            (header::SECTIONS_VERSION, sections.len() as u64);
        self.finish(positions, sections.as_flattened().as_flattened())
    }

    /// Ends a table of packed blocks, of which the game's index has so many.
    pub fn finish_blocks(
        &mut self,
        positions: u64,
        blocks: u64,
        directory: &[u8],
    ) -> Result<(), BuildError> {
        (self.header.version, self.header.entries) = (header::BLOCKS_VERSION, blocks);
        self.finish(positions, directory)
    }

    fn finish(&mut self, positions: u64, directory: &[u8]) -> Result<(), BuildError> {
        let directory_offset = self.offset();
        self.append(directory)?;
        self.checksums.close();
        self.sink.append(self.checksums.finished.as_flattened())?;
        let chunks = Chunks {
            start: self.values_start,
            end: self.offset(),
        };
        let header = Header {
            positions,
            directory_offset,
            file_len: chunks.file_len().expect("the file has been written"),
            ..self.header
        };
        self.journal.iter_mut().for_each(Journal::finish);
        self.sink.write_front(&header.encode())
    }
}
