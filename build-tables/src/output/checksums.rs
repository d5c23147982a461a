//! The chunk checksums of a file that arrives in pieces of any length.

use retrotab::internal::chunk::{self, chunk_checksum};

pub struct Checksums {
    /// The file offset of the next byte.
    pub offset: u64,
    /// The checksums of the finished chunks, as the file holds them.
    pub finished: Vec<[u8; 8]>,
    /// What has arrived of the unfinished chunk.
    pub open: Vec<u8>,
}

impl Checksums {
    pub fn starting_at(offset: u64) -> Checksums {
        Checksums {
            offset,
            finished: Vec::new(),
            open: Vec::new(),
        }
    }

    pub fn absorb(&mut self, mut bytes: &[u8]) {
        loop {
            let missing = chunk::LEN - self.offset % chunk::LEN;
            let Some(ending) = bytes.split_off(..missing as usize) else {
                break;
            };
            self.offset += missing;
            if self.open.is_empty() {
                self.finished.push(self.checksum_of_latest(ending));
            } else {
                self.open.extend_from_slice(ending);
                self.close();
            }
        }
        self.offset += bytes.len() as u64;
        self.open.extend_from_slice(bytes);
    }

    /// Finishes the open chunk, if there is one.
    pub fn close(&mut self) {
        if !self.open.is_empty() {
            self.finished.push(self.checksum_of_latest(&self.open));
            self.open.clear();
        }
    }

    fn checksum_of_latest(&self, chunk: &[u8]) -> [u8; 8] {
        chunk_checksum((self.offset - 1) / chunk::LEN, chunk).to_le_bytes()
    }
}
