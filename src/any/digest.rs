//! A hash that is wide enough to stand for a position.

use core::hash::{Hash, Hasher};

use crate::format::retrieval::mix;

/// 128 bits, so that no two of a game's positions are likely to have the same.
pub fn digest(value: &(impl Hash + ?Sized)) -> u128 {
    let mut lanes = Lanes(1, 2);
    value.hash(&mut lanes);
    u128::from(lanes.0) << 64 | u128::from(lanes.1)
}

struct Lanes(u64, u64);

impl Hasher for Lanes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..piece.len()].copy_from_slice(piece);
            let word = u64::from_le_bytes(word);
            self.0 = mix(self.0 ^ word).wrapping_add(1);
            self.1 = mix(self.1.wrapping_add(word)) ^ 3;
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
