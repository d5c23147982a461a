//! Four pairs of bitboards that are worked on together. The library does so with plain integers,
//! and the generator with vectors.

use core::ops::{BitAnd, BitOr};

use super::{Sides, halves, sides};

pub trait Quad: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// Makes another value of this type. It takes `self` because a vector carries its instruction
    /// set.
    fn with(self, lanes: [Sides; 4]) -> Self;
    fn lanes(self) -> [Sides; 4];
    /// Shifts each lane by its own distance.
    fn down(self, by: Self) -> Self;
    fn up(self, by: Self) -> Self;
    /// The size of each set, in its place.
    fn counts(self) -> Self;
}

/// The implementation that works on any processor.
#[derive(Clone, Copy, Default)]
pub struct Plain([Sides; 4]);

impl Plain {
    #[inline(always)]
    fn pairwise(self, other: Plain, join: impl Fn(Sides, Sides) -> Sides) -> Plain {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Plain([join(a, e), join(b, f), join(c, g), join(d, h)])
    }
}

impl Quad for Plain {
    #[inline(always)]
    fn with(self, lanes: [Sides; 4]) -> Plain {
        Plain(lanes)
    }

    #[inline(always)]
    fn lanes(self) -> [Sides; 4] {
        self.0
    }

    #[inline(always)]
    fn down(self, by: Plain) -> Plain {
        self.pairwise(by, |cells, by| cells >> by)
    }

    #[inline(always)]
    fn up(self, by: Plain) -> Plain {
        self.pairwise(by, |cells, by| cells << by)
    }

    #[inline(always)]
    fn counts(self) -> Plain {
        self.pairwise(self, |cells, _| {
            let [first, second] = halves(cells);
            sides(first.count_ones(), second.count_ones())
        })
    }
}

impl BitAnd for Plain {
    type Output = Plain;

    #[inline(always)]
    fn bitand(self, other: Plain) -> Plain {
        self.pairwise(other, BitAnd::bitand)
    }
}

impl BitOr for Plain {
    type Output = Plain;

    #[inline(always)]
    fn bitor(self, other: Plain) -> Plain {
        self.pairwise(other, BitOr::bitor)
    }
}
