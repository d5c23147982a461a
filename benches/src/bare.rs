//! The least that a probe of a `fast` square staircase can do, written from docs/format.md. It
//! checks neither the position nor the bounds, so it shows what the library's checks cost.

use retrotab::Game;
use retrotab::staircase::{Profile, Table};

const DIRECTORY_OFFSET_AT: u64 = 80;

/// The outline as one word.
pub fn outline(profile: Profile) -> u64 {
    let rows = profile.lengths().len();
    profile
        .lengths()
        .zip((0..rows).rev())
        .map(|(length, below)| 1 << (length + below))
        .sum()
}

pub struct BareReader<'a> {
    bytes: &'a [u8],
    directory: u64,
    low_bits: u32,
    slots: Vec<u16>,
}

impl<'a> BareReader<'a> {
    pub fn new(table: &'a Table<'_>) -> Self {
        let leading: Vec<_> = table.game().parameters().take(4).collect();
        let (is_square, is_split_by_bits) = (leading[0] == leading[1], leading[2] == 0);
        assert!(is_square && is_split_by_bits);
        let low_bits = leading[3] as u32;
        let mut seen = [[0; 2]; 17];
        let slot = |low: u32| {
            let parity = (low & 0xAAAA).count_ones() % 2;
            let like = &mut seen[low.count_ones() as usize][parity as usize];
            std::mem::replace(like, *like + 1)
        };
        let bytes = table.file().as_bytes();
        let directory = bytes[DIRECTORY_OFFSET_AT as usize..].first_chunk().unwrap();
        BareReader {
            bytes,
            directory: u64::from_le_bytes(*directory),
            low_bits,
            slots: (0..1 << low_bits).map(slot).collect(),
        }
    }

    /// # Safety
    ///
    /// The table is a sound `fast` one, and the outline is of its grid.
    #[inline(always)]
    pub unsafe fn value(&self, outline: u64, second_moves: bool) -> i64 {
        // SAFETY: under the caller's promise, the format puts every word within the file.
        let word = |offset: u64| unsafe {
            let address = self.bytes.as_ptr().add(offset as usize);
            u64::from_le(address.cast::<u64>().read_unaligned())
        };
        let low = outline & ((1 << self.low_bits) - 1);
        // SAFETY: there is a slot for every low part.
        let slot = u64::from(unsafe { *self.slots.get_unchecked(low as usize) });
        let block = 2 * (outline >> self.low_bits) + u64::from(second_moves);
        let entry = self.directory + 16 * block;
        let (offset, width) = (word(entry) >> 8, word(entry) & 63);
        let bit = slot * width;
        let excess = word(offset + bit / 8) >> (bit % 8) & ((1 << width) - 1);
        let stored = word(entry + 8) as i64 + excess as i64;
        if second_moves { -stored } else { stored }
    }
}
