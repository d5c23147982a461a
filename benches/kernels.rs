//! Criterion benchmarks of each kernel, of packing and of probing, on one thread.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use retrotab::staircase::{MAX_SCORE, Table};
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab::{Encoding, Game, GridGame};
use retrotab_benches::{grid, grid_up_to, profiles};
use retrotab_build::{Builder, Solvable};

fn solve_and_pack(criterion: &mut Criterion, name: &str, game: &(impl Solvable + GridGame)) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(Game::positions(game)));
    let mut builder = Builder::new().threads(1);
    group.bench_function("solve", |bencher| {
        bencher.iter(|| builder.value(game, game.start()))
    });
    group.bench_function("solve and pack", |bencher| {
        bencher.iter(|| builder.to_vec(game))
    });
}

fn kernels(criterion: &mut Criterion) {
    for (lane, most) in [("i16", 200), ("i32", 100_000), ("i64", MAX_SCORE)] {
        solve_and_pack(
            criterion,
            &format!("12x12 {lane}"),
            &grid_up_to(most, 12, 12, 1),
        );
    }
    solve_and_pack(criterion, "6x30 i32", &grid(6, 30, 1));
    for &rule in Rule::ALL {
        solve_and_pack(
            criterion,
            &format!("3x5 {rule}"),
            &TicTacToe::new(3, 5, 3, rule).unwrap(),
        );
    }
}

fn probes(criterion: &mut Criterion) {
    let game = grid(12, 12, 1);
    let asked = profiles(&game, 1 << 16);
    for encoding in [Encoding::Fast, Encoding::Small] {
        let table =
            Table::from_vec(Builder::new().encoding(encoding).to_vec(&game).unwrap()).unwrap();
        let mut group = criterion.benchmark_group(format!("12x12 {encoding}"));
        group.throughput(Throughput::Elements(asked.len() as u64));
        let asked = || asked.iter().copied();
        group.bench_function("value", |bencher| {
            bencher.iter(|| {
                asked()
                    .flat_map(|profile| table.value(profile))
                    .sum::<i64>()
            })
        });
        group.bench_function("values", |bencher| {
            bencher.iter(|| table.values(asked()).flatten().sum::<i64>())
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(std::time::Duration::from_millis(500))
        .measurement_time(std::time::Duration::from_secs(2))
        .sample_size(20);
    targets = kernels, probes
}
criterion_main!(benches);
