//! Sets held as the ones of an integer.

/// A pattern of `count` ones at the low end, for `count` from 0 to 64.
#[inline]
pub const fn low_ones(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The places of a pattern's ones, from the low end.
#[inline]
pub fn places(mut pattern: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let place = (pattern != 0).then(|| pattern.trailing_zeros())?;
        pattern &= pattern - 1;
        Some(place)
    })
}

/// Every subset of a set, from the empty one up.
#[inline]
pub fn subsets(set: u32) -> impl Iterator<Item = u32> {
    let next = move |&subset: &u32| (subset != set).then(|| subset.wrapping_sub(set) & set);
    core::iter::successors(Some(0), next)
}
