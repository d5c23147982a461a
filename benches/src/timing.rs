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

/// A piece of work that returns the seconds that it took.
type Rival<'r> = &'r mut dyn FnMut() -> f64;

/// The median of each rival's samples.
pub fn race<const N: usize>(rounds: usize, rivals: [Rival<'_>; N]) -> [f64; N] {
    samples(rounds, rivals).map(median)
}

/// The best of each rival's samples, for work that the machine's other users can slow by half.
pub fn best_of<const N: usize>(rounds: usize, rivals: [Rival<'_>; N]) -> [f64; N] {
    samples(rounds, rivals).map(|samples| samples.into_iter().fold(f64::MAX, f64::min))
}

/// The rivals take turns, so that a slow spell falls on all alike.
fn samples<const N: usize>(rounds: usize, mut rivals: [Rival<'_>; N]) -> [Vec<f64>; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (samples, rival) in samples.iter_mut().zip(&mut rivals) {
            samples.push(rival());
        }
    }
    samples
}
