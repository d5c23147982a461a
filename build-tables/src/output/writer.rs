//! Appends packed blocks, and ends the file with its directory, checksums and header.

use retrotab::internal::block::Entry;
use retrotab::internal::chunk::{Chunks, checksum};
use retrotab::internal::header::{self, Header, encode_parameters};
use retrotab::{Encoding, Game, GameName};

use super::checksums::Checksums;
use super::replay::Journal;
use super::{Packed, Sink};
use crate::BuildError;

pub struct Writer<'w> {
    pub(super) sink: &'w mut dyn Sink,
    pub(super) encoding: Encoding,
    header: Header,
    /// A blank header, so that an unfinished file is no table, and then the parameters.
    pub(super) front: Vec<u8>,
    pub(super) directory: Vec<[u8; Entry::LEN as usize]>,
    pub(super) checksums: Checksums,
    pub(super) journal: Journal,
    pub(super) resumed_bytes: u64,
    queue: Vec<Queued>,
}

enum Queued {
    Blocks(Packed),
    LevelEnd,
}

impl<'w> Writer<'w> {
    pub fn new<G: Game>(
        game: &G,
        encoding: Encoding,
        sink: &'w mut dyn Sink,
    ) -> Result<Self, BuildError> {
        let mut front = vec![0; header::LEN];
        front.extend(encode_parameters(game.parameters()));
        let header = Header {
            encoding: encoding as u32,
            game: GameName::new(G::NAME).ok_or(BuildError::BadName { name: G::NAME })?,
            positions: game.positions(),
            blocks: game.blocks(),
            parameters: game.parameters().count() as u64,
            parameters_checksum: checksum(&front[header::LEN..]),
            directory_offset: 0,
            file_len: 0,
        };
        let entries = encoding.entries(header.blocks);
        let directory = usize::try_from(entries).ok();
        let directory = directory.and_then(|len| bytemuck::allocation::try_zeroed_vec(len).ok());
        Ok(Writer {
            sink,
            encoding,
            header,
            directory: directory.ok_or(BuildError::AllocationFailed {
                needed: entries.saturating_mul(Entry::LEN),
            })?,
            checksums: Checksums::starting_at(front.len() as u64),
            journal: Journal::of(&header),
            front,
            resumed_bytes: 0,
            queue: Vec::new(),
        })
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn resumed_bytes(&self) -> u64 {
        self.resumed_bytes
    }

    pub fn queue(&mut self, packed: Packed) {
        self.queue.push(Queued::Blocks(packed));
    }

    /// Marks a point that a later build can resume from.
    pub fn queue_level_end(&mut self) {
        self.queue.push(Queued::LevelEnd);
    }

    /// Writes what is queued.
    pub fn flush(&mut self) -> Result<(), BuildError> {
        std::mem::take(&mut self.queue)
            .into_iter()
            .try_for_each(|queued| match queued {
                Queued::Blocks(packed) => self.append(&packed),
                Queued::LevelEnd => self.sink.record(&self.journal.seal(&self.checksums)),
            })
    }

    fn append(&mut self, packed: &Packed) -> Result<(), BuildError> {
        for &(number, entry) in &packed.entries {
            let offset = self.checksums.offset + entry.offset;
            let entry = Entry { offset, ..entry }.encode();
            self.directory[number as usize] = entry;
            self.journal.entries.extend(entry);
        }
        self.checksums.absorb(&packed.bytes);
        self.sink.append(&packed.bytes)
    }

    pub fn finish(mut self) -> Result<(), BuildError> {
        let directory_offset = self.checksums.offset;
        self.checksums.absorb(self.directory.as_flattened());
        self.checksums.close();
        self.sink.append(self.directory.as_flattened())?;
        self.sink.append(self.checksums.finished.as_flattened())?;
        let chunks = Chunks {
            start: self.front.len() as u64,
            end: self.checksums.offset,
        };
        let header = Header {
            directory_offset,
            file_len: chunks.file_len().expect("the file has been written"),
            ..self.header
        };
        self.sink.write_front(&header.encode())
    }
}
