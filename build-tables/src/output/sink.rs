//! Where a table's bytes go.

use super::{Journal, Overflow, Spill};
use crate::{BuildError, machine};

/// A table's size is not known in advance, so one in memory checks the free memory each time that it
/// has grown by this many bytes.
const CHECK_MEMORY_EVERY: u64 = 8 << 20;

/// A table being written.
pub trait Sink {
    /// Adds to the end.
    fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError>;

    /// Hands the system what has been held back, so that a kill does not lose it.
    fn flush(&mut self) -> Result<(), BuildError> {
        Ok(())
    }

    /// Overwrites the start.
    fn write_front(&mut self, front: &[u8]) -> Result<(), BuildError>;

    /// Reads back what this build or an earlier one wrote.
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), BuildError>;

    /// Keeps only so much of what was written.
    fn truncate(&mut self, len: u64) -> Result<(), BuildError>;

    /// Checks that so many more bytes will fit on the disk.
    fn check_disk(&self, _: u64) -> Result<(), BuildError> {
        Ok(())
    }

    /// A place for a second table, which lasts until this one is finished or given up.
    fn scratch(&mut self) -> Result<(Box<dyn Sink>, Option<Journal>), BuildError> {
        Ok((Box::new(Overflow::default()), None))
    }

    /// Where the solver puts what does not fit in memory.
    fn spill(&self) -> Spill {
        Spill::usual()
    }
}

impl Sink for Vec<u8> {
    fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError> {
        let needed = self.len() as u64 + bytes.len() as u64;
        if needed / CHECK_MEMORY_EVERY > self.len() as u64 / CHECK_MEMORY_EVERY {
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

/// Takes a table that will never be read. The solver spills to the place that it holds.
pub struct Nowhere(pub Spill);

impl Sink for Nowhere {
    fn append(&mut self, _: &[u8]) -> Result<(), BuildError> {
        Ok(())
    }

    fn write_front(&mut self, _: &[u8]) -> Result<(), BuildError> {
        Ok(())
    }

    fn read_at(&mut self, _: u64, _: &mut [u8]) -> Result<(), BuildError> {
        Err(BuildError::WorkChanged)
    }

    fn spill(&self) -> Spill {
        self.0.clone()
    }

    fn truncate(&mut self, _: u64) -> Result<(), BuildError> {
        Ok(())
    }
}
