//! Rules as a WebAssembly module, which a table can carry.
//!
//! [`export_rules!`](crate::export_rules) makes a module of a game in Rust. With the feature
//! `modules`, a `Module` runs one in a sandbox, as an [`AnyGame`](crate::any::AnyGame).

#[cfg(feature = "modules")]
mod answer;
#[cfg(feature = "modules")]
mod fault;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod guest;
#[cfg(feature = "modules")]
mod host;
#[cfg(any(feature = "modules", target_family = "wasm"))]
mod interface;
#[cfg(feature = "modules")]
mod sandbox;

use alloc::string::String;

#[cfg(feature = "modules")]
pub use host::Module;

use crate::Notation;
use crate::rules::Rules;

/// Exports a game from a crate that is compiled for `wasm32-unknown-unknown`. For any other target
/// it only checks the types, so the same file can serve natively.
///
/// The game has [`Rules`] or is a [`Puzzle`](crate::rules::Puzzle), and has a [`Notation`]. One that
/// has parameters gives their names and defaults, and a function that makes the game from their
/// values or says why it cannot.
///
/// ```text
/// retrotab::export_rules!(Tapatan);
/// retrotab::export_rules!([("pits", 4), ("seeds", 3)], Kalah::new);
/// ```
#[macro_export]
macro_rules! export_rules {
    ($rules:expr $(,)?) => {
        $crate::export_rules!([], |[]| Ok($rules));
    };
    ($parameters:expr, $new:expr $(,)?) => {
        #[cfg(not(target_family = "wasm"))]
        const _: fn() = || _ = $crate::module::Export::new($parameters, $new);

        #[cfg(target_family = "wasm")]
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn retrotab_version() -> u32 {
                $crate::module::guest::VERSION
            }

            #[unsafe(no_mangle)]
            extern "C" fn retrotab_input() -> *mut u8 {
                $crate::module::guest::input()
            }

            #[unsafe(no_mangle)]
            unsafe extern "C" fn retrotab_ask(question: u32, len: usize) -> u64 {
                let export = $crate::module::Export::new($parameters, $new);
                // SAFETY: Only a host calls this, and it keeps to the interface.
                unsafe { export.ask(question, len) }
            }
        };
    };
}

/// The arguments of `export_rules!`.
#[doc(hidden)]
pub struct Export<R, const N: usize> {
    pub parameters: [(&'static str, i64); N],
    pub new: fn([i64; N]) -> Result<R, String>,
}

impl<R: Rules + Notation<R::Position, R::Action> + 'static, const N: usize> Export<R, N> {
    pub fn new(
        parameters: [(&'static str, i64); N],
        new: fn([i64; N]) -> Result<R, String>,
    ) -> Self {
        Export { parameters, new }
    }
}
