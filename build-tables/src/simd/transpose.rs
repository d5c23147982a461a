//! Transposes blocks of one length, so that each lane of a vector holds one block. One list of
//! moves can then be applied to all of them at once.

use std::cell::Cell;

use fearless_simd::{Simd, SimdBase};

/// Blocks of one length within a longer slice. There is one for each lane that is in use.
#[derive(Clone, Copy)]
pub struct Blocks<F> {
    pub count: usize,
    pub len: usize,
    /// Where a lane's block begins.
    pub start: F,
}

/// Calls `$function::<S, V, N, …>` with `N` the number of lanes, which an array needs as a constant.
macro_rules! with_lanes {
    ($function:ident $arguments:tt: $($lanes:literal)*) => {
        $(if const { V::LEN == $lanes } {
            return $function::<S, V, $lanes, STRIDE> $arguments;
        })*
    };
}

/// Makes `vectors[STRIDE * slot]` hold that slot of every block. Spare lanes repeat the last block.
#[inline(always)]
pub fn gather<S: Simd, V: SimdBase<S>, const STRIDE: usize>(
    simd: S,
    values: &[V::Element],
    blocks: Blocks<impl Fn(usize) -> usize>,
    vectors: &mut [V],
) {
    if blocks.len >= V::LEN {
        with_lanes!(gather_squares(simd, values, blocks, vectors): 2 4 8 16 32 64);
    }
    let block = |lane| {
        values[(blocks.start)(lane)..][..blocks.len]
            .iter()
            .enumerate()
    };
    for (slot, &value) in block(blocks.count - 1) {
        vectors[STRIDE * slot] = V::splat(simd, value);
    }
    for (lane, block) in (0..blocks.count - 1).map(block).enumerate() {
        for (slot, &value) in block {
            vectors[STRIDE * slot][lane] = value;
        }
    }
}

/// The inverse of [`gather`]. Spare lanes must still repeat the last block.
#[inline(always)]
pub fn scatter<S: Simd, V: SimdBase<S>, const STRIDE: usize>(
    vectors: &[V],
    blocks: Blocks<impl Fn(usize) -> usize>,
    values: &mut [V::Element],
) {
    if blocks.len >= V::LEN {
        with_lanes!(scatter_squares(vectors, blocks, values): 2 4 8 16 32 64);
    }
    for lane in 0..blocks.count {
        let block = &mut values[(blocks.start)(lane)..][..blocks.len];
        for (slot, value) in block.iter_mut().enumerate() {
            *value = vectors[STRIDE * slot][lane];
        }
    }
}

#[inline(always)]
fn gather_squares<S: Simd, V: SimdBase<S>, const N: usize, const STRIDE: usize>(
    simd: S,
    values: &[V::Element],
    blocks: Blocks<impl Fn(usize) -> usize>,
    vectors: &mut [V],
) {
    let mut sources = [values; N];
    for (lane, source) in sources.iter_mut().enumerate() {
        *source = &values[(blocks.start)(lane.min(blocks.count - 1))..][..blocks.len];
    }
    let mut halfway = [vectors[0]; N];
    for at in square_starts(blocks.len, N) {
        let out = &mut vectors[STRIDE * at..][..STRIDE * (N - 1) + 1];
        transpose(
            #[inline(always)]
            |lane| V::from_slice(simd, &sources[lane][at..at + N]),
            #[inline(always)]
            |slot, vector| out[STRIDE * slot] = vector,
            &mut halfway,
        );
    }
}

#[inline(always)]
fn scatter_squares<S: Simd, V: SimdBase<S>, const N: usize, const STRIDE: usize>(
    vectors: &[V],
    blocks: Blocks<impl Fn(usize) -> usize>,
    values: &mut [V::Element],
) {
    // Cells let the spare lanes write over the last block, which is quicker than skipping them.
    let values = Cell::from_mut(values).as_slice_of_cells();
    let mut sinks = [values; N];
    for (lane, sink) in sinks.iter_mut().enumerate() {
        *sink = &values[(blocks.start)(lane.min(blocks.count - 1))..][..blocks.len];
    }
    let mut halfway = [vectors[0]; N];
    for at in square_starts(blocks.len, N) {
        let source = &vectors[STRIDE * at..][..STRIDE * (N - 1) + 1];
        transpose(
            #[inline(always)]
            |slot| source[STRIDE * slot],
            #[inline(always)]
            |lane, vector| {
                let sink: &[Cell<_>] = &sinks[lane][..blocks.len][at..at + N];
                for (value, &new) in sink.iter().zip(vector.as_slice()) {
                    value.set(new);
                }
            },
            &mut halfway,
        );
    }
}

/// The last square overlaps the one before, so there is no remainder.
#[inline(always)]
fn square_starts(len: usize, side: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(side)).map(move |square| (square * side).min(len - side))
}

/// A perfect shuffle rotates the bits of an element's number by one, so log N of them swap the
/// row's bits with the column's. A square too large for the registers goes by way of `halfway`.
#[inline(always)]
fn transpose<S: Simd, V: SimdBase<S>, const N: usize>(
    read: impl Fn(usize) -> V,
    write: impl FnMut(usize, V),
    halfway: &mut [V; N],
) {
    if const { N <= 16 } {
        return shuffle::<S, V, N>(read, write);
    }
    shuffle::<S, V, 8>(read, |row, vector| halfway[row] = vector);
    match const { N == 32 } {
        true => shuffle::<S, V, 4>(|row| halfway[row], write),
        false => shuffle::<S, V, 8>(|row| halfway[row], write),
    }
}

/// Does log `ROWS` perfect shuffles of a square, which mix only `ROWS` of its rows at a time.
#[inline(always)]
fn shuffle<S: Simd, V: SimdBase<S>, const ROWS: usize>(
    read: impl Fn(usize) -> V,
    mut write: impl FnMut(usize, V),
) {
    let sets = V::LEN / ROWS;
    for set in 0..sets {
        let mut rows = [read(set); ROWS];
        for (nth, row) in rows.iter_mut().enumerate().skip(1) {
            *row = read(set + nth * sets);
        }
        for _ in 0..ROWS.ilog2() {
            let before = rows;
            for row in 0..ROWS / 2 {
                (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + ROWS / 2]);
            }
        }
        for (nth, &row) in rows.iter().enumerate() {
            write(set * ROWS + nth, row);
        }
    }
}
