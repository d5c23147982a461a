//! A *ribbon* (Dillinger and Walzer, 2021) stores one bit for each of its keys, in a few percent
//! more than a bit each. A key hashes to some of the bits within 8 bytes, and its own bit is their
//! parity. The writer solves these equations; the reader evaluates one.

use crate::bytes::array_at;
use crate::format::GOLDEN;

/// The bytes that an equation spans. A ribbon is empty, or at least this long.
pub const WINDOW: usize = 8;

/// Says that the ones of `mask`, in the window at byte `start`, have an even count in the ribbon.
#[derive(Clone, Copy, Debug)]
pub struct Equation {
    pub start: usize,
    pub mask: u64,
}

impl Equation {
    /// The equation of a key's bit in a ribbon of `len` bytes. Each length gives other equations,
    /// so a writer that finds no solution tries a longer ribbon.
    #[inline(always)]
    pub fn new(len: usize, hash: u64, bit_number: u32) -> Equation {
        let salt = ((len as u64) << 16 | u64::from(bit_number)).wrapping_mul(GOLDEN);
        let mask = super::mix(hash ^ salt);
        let place = (mask.wrapping_mul(GOLDEN) >> 32) as u32;
        let starts = (len + 1).saturating_sub(WINDOW) as u32;
        let start = super::share(place, starts).0 as usize;
        Equation { start, mask }
    }
}

/// A key's bit. In an empty ribbon it is 0.
#[inline(always)]
pub fn read(ribbon: &[u8], hash: u64, bit_number: u32) -> bool {
    let Equation { start, mask } = Equation::new(ribbon.len(), hash, bit_number);
    let window = array_at(ribbon, start as u64).map_or(0, |&bytes| u64::from_le_bytes(bytes));
    (window & mask).count_ones() % 2 == 1
}
