//! Where a table's bytes go.

use crate::{BuildError, machine};

/// A table's size is not known in advance, so one in memory asks for room after so many bytes.
const ASK_EVERY: u64 = 8 << 20;

/// A table being written.
pub trait Sink {
    /// Adds to the end.
    fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError>;

    /// Overwrites the start.
    fn write_front(&mut self, front: &[u8]) -> Result<(), BuildError>;

    /// Reads back what this build or an earlier one wrote.
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), BuildError>;

    /// Keeps only so much of what was written.
    fn truncate(&mut self, len: u64) -> Result<(), BuildError>;
}

impl Sink for Vec<u8> {
    fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError> {
        let needed = self.len() as u64 + bytes.len() as u64;
        if needed / ASK_EVERY > self.len() as u64 / ASK_EVERY {
            machine::check_growth(self.len() as u64)?;
        }
        self.try_reserve(bytes.len())
            .map_err(|_| BuildError::AllocationFailed { needed })?;
        self.extend_from_slice(bytes);
        Ok(())
    }

    fn write_front(&mut self, front: &[u8]) -> Result<(), BuildError> {
        self[..front.len()].copy_from_slice(front);
        Ok(())
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), BuildError> {
        bytes.copy_from_slice(&self[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn truncate(&mut self, len: u64) -> Result<(), BuildError> {
        Vec::truncate(self, len as usize);
        Ok(())
    }
}
