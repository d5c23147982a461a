//! Runs the library's survey of a board on real vectors. That survey is most of the work of a
//! `tiny` board.

use std::ops::{BitAnd, BitOr};

use fearless_simd::{Bytes, Simd, SimdBase, SimdInt, u32x8, u64x4};
use retrotab::internal::boards::{Quad, Sides};

#[derive(Clone, Copy)]
pub struct Vector<S: Simd>(u64x4<S>);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Vector(u64x4::splat(simd, 0))
    }
}

impl<S: Simd> Quad for Vector<S> {
    #[inline(always)]
    fn with(self, lanes: [Sides; 4]) -> Self {
        Vector(u64x4::from_slice(self.0.simd, &lanes))
    }

    #[inline(always)]
    fn lanes(self) -> [Sides; 4] {
        self.0.into()
    }

    #[inline(always)]
    fn down(self, by: Self) -> Self {
        Vector(self.0 >> by.0)
    }

    #[inline(always)]
    fn up(self, by: Self) -> Self {
        Vector(self.0 << by.0)
    }

    #[inline(always)]
    fn counts(self) -> Self {
        Vector(self.0.bitcast::<u32x8<S>>().count_ones().bitcast())
    }
}

impl<S: Simd> BitAnd for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Vector(self.0 & other.0)
    }
}

impl<S: Simd> BitOr for Vector<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Vector(self.0 | other.0)
    }
}
