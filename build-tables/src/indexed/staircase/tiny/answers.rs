//! Turns a group's ranks into the queue of answers that the library's `ranks` module reads.

use fearless_simd::{Simd, SimdBase, SimdMask, i8x64};
use retrotab::internal::tiny_staircase::ranks::{HALF, MOST_ANSWERS};

pub const LANES: usize = 64;
const GROUP: usize = 2 * HALF;

/// For each question, what is left of its slot's rank. The answer is whether that is more than 0.
pub struct Queue(Vec<i8>);

impl Queue {
    pub fn new() -> Queue {
        Queue(vec![0; MOST_ANSWERS + LANES])
    }

    /// The buffer into which the caller writes the ranks of the group's two halves.
    #[inline(always)]
    pub fn ranks(&mut self) -> &mut [[i8; HALF]] {
        self.0[..GROUP].as_chunks_mut().0
    }

    /// Appends the answers, and returns which bytes of the first round are among them.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, simd: S, out: &mut Vec<u8>) -> u64 {
        let (queue, mut asked, mut len) = (&mut self.0[..], 0, GROUP);
        loop {
            queue[len..][..LANES].fill(0);
            if asked == len {
                break;
            }
            let left = i8x64::from_slice(simd, &queue[asked..][..LANES]);
            asked = len.min(asked + LANES);
            let is_more = left.simd_gt(0);
            (left - 1)
                .compress(is_more)
                .store_slice(&mut queue[len..][..LANES]);
            len += is_more.to_bitmask().count_ones() as usize;
        }

        let start = out.len();
        for left in queue[..len.next_multiple_of(LANES)].chunks_exact(LANES) {
            out.extend(
                i8x64::from_slice(simd, left)
                    .simd_gt(0)
                    .to_bitmask()
                    .to_le_bytes(),
            );
        }
        out.truncate(start + len.div_ceil(8));
        drop_zeros(out, start)
    }
}

/// Takes the zeros out of the first round, which begins at `start`, and returns the bytes kept.
#[inline(never)]
fn drop_zeros(out: &mut Vec<u8>, start: usize) -> u64 {
    let (round, mut stored, mut len) = (&mut out[start..][..GROUP / 8], 0, 0);
    for nth in 0..round.len() {
        let byte = round[nth];
        round[len] = byte;
        len += usize::from(byte != 0);
        stored |= u64::from(byte != 0) << nth;
    }
    out.drain(start + len..start + GROUP / 8);
    stored
}
