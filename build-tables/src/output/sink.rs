//! Where a table's bytes go.

use crate::BuildError;

/// A table being written, and a journal of its finished levels. The provided methods suit a sink
/// that starts empty and cannot be resumed.
pub trait Sink {
    /// Adds to the end of the table.
    fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError>;

    /// Overwrites the start of the table.
    fn write_front(&mut self, front: &[u8]) -> Result<(), BuildError>;

    /// Adds to the end of the journal.
    fn record(&mut self, _record: &[u8]) -> Result<(), BuildError> {
        Ok(())
    }

    /// Reads the next bytes of an earlier build's journal, and says whether they were there.
    fn replay(&mut self, _record: &mut [u8]) -> bool {
        false
    }

    /// Reads what an earlier build wrote of the table.
    fn read_at(&mut self, _offset: u64, _bytes: &mut [u8]) -> Result<(), BuildError> {
        Ok(())
    }

    /// Keeps only so much of an earlier build's table and journal.
    fn truncate(&mut self, _table_len: u64, _journal_len: u64) -> Result<(), BuildError> {
        Ok(())
    }
}

impl Sink for Vec<u8> {
    fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError> {
        let needed = self.len() as u64 + bytes.len() as u64;
        self.try_reserve(bytes.len())
            .map_err(|_| BuildError::AllocationFailed { needed })?;
        self.extend_from_slice(bytes);
        Ok(())
    }

    fn write_front(&mut self, front: &[u8]) -> Result<(), BuildError> {
        self[..front.len()].copy_from_slice(front);
        Ok(())
    }
}
