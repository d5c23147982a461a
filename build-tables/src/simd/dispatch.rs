//! Chooses the instruction set at run time.

/// Evaluates `$work` with `$simd` bound to the widest vectors of a [`fearless_simd::Level`].
///
/// `$work`, with all that is inlined into it, is compiled once for each instruction set, which is
/// a large part of this crate's compile time. So x86-64 gets only three: AVX-512, AVX2
/// and its baseline. Keep scalar work out of `$work`, or behind a call that is not inlined.
///
/// The form `scalar: vectors, work` is for code that names no vector type but gains from the bit
/// instructions that came with AVX2. It is not compiled for AVX-512.
macro_rules! dispatch {
    (scalar: $vectors:expr, $work:expr) => {{
        let vectors: fearless_simd::Level = $vectors;
        #[cfg(target_arch = "x86_64")]
        let result = match vectors.as_avx2() {
            Some(token) => dispatch!(@with token, _ => $work),
            None => $work,
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(vectors, _ => $work);
        result
    }};
    ($vectors:expr, $simd:pat => $work:expr) => {{
        let vectors: fearless_simd::Level = $vectors;
        #[cfg(target_arch = "x86_64")]
        let result = if let Some(token) = vectors.as_avx512() {
            dispatch!(@with token, $simd => $work)
        } else if let Some(token) = vectors.as_avx2() {
            dispatch!(@with token, $simd => $work)
        } else {
            let token = vectors.as_sse2().expect("every x86-64 has SSE2");
            dispatch!(@with token, $simd => $work)
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(vectors, $simd => $work);
        result
    }};
    (@with $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}
pub(crate) use dispatch;
