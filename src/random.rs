//! Random numbers that a seed repeats on every machine and in every release.

use crate::format::retrieval::mix;

/// A counter, scrambled. Its number is also the seed from which it would go on.
#[derive(Clone, Debug)]
pub struct Random(pub u64);

impl Random {
    #[inline]
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        mix(self.0)
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Each number below `end`, which is not 0, is exactly as likely as any other.
    #[inline]
    pub fn below(&mut self, end: u64) -> u64 {
        let mask = u64::MAX.unbounded_shr((end - 1).leading_zeros());
        loop {
            let number = self.bits() & mask;
            if number < end {
                return number;
            }
        }
    }
}
