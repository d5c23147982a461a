//! Timing on a noisy machine.

use std::hint::black_box;
use std::time::Instant;

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let result = black_box(work());
    let elapsed = started.elapsed();
    drop(result);
    elapsed.as_secs_f64()
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median of each rival's samples. They take turns, so that a slow spell falls on all alike.
pub fn race<const N: usize>(rounds: usize, mut rivals: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (samples, rival) in samples.iter_mut().zip(&mut rivals) {
            samples.push(rival());
        }
    }
    samples.map(median)
}
