//! Memory whose amount is not known beforehand, taken only while the machine has it to spare.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;

use crate::BuildError;
use crate::buffer::Buffer;

/// Asking the system takes as long as filling a few hundred kilobytes.
const ASK_EVERY: u64 = 4 << 20;

/// The account of all piles.
pub struct Room {
    held: AtomicU64,
    most_held: AtomicU64,
    taken_unasked: AtomicU64,
    /// What was available at first. The system does not count memory until it is touched.
    ceiling: OnceLock<u64>,
    /// What is held outside any pile.
    spare: u64,
    force: bool,
}

impl Room {
    pub fn new(spare: u64, force: bool) -> Room {
        Room {
            held: AtomicU64::new(0),
            most_held: AtomicU64::new(0),
            taken_unasked: AtomicU64::new(0),
            ceiling: OnceLock::new(),
            spare,
            force,
        }
    }

    pub fn held(&self) -> u64 {
        self.held.load(Relaxed)
    }

    pub fn most_held(&self) -> u64 {
        self.most_held.load(Relaxed)
    }

    /// Checks that so much can be held outside any pile. A refusal has what is available.
    pub fn admit_in_all(&self, bytes: u64) -> Result<(), u64> {
        if self.force || bytes < ASK_EVERY {
            return Ok(());
        }
        let at_first = || crate::machine::available_memory().unwrap_or(u64::MAX);
        match *self.ceiling.get_or_init(at_first) {
            available if bytes + self.held() > available => Err(available),
            _ => Ok(()),
        }
    }

    fn admit(&self, bytes: u64) -> Result<(), BuildError> {
        if self.force || self.taken_unasked.fetch_add(bytes, Relaxed) + bytes < ASK_EVERY {
            return Ok(());
        }
        self.taken_unasked.store(0, Relaxed);
        let (held, Some(left)) = (self.held(), crate::machine::available_memory()) else {
            return Ok(());
        };
        let available = (held + left).min(*self.ceiling.get_or_init(|| held + left));
        // A tier's blobs and agendas are not in piles either.
        match held + held / 16 + bytes + self.spare.min(available / 2) {
            needed if needed > available => Err(BuildError::NotEnoughMemory { needed, available }),
            _ => Ok(()),
        }
    }
}

/// A vector that is paid for from a [`Room`], and goes back to the system when it is dropped.
pub struct Pile<'r, T: Pod> {
    buffer: Buffer<T>,
    len: usize,
    room: &'r Room,
}

impl<'r, T: Pod> Pile<'r, T> {
    pub fn new(room: &'r Room) -> Self {
        let buffer = Buffer::Heap(Vec::new());
        Pile {
            buffer,
            len: 0,
            room,
        }
    }

    pub fn zeroed(room: &'r Room, len: usize) -> Result<Self, BuildError> {
        let bytes = len as u64 * size_of::<T>() as u64;
        room.admit(bytes)?;
        let buffer = Buffer::zeroed(len as u64).ok_or(BuildError::NotEnoughMemory {
            needed: room.held() + bytes,
            available: room.held(),
        })?;
        let held = room.held.fetch_add(bytes, Relaxed) + bytes;
        room.most_held.fetch_max(held, Relaxed);
        Ok(Pile { buffer, len, room })
    }

    /// Makes room for so many items in all.
    pub fn reserve(&mut self, capacity: usize) -> Result<(), BuildError> {
        if capacity > self.buffer.len() {
            let mut larger = Pile::zeroed(self.room, capacity)?;
            larger.truncate(self.len);
            larger.copy_from_slice(self);
            *self = larger;
        }
        Ok(())
    }

    /// Lengthens it by so many items of no particular value, and returns them.
    pub fn grow(&mut self, more: usize) -> Result<&mut [T], BuildError> {
        let len = self.len;
        if len + more > self.buffer.len() {
            self.reserve(len + more.max(len / 2))?;
        }
        self.len = len + more;
        Ok(&mut self[len..])
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

impl<T: Pod> Drop for Pile<'_, T> {
    fn drop(&mut self) {
        let bytes = size_of_val(&*self.buffer) as u64;
        self.room.held.fetch_sub(bytes, Relaxed);
    }
}

impl<T: Pod> Deref for Pile<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.buffer[..self.len]
    }
}

impl<T: Pod> DerefMut for Pile<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.buffer[..self.len]
    }
}
