//! A hint that a byte will soon be read. Safe Rust has none on stable.

/// Starts loading the cache line at `offset`, if that lies within `bytes`.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn prefetch(bytes: &[u8], offset: u64) {
    let Some(byte) = bytes.get(offset as usize) else {
        return;
    };
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no memory and cannot fault, and every x86-64 has SSE.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(byte).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no memory and cannot fault.
    unsafe {
        core::arch::asm!("prfm pldl1keep, [{}]", in(reg) byte, options(nostack, readonly, preserves_flags));
    }
    let _ = byte;
}
