//! Getting the bytes of a table into WebAssembly's memory.

use js_sys::Uint8Array;
use retrotab::internal::chunk;
use wasm_bindgen::prelude::*;

use crate::error::{Code, Result};

/// Room for a table. The length comes as a float, as it may be past 32 bits.
pub fn zeros(len: f64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len as usize).map_err(|_| {
        let gigabytes = len / 1e9;
        Code::TooLarge.because(format_args!(
            "a table of {gigabytes:.2} GB does not fit in WebAssembly's memory"
        ))
    })?;
    bytes.resize(len as usize, 0);
    Ok(bytes)
}

/// This stands in for wasm-bindgen's copy, which traps when memory runs out.
pub fn copied(source: &Uint8Array, len: f64) -> Result<Vec<u8>> {
    let mut bytes = zeros(len)?;
    source.copy_to(&mut bytes);
    Ok(bytes)
}

/// The format's hash function, with which `lib/pieces.ts` seals the pieces of a site.
#[wasm_bindgen]
pub fn checksum(bytes: &[u8]) -> u64 {
    chunk::checksum(bytes)
}
