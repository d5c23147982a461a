//! Solves a ribbon's linear equations. Each spans 64 bits, so Gaussian elimination can take them
//! one at a time and touch only the rows within that span.

use retrotab::internal::retrieval::ribbon::{Equation, WINDOW};

/// A bit that a ribbon must give.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub hash: u64,
    pub number: u32,
    pub bit: bool,
}

/// Equations that fail this many times are taken to contradict each other.
const ATTEMPTS: usize = 200;

/// The solver reuses its buffers from one ribbon to the next.
#[derive(Default)]
pub struct Solver {
    /// For each bit of the ribbon, the equation that starts there, or 0.
    rows: Vec<u64>,
    bits: Vec<bool>,
}

impl Solver {
    /// Appends a ribbon that gives these bits. `None` if two keys share a hash but not their bits.
    #[inline(always)]
    pub fn solve(&mut self, wanted: &[Wanted], out: &mut Vec<u8>) -> Option<()> {
        if wanted.is_empty() {
            return Some(());
        }
        // The slack with which about two first attempts in three succeed.
        let count = wanted.len();
        let slack = count * (count.ilog2() as usize).saturating_sub(6) / 160;
        let mut len = (count + slack).div_ceil(8).max(WINDOW);
        for _ in 0..ATTEMPTS {
            if self.eliminate(wanted, len) {
                self.substitute(wanted[0].hash, out);
                return Some(());
            }
            len += 1 + len / 160;
        }
        None
    }

    #[inline(always)]
    fn eliminate(&mut self, wanted: &[Wanted], len: usize) -> bool {
        self.rows.clear();
        self.rows.resize(8 * len, 0);
        self.bits.resize(8 * len, false);
        let (rows, bits) = (&mut self.rows[..8 * len], &mut self.bits[..8 * len]);
        for wanted in wanted {
            let Equation { start, mut mask } = Equation::new(len, wanted.hash, wanted.number);
            let (mut row, mut bit) = (8 * start, wanted.bit);
            while mask != 0 {
                row += mask.trailing_zeros() as usize;
                mask >>= mask.trailing_zeros();
                if rows[row] == 0 {
                    (rows[row], bits[row]) = (mask, bit);
                }
                mask ^= rows[row];
                bit ^= bits[row];
            }
            if bit {
                return false;
            }
        }
        true
    }

    /// Bits that no equation decides are filled with noise. Otherwise a filter would be all zeros,
    /// and would let every key pass.
    #[inline(always)]
    fn substitute(&self, seed: u64, out: &mut Vec<u8>) {
        let (start, mut later) = (out.len(), 0_u64);
        let mut noise = seed | 1;
        out.resize(start + self.rows.len() / 8, 0);
        let bytes = self.rows.chunks_exact(8).zip(self.bits.chunks_exact(8));
        for (byte, (rows, bits)) in out[start..].iter_mut().zip(bytes).rev() {
            noise = noise.wrapping_mul(0xD134_2543_DE82_EF95);
            for (nth, (&row, &bit)) in rows.iter().zip(bits).enumerate().rev() {
                let free = noise >> (56 + nth) & 1 == 1;
                later <<= 1;
                let decided = (later & row).count_ones() % 2 == 1;
                later |= u64::from(decided ^ if row == 0 { free } else { bit });
            }
            *byte = later as u8;
        }
    }
}
