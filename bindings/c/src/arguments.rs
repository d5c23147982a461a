//! From the caller's pointers to references, strings and slices.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

use crate::status::{Failure, Status};

#[inline]
pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::new(Status::RetrotabBadArgument, format_args!("{name} is null")))
}

/// # Safety
///
/// `text` is null, or a string that stays as it is for `'a`.
pub(crate) unsafe fn string<'a>(text: *const c_char, name: &str) -> Result<&'a CStr, Failure> {
    let text = required((!text.is_null()).then_some(text), name)?;
    // SAFETY: it is not null, and the caller promises the rest.
    Ok(unsafe { CStr::from_ptr(text) })
}

/// # Safety
///
/// `start` is null, or `len` elements that stay as they are for `'a`.
pub(crate) unsafe fn input<'a, T>(
    start: *const T,
    len: usize,
    name: &str,
) -> Result<&'a [T], Failure> {
    let start = array_start(start.cast_mut(), len, name)?;
    // SAFETY: it is neither null nor too long, and the caller promises the rest.
    Ok(unsafe { slice::from_raw_parts(start, len) })
}

/// # Safety
///
/// `start` is null, or room for `len` elements that nothing else touches for `'a`.
pub(crate) unsafe fn output<'a, T>(
    start: *mut T,
    len: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>], Failure> {
    let start = array_start(start, len, name)?;
    // SAFETY: it is neither null nor too long, and the caller promises the rest.
    Ok(unsafe { slice::from_raw_parts_mut(start.cast(), len) })
}

/// An empty array may be null in C, as an empty `std::vector`'s is, but not in Rust.
fn array_start<T>(start: *mut T, len: usize, name: &str) -> Result<*mut T, Failure> {
    if len == 0 {
        return Ok(std::ptr::dangling_mut());
    }
    if std::alloc::Layout::array::<T>(len).is_err() {
        let message = format_args!("{name} cannot have {len} elements");
        return Err(Failure::new(Status::RetrotabBadArgument, message));
    }
    required((!start.is_null()).then_some(start), name)
}

/// Refuses an answer of `needed` elements if the caller's array is shorter.
pub(crate) fn check_room(needed: usize, capacity: usize, name: &str) -> Result<(), Failure> {
    if needed <= capacity {
        return Ok(());
    }
    let message = format_args!("{name} needs room for {needed} elements, and has {capacity}");
    Err(Failure::new(Status::RetrotabBufferTooSmall, message))
}
