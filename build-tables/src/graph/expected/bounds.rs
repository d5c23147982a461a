//! Bounds on a value, in fixed point. The arithmetic is exact but for one rounding, which is always
//! to the safe side, so a bound stays a bound and every machine gets the same bits.

use std::hint::select_unpredictable;

/// What the mover can make sure of, and what the other side can, each from its own point of view.
/// So the value lies between the first and the negative of the second. Both are lower bounds, and
/// exchanging them gives the bounds for the other side.
pub type Bounds = [i64; 2];

/// No bound and no score is larger than this, so two of them can be added.
pub const LIMIT: i64 = 1 << 61;

/// The distance from the lower to the upper bound.
#[inline]
pub fn gap([mover, other]: Bounds) -> i64 {
    -other - mover
}

/// The number within the bounds that is nearest to 0.
#[inline]
pub fn nearest_zero([mover, other]: Bounds) -> i64 {
    mover.max(0) - other.max(0)
}

/// The bounds after a move with this score, for the side that makes it.
#[inline(always)]
pub fn through(score: i64, [mover, other]: Bounds) -> Bounds {
    [mover + score, other - score]
}

/// The bounds of a choice between no moves, from which [`better`] starts.
pub const NO_MOVE: Bounds = [i64::MIN, i64::MAX];

/// The bounds of a choice between two moves.
#[inline(always)]
pub fn better(a: Bounds, b: Bounds) -> Bounds {
    [a[0].max(b[0]), a[1].min(b[1])]
}

/// The weighted mean of some choices, rounded down. Each choice is a run of items, of which the
/// last has its weight and the others have 0. Their lengths cannot be predicted, so this does not
/// branch on them.
#[inline(always)]
pub fn mean(items: impl Iterator<Item = (Bounds, u32)>) -> Bounds {
    let (mut best, mut sums, mut total) = (NO_MOVE, [0_i128; 2], 0_u64);
    for (bounds, weight) in items {
        best = better(best, bounds);
        for side in 0..2 {
            sums[side] += i128::from(best[side]) * i128::from(i64::from(weight));
            best[side] = select_unpredictable(weight == 0, best[side], NO_MOVE[side]);
        }
        total += u64::from(weight);
    }
    let divide = |sum: i128| match total.is_power_of_two() {
        true => (sum >> total.trailing_zeros()) as i64,
        // Moving the sum above 0 makes the division round down.
        false => {
            let raised = sum + i128::from(LIMIT) * i128::from(total);
            (raised as u128 / u128::from(total)) as i64 - LIMIT
        }
    };
    [divide(sums[0]), divide(sums[1])]
}

/// Lowers a bound to a multiple of `grid`, which is a power of two. A bound above 0 loses at least
/// `grid`, because a side that expects to gain has to make progress.
#[inline(always)]
pub fn strict(bound: i64, grid: i64) -> i64 {
    let lowered = if bound > 0 {
        (bound - grid).max(0)
    } else {
        bound
    };
    lowered.clamp(-LIMIT, LIMIT) & -grid
}

/// How many bits of a bound lie after the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale(pub u32);

impl Scale {
    /// It holds values below 8.
    pub const FINEST: Scale = Scale(58);

    /// The next scale to try when a value does not fit. The last holds every value of a game.
    pub fn coarser(self) -> Option<Scale> {
        let all = [50, 42, 32, 20, 7].map(Scale);
        all.into_iter().find(|&scale| scale < self)
    }

    /// An integer on this scale, if it is below the limit.
    #[inline]
    pub fn of_integer(self, integer: i64) -> Option<i64> {
        (integer.unsigned_abs() < (LIMIT >> self.0) as u64).then(|| integer << self.0)
    }

    /// Bounds that were on a finer scale.
    #[inline]
    pub fn of_bounds(self, bounds: Bounds, finer: Scale) -> Bounds {
        bounds.map(|bound| bound >> (finer.0 - self.0))
    }

    /// The whole units in a real number.
    pub fn units(self, real: f64) -> i64 {
        ((real * (1_u64 << self.0) as f64) as i64).min(LIMIT)
    }

    #[inline]
    pub fn real(self, units: i64) -> f64 {
        units as f64 / (1_u64 << self.0) as f64
    }
}
