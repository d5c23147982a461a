//! Rules as WebAssembly. `.ci/modules` has the tests that need a compiler for it.

mod canned;
mod faults;
