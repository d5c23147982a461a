//! Which code wrote a journal.
//!
//! No sample of play can show that a game's rules are what they were, since the mended line may be
//! one that play seldom reaches. Only the bytes of the code can.

use std::io::Read;

use retrotab::internal::chunk::checksum;

use crate::machine;

/// The program is hashed in pieces that stay in the cache.
const PIECE_LEN: u64 = 1 << 16;

/// Where a game's rules live. A build resumes only from work that the same code did.
#[derive(Clone, Copy)]
pub enum Code {
    /// In the running program.
    ThisProgram,
    /// In something else that has this hash. With `None`, the build never resumes.
    Hashed(Option<u64>),
}

impl Code {
    /// The built-in games change only with the release, which every journal is tied to.
    pub const BUILT_IN: Code = Code::Hashed(Some(0));

    pub(super) fn hash(self) -> Option<u64> {
        match self {
            Code::ThisProgram => program_hash(),
            Code::Hashed(hash) => hash,
        }
    }
}

/// A hash of the executable or shared library that holds this code, if its file can be read.
pub fn program_hash() -> Option<u64> {
    let (file, mut hash, mut piece) = (machine::program_file()?, 0u64, Vec::new());
    loop {
        piece.clear();
        piece.extend(hash.to_le_bytes());
        match (&file).take(PIECE_LEN).read_to_end(&mut piece).ok()? {
            0 => return Some(hash),
            _ => hash = checksum(&piece),
        }
    }
}
