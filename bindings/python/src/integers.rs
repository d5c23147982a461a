//! NumPy arrays of any integer type, read in place. All but `int8` are widened a few rows at a time.

use std::ops::Range;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

/// A contiguous array. The Python half turns `uint64`, the one type left, into `int64`.
#[derive(FromPyObject)]
pub enum IntegerArray<'py> {
    I64(PyReadonlyArray1<'py, i64>),
    I8(PyReadonlyArray1<'py, i8>),
    U8(PyReadonlyArray1<'py, u8>),
    I32(PyReadonlyArray1<'py, i32>),
    U32(PyReadonlyArray1<'py, u32>),
    I16(PyReadonlyArray1<'py, i16>),
    U16(PyReadonlyArray1<'py, u16>),
}

impl IntegerArray<'_> {
    /// A view that needs no GIL.
    pub fn view(&self) -> PyResult<Box<dyn Integers + '_>> {
        Ok(match self {
            IntegerArray::I64(array) => Box::new(array.as_slice()?),
            IntegerArray::I8(array) => Box::new(Int8(array.as_slice()?)),
            IntegerArray::U8(array) => Box::new(array.as_slice()?),
            IntegerArray::I32(array) => Box::new(array.as_slice()?),
            IntegerArray::U32(array) => Box::new(array.as_slice()?),
            IntegerArray::I16(array) => Box::new(array.as_slice()?),
            IntegerArray::U16(array) => Box::new(array.as_slice()?),
        })
    }
}

pub trait Integers: Sync {
    /// Replaces the contents of `wide` with the entries in `range`.
    fn widen(&self, range: Range<usize>, wide: &mut Vec<isize>);

    /// The entries, if they are of the type that `sample` and `reachable` give.
    fn as_int8(&self) -> Option<&[i8]> {
        None
    }
}

struct Int8<'a>(&'a [i8]);

impl Integers for Int8<'_> {
    fn widen(&self, range: Range<usize>, wide: &mut Vec<isize>) {
        self.0.widen(range, wide);
    }

    fn as_int8(&self) -> Option<&[i8]> {
        Some(self.0)
    }
}

impl<T: Copy + Into<i64> + Sync> Integers for &[T] {
    fn widen(&self, range: Range<usize>, wide: &mut Vec<isize>) {
        // Where `isize` is the narrower, its ends are no row length and no mark either.
        let clamp = |&number: &T| number.into().clamp(isize::MIN as i64, isize::MAX as i64);
        wide.clear();
        wide.extend(self[range].iter().map(|number| clamp(number) as isize));
    }
}
