//! Keys that are made of several numbers.

use crate::bits::low_ones;

/// The layout of a key: the width of each field in bits, from the highest field down.
///
/// ```
/// use retrotab::kit::Fields;
///
/// const KEY: Fields<3> = Fields::new([4, 8, 4]);
/// assert_eq!(KEY.pack::<u16>([0xA, 0xBC, 0xD]), 0xABCD);
/// assert_eq!(KEY.unpack(0xABCD_u16), [0xA, 0xBC, 0xD]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fields<const N: usize>([u32; N]);

impl<const N: usize> Fields<N> {
    /// The layout whose fields have these widths.
    ///
    /// # Panics
    ///
    /// If a field has more than 64 bits, or all of them more than 128.
    pub const fn new(widths: [u32; N]) -> Self {
        let (mut nth, mut total) = (0, 0);
        while nth < N {
            assert!(widths[nth] <= 64, "a field has at most 64 bits");
            total += widths[nth];
            nth += 1;
        }
        assert!(total <= 128, "a key has at most 128 bits");
        Fields(widths)
    }

    /// The key whose fields have these values.
    ///
    /// # Panics
    ///
    /// If a value is too large for its field, or the key for its type. Two positions might
    /// otherwise share a key by mistake.
    #[inline(always)]
    #[track_caller]
    pub fn pack<Key: TryFrom<u128>>(self, values: [u64; N]) -> Key {
        let mut key = 0_u128;
        for (value, width) in values.into_iter().zip(self.0) {
            assert!(value <= low_ones(width), "a value overflows its field");
            key = key << width | u128::from(value);
        }
        key.try_into().ok().expect("the fields overflow the key")
    }

    /// The values of a key's fields.
    #[inline(always)]
    pub fn unpack(self, key: impl Into<u128>) -> [u64; N] {
        let (mut key, mut values) = (key.into(), [0; N]);
        for (value, width) in values.iter_mut().zip(self.0).rev() {
            *value = key as u64 & low_ones(width);
            key >>= width;
        }
        values
    }
}
