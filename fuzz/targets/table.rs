#![no_main]

#[path = "../../build-tables/tests/generator/fuzz/table.rs"]
mod table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| table::check(bytes));
