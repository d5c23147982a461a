//! From a key in Python to the 128 bits that a table stores.
//!
//! Tables depend on these numbers, so they never change. `docs/format.md` specifies them.

use std::io::Write;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet, PyString, PyTuple};
use twox_hash::XxHash3_128;

use super::Object;

/// The seed of each type's hash, which keeps apart the keys of different types.
#[derive(Clone, Copy, PartialEq)]
enum Seed {
    Str = 1,
    Bytes = 2,
    Int = 3,
    Tuple = 4,
    FrozenSet = 5,
    None = 6,
}

fn hash(seed: Seed, bytes: &[u8]) -> u128 {
    XxHash3_128::oneshot_with_seed(seed as u64, bytes)
}

/// The number of a key, or the first part of it that no key may have.
pub fn number<'py>(key: &Object<'py>) -> PyResult<Result<u128, Object<'py>>> {
    if let Some(number) = of_scalar(key)? {
        return Ok(Ok(number));
    }
    // A key may be nested too deeply for recursion. Each open container is listed with the number
    // of parts that were waiting, and of those that were done, when it was opened.
    let mut waiting = Vec::with_capacity(64);
    let (mut done, mut open) = (Vec::with_capacity(64), Vec::new());
    waiting.push(key.clone());
    while let Some(part) = waiting.pop() {
        if let Ok(tuple) = part.cast::<PyTuple>() {
            open.push((Seed::Tuple, waiting.len(), done.len()));
            waiting.extend(tuple.iter().rev());
        } else if let Some(number) = of_scalar(&part)? {
            done.push(number.to_le_bytes());
        } else if let Ok(set) = part.cast::<PyFrozenSet>() {
            open.push((Seed::FrozenSet, waiting.len(), done.len()));
            waiting.extend(set);
        } else {
            return Ok(Err(part));
        }
        while let Some((seed, _, first)) = open.pop_if(|it| it.1 == waiting.len()) {
            if seed == Seed::FrozenSet {
                done[first..].sort_unstable();
            }
            let number = hash(seed, done[first..].as_flattened());
            done.truncate(first);
            done.push(number.to_le_bytes());
        }
    }
    Ok(Ok(u128::from_le_bytes(done[0])))
}

/// The number of an int, a bool, a str, bytes or None.
#[inline]
pub fn of_scalar(key: &Object<'_>) -> PyResult<Option<u128>> {
    if key.is_exact_instance_of::<pyo3::types::PyInt>() {
        return of_int(key).map(Some);
    }
    Ok(Some(if key.is_exact_instance_of::<PyTuple>() {
        return Ok(None);
    } else if let Ok(text) = key.cast::<PyString>() {
        hash(Seed::Str, text.to_str()?.as_bytes())
    } else if let Ok(bytes) = key.cast::<PyBytes>() {
        hash(Seed::Bytes, bytes.as_bytes())
    } else if key.is_none() {
        hash(Seed::None, &[])
    } else if key.is_instance_of::<PyTuple>() || key.is_instance_of::<PyFrozenSet>() {
        return Ok(None);
    } else if let Ok(truth) = key.extract::<bool>() {
        truth.into()
    } else if let Ok(int) = key.call_method0(intern!(key.py(), "__index__")) {
        of_int(&int)?
    } else {
        return Ok(None);
    }))
}

/// An integer from 0 to 2^128 - 1 is its own number. Any other is hashed in hexadecimal.
#[inline]
fn of_int(int: &Object<'_>) -> PyResult<u128> {
    match int.extract::<i64>() {
        Ok(short @ 0..) => Ok(short as u128),
        Ok(negative) => {
            let mut digits = std::io::Cursor::new([0; 17]);
            write!(digits, "-{:x}", negative.unsigned_abs())?;
            let len = digits.position() as usize;
            Ok(hash(Seed::Int, &digits.get_ref()[..len]))
        }
        Err(_) => int.extract().or_else(|_| {
            let digits: String = int.call_method1("__format__", ("x",))?.extract()?;
            Ok(hash(Seed::Int, digits.as_bytes()))
        }),
    }
}
