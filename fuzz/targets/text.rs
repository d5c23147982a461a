#![no_main]

#[path = "../../build-tables/tests/generator/fuzz/text.rs"]
mod text;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| text::check(bytes));
