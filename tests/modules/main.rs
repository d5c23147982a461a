//! Rules as WebAssembly. `.ci/modules` has the tests that need a compiler for it.

mod canned;
mod faults;
mod fuzz;

use retrotab::internal::Random;

/// A quick, seeded run of the check that `.ci/fuzz` gives to a coverage-guided fuzzer.
#[test]
fn spoilt_answers_and_damaged_code_are_survived() {
    let mut random = Random(1);
    for round in 0..2000 {
        let edits = (0..4 * (1 + round % 4) + round % 2).map(|_| random.below(256) as u8);
        fuzz::check(&Vec::from_iter(edits));
    }
    let sound = canned::Canned::default().wasm();
    for _ in 0..2000 {
        let mut wasm = sound.clone();
        let place = 8 + random.below(wasm.len() as u64 - 8) as usize;
        wasm[place] ^= 1 << random.below(8);
        fuzz::check(&wasm);
    }
}
