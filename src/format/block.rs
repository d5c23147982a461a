//! A block's values, each stored as its excess over the block's least in a fixed number of bits,
//! and the directory entry that finds them.

use crate::bits::low_ones;

/// The mask of each width. Loading one takes fewer instructions than computing it, which lets more
/// probes overlap their cache misses.
const MASKS: [u64; 64] = {
    let mut masks = [0; 64];
    let mut width = 0;
    while width < masks.len() {
        masks[width] = low_ones(width as u32);
        width += 1;
    }
    masks
};

/// Which blocks a table stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoredBlocks {
    All,
    /// Every move from an odd block reaches an even one.
    Even,
}

impl StoredBlocks {
    /// The number of a block's directory entry, or `None` if the block is not stored.
    #[inline(always)]
    pub fn entry_of(self, block: u64) -> Option<u64> {
        match self {
            StoredBlocks::All => Some(block),
            StoredBlocks::Even => block.is_multiple_of(2).then_some(block / 2),
        }
    }

    /// How many of so many blocks are stored.
    pub fn entries(self, blocks: u64) -> u64 {
        match self {
            StoredBlocks::All => blocks,
            StoredBlocks::Even => blocks.div_ceil(2),
        }
    }
}

/// A directory entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The file offset of the block's first byte, below 2^56.
    pub offset: u64,
    /// The bits a value, at most 56, so that any value lies within one 8-byte read.
    pub width: u32,
    /// The least value in the block.
    pub base: i64,
}

/// The bits of one value.
#[derive(Clone, Copy)]
pub struct Field {
    /// The first of them, counted from the start of the file.
    bit: u64,
    mask: u64,
    base: i64,
}

impl Field {
    /// The file offset of the 8 bytes that hold the value.
    #[inline]
    pub fn offset(self) -> u64 {
        self.bit / 8
    }

    /// The value, from those 8 bytes.
    #[inline]
    pub fn unpack(self, word: &[u8; 8]) -> i64 {
        let excess = u64::from_le_bytes(*word) >> (self.bit % 8) & self.mask;
        self.base.wrapping_add_unsigned(excess)
    }
}

impl Entry {
    /// The bytes that an entry takes.
    pub const LEN: u64 = 16;

    /// The entry, at offset 0, of a block whose values lie between `least` and `most`.
    #[inline]
    pub fn spanning(least: i64, most: i64) -> Entry {
        Entry {
            offset: 0,
            width: u64::BITS - most.abs_diff(least).leading_zeros(),
            base: least,
        }
    }

    /// The bytes that `count` values take.
    #[inline]
    pub fn packed_len(self, count: u64) -> u64 {
        (count * u64::from(self.width)).div_ceil(8)
    }

    #[inline]
    pub fn encode(self) -> [u8; 16] {
        let place = self.offset << 8 | u64::from(self.width);
        (u128::from(self.base as u64) << 64 | u128::from(place)).to_le_bytes()
    }

    #[inline]
    pub fn decode(bytes: &[u8; 16]) -> Entry {
        let both = u128::from_le_bytes(*bytes);
        Entry {
            offset: both as u64 >> 8,
            // The mask keeps shifts in range whatever the bytes are.
            width: both as u32 & 63,
            base: (both >> 64) as i64,
        }
    }

    /// Where a slot's value lies.
    #[inline]
    pub fn field(self, slot: u64) -> Field {
        Field {
            bit: (self.offset << 3).wrapping_add(slot.wrapping_mul(self.width.into())),
            mask: MASKS[self.width as usize % 64],
            base: self.base,
        }
    }

    /// Unpacks a block's first values. `bytes` starts at the block, and must hold the 8 bytes at
    /// each of their [offsets](Field::offset).
    #[inline(always)]
    pub fn unpack_all(self, bytes: &[u8], values: &mut [i64]) {
        let entry = Entry { offset: 0, ..self };
        let word = |slot: u64| {
            let rest = &bytes[entry.field(slot).offset() as usize..];
            *rest
                .first_chunk()
                .expect("the caller has checked the length")
        };
        // Eight narrow values share one word, so vectors can take them apart.
        let grouped = if self.width <= 8 {
            values.len() & !7
        } else {
            0
        };
        let (groups, rest) = values.split_at_mut(grouped);
        let mask = MASKS[self.width as usize % 64];
        for (group, first) in groups.as_chunks_mut::<8>().0.iter_mut().zip(0..) {
            let word = u64::from_le_bytes(word(8 * first));
            for (value, nth) in group.iter_mut().zip(0..) {
                *value = (self.base).wrapping_add_unsigned(word >> (nth * self.width) & mask);
            }
        }
        for (value, slot) in rest.iter_mut().zip(grouped as u64..) {
            *value = entry.field(slot).unpack(&word(slot));
        }
    }

    /// Packs `values` at the start of `out`, which needs 8 bytes to spare after them.
    #[inline(always)]
    pub fn pack<T: Copy + Into<i64>>(self, values: &[T], out: &mut [u8]) {
        match self.width {
            0 => {}
            1..=7 => self.pack_by::<8, T>(values, out),
            8..=14 => self.pack_by::<4, T>(values, out),
            15..=28 => self.pack_by::<2, T>(values, out),
            _ => self.pack_by::<1, T>(values, out),
        }
    }

    /// Joins `N` values, at most 56 bits, for each store.
    #[inline(always)]
    fn pack_by<const N: usize, T: Copy + Into<i64>>(self, values: &[T], out: &mut [u8]) {
        let join = |group: &[T]| {
            let excesses = group
                .iter()
                .rev()
                .map(|&value| (value.into() - self.base) as u64);
            excesses.fold(0, |joined, excess| joined << self.width | excess)
        };
        let (mut at, mut carry, mut carried) = (0, 0, 0);
        let mut put = |joined: u64| {
            carry |= joined << carried;
            out[at..at + 8].copy_from_slice(&carry.to_le_bytes());
            carried += N as u32 * self.width;
            at += carried as usize / 8;
            carry >>= carried & !7;
            carried %= 8;
        };
        let (groups, rest) = values.as_chunks::<N>();
        for group in groups {
            put(join(group));
        }
        put(join(rest));
    }
}
