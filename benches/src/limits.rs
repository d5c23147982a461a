//! What the machine can do at best, and how near to it the solver runs.

use std::hint::black_box;

use retrotab::Game;
use retrotab::internal::staircase::movable;
use retrotab_benches::grid;

use crate::report::{faster, row};
use crate::solve;
use crate::timing::{race, seconds};

/// Far past any cache.
const WORDS: usize = 1 << 27;

/// The seconds that so many threads take to do `work` on each half of some data.
fn on_halves<T: Send>(threads: usize, [a, b]: [T; 2], work: impl Fn(T) + Sync) -> f64 {
    seconds(|| match threads {
        1 => [a, b].into_iter().for_each(&work),
        _ => std::thread::scope(|scope| {
            scope.spawn(|| work(a));
            work(b);
        }),
    })
}

/// Reads three streams and writes a fourth, as a band with three high moves does.
fn stream(words: &mut [i32]) {
    let [out, a, b, c] = Vec::from_iter(words.chunks_exact_mut(words.len() / 4))
        .try_into()
        .unwrap();
    for (((out, a), b), c) in out.iter_mut().zip(a).zip(b).zip(c) {
        *out = *a ^ *b ^ *c;
    }
}

pub fn run() {
    let game = grid(17, 17, 1);
    let memory = std::cell::RefCell::new(vec![1_i32; 2 * WORDS]);
    let streaming = |threads| {
        let memory = &mut *memory.borrow_mut();
        on_halves(threads, memory.split_at_mut(WORDS).into(), stream)
    };
    let in_cache = |threads| {
        on_halves(
            threads,
            [vec![1; 1 << 12], vec![1; 1 << 12]],
            |mut words| {
                (0..1 << 20).for_each(|_| stream(black_box(&mut words)));
            },
        )
    };
    let [
        solving,
        solving_one,
        streamed,
        streamed_one,
        cached,
        cached_one,
    ] = race(
        5,
        [
            &mut || solve::time(&game, 2),
            &mut || solve::time(&game, 1),
            &mut || streaming(2),
            &mut || streaming(1),
            &mut || in_cache(2),
            &mut || in_cache(1),
        ],
    );
    faster(
        "Solving 17×17 on two threads",
        solving,
        "one thread",
        solving_one,
    );
    faster(
        "Streaming 1 GB on two threads",
        streamed,
        "one thread",
        streamed_one,
    );
    faster(
        "The same loop within the cache",
        cached,
        "one thread",
        cached_one,
    );

    // A position is written once, and read once for each move into it from another band.
    let layout = game.layout();
    let moves = (0..layout.bands()).filter_map(|band| {
        let high_moves = movable(layout.band(band)?.high, layout.bits).count_ones();
        Some(u64::from(high_moves) * (game.block_len(2 * band) + game.block_len(2 * band + 1)))
    });
    let touched = 4.0 * (moves.sum::<u64>() + game.positions()) as f64 / solving / 1e9;
    let bandwidth = 8.0 * WORDS as f64 / streamed / 1e9;
    row(
        "The levels that solving reads and writes",
        format!("{touched:.1} GB/s"),
        format!("streaming, {bandwidth:.1} GB/s"),
        (touched / bandwidth, "× its rate"),
    );
}
