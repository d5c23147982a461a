//! A hint that memory will soon be read. Safe Rust has none on stable.

/// Starts loading the cache line that lies `offset` bytes from the start of `items`, even if that
/// is past their end.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(items: &[T], offset: u64) {
    let address = items.as_ptr().wrapping_byte_add(offset as usize);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no memory and cannot fault, and every x86-64 has SSE.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no memory and cannot fault.
    unsafe {
        core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
