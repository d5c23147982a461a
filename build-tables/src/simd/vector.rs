//! The integer types of lanes, and moves that lead from each slot of a block to the same slot of
//! another.
//!
//! Everything is inlined, so that it takes the instruction set of the function that dispatched.

use fearless_simd::{Simd, SimdBase, SimdInt, SimdIntElement, i8x16, i16x8, i32x4, i64x2};
use retrotab::internal::prefetch;

/// How many bytes to prefetch. A block is too short for the processor's own prefetcher to start,
/// and the block after it is usually the next one that is needed.
const AHEAD: u64 = 1024;
pub const CACHE_LINE: usize = 64;

pub trait Lane: SimdIntElement + bytemuck::Pod + Into<i64> + Send + Sync {
    /// The widest vector of this lane that the processor has.
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    /// The narrowest.
    type Short<S: Simd>: SimdInt<S, Element = Self>;

    /// Worse than any move. A kernel's bound on its values keeps them above this.
    const NO_MOVE: Self;

    /// Converts a value that is known to fit.
    fn narrow(value: i64) -> Self;
}

macro_rules! lanes {
    ($($lane:ty => $vector:ident $short:ident),*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
            type Short<S: Simd> = $short<S>;
            const NO_MOVE: Self = Self::MIN;

            #[inline(always)]
            fn narrow(value: i64) -> Self {
                value as Self
            }
        }
    )*};
}
lanes!(i8 => i8s i8x16, i16 => i16s i16x8, i32 => i32s i32x4, i64 => i64s i64x2);

/// The lanes in a vector of `T`.
#[inline(always)]
pub fn lanes<S: Simd, T: Lane>(_: S) -> usize {
    T::Vector::<S>::LEN
}

/// A move's score, and the values that it leads to from each slot.
pub type BlockMove<'a, T> = (T, &'a [T]);

/// Sets each slot to the best of `moves`. With `MIRROR`, the first slot leads to their last.
#[inline(always)]
pub fn best_of<S: Simd, T: Lane, const MIRROR: bool>(
    simd: S,
    block: &mut [T],
    moves: &[BlockMove<'_, T>],
) {
    let (len, lanes) = (block.len(), lanes::<S, T>(simd));
    if len >= 4 * lanes {
        best_in_strides::<S, T, MIRROR, 4>(simd, block, moves);
    } else if len >= lanes {
        best_in_strides::<S, T, MIRROR, 1>(simd, block, moves);
    } else {
        for (slot, value) in block.iter_mut().enumerate() {
            let target = if MIRROR { len - 1 - slot } else { slot };
            let each = moves.iter().map(|&(score, next)| score - next[target]);
            *value = each.fold(T::NO_MOVE, Ord::max);
        }
    }
}

/// Keeps `N` vectors in registers across all the moves. The last stride overlaps the one before.
#[inline(always)]
fn best_in_strides<S: Simd, T: Lane, const MIRROR: bool, const N: usize>(
    simd: S,
    block: &mut [T],
    moves: &[BlockMove<'_, T>],
) {
    let lanes = lanes::<S, T>(simd);
    let (stride, last) = (N * lanes, block.len() - N * lanes);
    for step in 0..block.len().div_ceil(stride) {
        let at = last.min(step * stride);
        let mut best = [T::Vector::<S>::splat(simd, T::NO_MOVE); N];
        for &(score, next) in moves {
            let (score, next) = (T::Vector::<S>::splat(simd, score), &next[at..at + stride]);
            read_ahead(next);
            for (best, next) in best.iter_mut().zip(next.chunks_exact(lanes)) {
                *best = best.max(score - T::Vector::<S>::from_slice(simd, next));
            }
        }
        let out = &mut block[if MIRROR { last - at } else { at }..][..stride];
        read_ahead(out);
        for (nth, out) in out.chunks_exact_mut(lanes).enumerate() {
            if MIRROR {
                best[N - 1 - nth].reverse()
            } else {
                best[nth]
            }
            .store_slice(out);
        }
    }
}

#[inline(always)]
fn read_ahead<T>(stride: &[T]) {
    for line in 0..size_of_val(stride).div_ceil(CACHE_LINE) {
        prefetch(stride, AHEAD + (line * CACHE_LINE) as u64);
    }
}

/// Raises each slot to the worth of one more move, where that is better.
#[inline(always)]
pub fn improve<T: Lane>(block: &mut [T], (score, next): BlockMove<'_, T>) {
    for (value, &next) in block.iter_mut().zip(next) {
        *value = (*value).max(score - next);
    }
}
