#![no_main]

#[path = "../../tests/modules/canned.rs"]
mod canned;
#[path = "../../tests/modules/fuzz.rs"]
mod module;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| module::check(bytes));
