//! Zeroed memory for the values of one level.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

pub enum Buffer<T> {
    Heap(Vec<T>),
    /// A block is about a page long and each move reads another, so with small pages nearly every
    /// move misses the TLB.
    #[cfg(all(feature = "files", target_os = "linux"))]
    HugePages(memmap2::MmapMut),
}

impl<T: Pod> Buffer<T> {
    /// Returns `None` if the system refuses the memory.
    pub fn zeroed(len: u64) -> Option<Self> {
        let len = usize::try_from(len).ok()?;
        #[cfg(all(feature = "files", target_os = "linux"))]
        if let bytes @ 0x20_0000.. = len.checked_mul(size_of::<T>())? {
            let map = memmap2::MmapMut::map_anon(bytes).ok()?;
            // This is only a hint, and small pages work too.
            let _ = map.advise(memmap2::Advice::HugePage);
            return Some(Buffer::HugePages(map));
        }
        bytemuck::allocation::try_zeroed_vec(len)
            .ok()
            .map(Buffer::Heap)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Buffer::Heap(values) => values,
            #[cfg(all(feature = "files", target_os = "linux"))]
            Buffer::HugePages(map) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Buffer::Heap(values) => values,
            #[cfg(all(feature = "files", target_os = "linux"))]
            Buffer::HugePages(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
