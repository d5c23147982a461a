//! Finds the *stops*, which are the positions whose values are stored.
//!
//! A move adds one to the sum of an outline's places. So the stops of a band are the low parts
//! whose sums have one remainder on division by [`PERIOD`], and they are numbered in their order.

use crate::bits::{low_ones, places};
use crate::staircase::layout::{Band, Layout};
use crate::staircase::subsets::choose;

/// A stop has a multiple of this many cells left. It is prime, which `count` needs. The next
/// prime would save a twentieth of the file, and add a tenth to the time of a probe.
pub const PERIOD: u32 = 17;

const LEN: usize = PERIOD as usize;

/// [`count`], for fewer than [`PERIOD`] bits.
static COUNTS: [[[u16; LEN]; LEN]; LEN] = {
    let mut table = [[[0; LEN]; LEN]; LEN];
    table[0][0][0] = 1;
    let mut top = 0;
    while top + 1 < LEN {
        table[top + 1] = table[top];
        let mut nth = LEN;
        while nth < LEN * LEN {
            let (ones, sum) = (nth / LEN, nth % LEN);
            table[top + 1][ones][(sum + top) % LEN] += table[top][ones - 1][sum];
            nth += 1;
        }
        top += 1;
    }
    table
};

/// The remainder of the sum of a pattern's places.
#[inline]
pub fn remainder(pattern: u64) -> u32 {
    places(pattern).sum::<u32>() % PERIOD
}

/// The remainder of the low parts that are stops in a band.
pub fn remainder_in(layout: &Layout, band: Band) -> u32 {
    let full = remainder(low_ones(layout.ones)) + layout.cells();
    (full + PERIOD - remainder(band.high)) % PERIOD
}

/// The number of smaller patterns with as many ones and the same remainder. It is `None` for
/// [`PERIOD`] ones or more, which the low part of no real table has.
#[inline]
pub(super) fn number(low: u64) -> Option<u64> {
    let (mut sum, mut smaller) = (0, 0);
    for (place, ones) in places(low).zip(1..) {
        sum += place;
        smaller += count(place, ones, sum % PERIOD)?;
    }
    Some(smaller)
}

/// The number of patterns of `bits` bits with so many ones and this remainder.
///
/// Take any pattern with ones in a whole run of [`PERIOD`] places. Rotating that run gives every
/// remainder once, as the period is prime. Only the patterns within the odd bits need a table.
#[inline]
fn count(bits: u32, ones: u32, remainder: u32) -> Option<u64> {
    let odd_bits = bits % PERIOD;
    let within = u64::from(COUNTS[odd_bits as usize].get(ones as usize)?[remainder as usize]);
    Some(match bits == odd_bits {
        true => within,
        false => within + (choose(bits, ones) - choose(odd_bits, ones)) / u64::from(PERIOD),
    })
}
