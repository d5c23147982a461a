//! The C interface. The doc comments of what is public here become include/retrotab.h.
//!
//! A pointer to one value is an `Option` of a reference, so that null is checked by type.

#![allow(
    clippy::missing_safety_doc,
    reason = "the top of the header has the one contract for all pointers"
)]

mod arguments;
mod description;

// The header declares things in this order; blank lines keep rustfmt from sorting it.
pub mod status;

pub mod table;

pub mod position;
pub mod probe;

pub mod opponent;

pub mod text;

pub mod by_key;

use std::ffi::c_char;

/// The release of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
