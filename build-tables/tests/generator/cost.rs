//! What a build will take is known first, and one that cannot fit is refused.

use retrotab::Encoding;
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab_build::{Builder, ByteCount, Solvable};

use crate::common::oracle::Grid;
use crate::common::{feed, retrotab, run};

#[test]
fn a_dry_run_prints_the_cost_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("t.rtab");
    let mut command = retrotab(&[&"build", &"staircase", &"-", &"--dry-run", &"-o", &output]);
    let printed = feed(&mut command, Grid::random(16, 16, 0..=100_000, 1).text()).answers();
    let labels: Vec<_> = printed
        .lines()
        .filter_map(|line| line.split(' ').next())
        .collect();
    assert_eq!(labels, ["positions", "memory", "disk"]);
    // 32 choose 16.
    assert!(printed.contains("601,080,390"), "{printed}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_estimate_of_disk_is_near_the_truth() {
    fn check(game: &impl Solvable) {
        for encoding in [Encoding::Fast, Encoding::Small] {
            let mut builder = Builder::new().encoding(encoding);
            let cost = builder.cost(game).unwrap();
            let bytes = builder.to_vec(game).unwrap().len() as u64;
            let ratio = cost.disk as f64 / bytes as f64;
            assert!(cost.least_disk <= bytes);
            assert!((0.8..1.5).contains(&ratio), "{encoding}: {ratio}");
        }
    }
    check(&Grid::random(10, 10, 0..=100_000, 1).game());
    check(&Grid::random(5, 30, -1_000_000_000_000..=1_000_000_000_000, 2).game());
    check(&TicTacToe::new(3, 4, 3, Rule::Classic).unwrap());
}

/// Checks the ratio of the estimate of a table's size to its true size.
fn check_disk(
    game: &(impl Solvable + std::fmt::Debug),
    encoding: Encoding,
    ratios: std::ops::Range<f64>,
) {
    let mut builder = Builder::new().encoding(encoding);
    let estimate = builder.cost(game).unwrap().disk as f64;
    let ratio = estimate / builder.to_vec(game).unwrap().len() as f64;
    assert!(ratios.contains(&ratio), "{game:?}, {encoding}: {ratio}");
}

#[test]
fn the_estimate_of_a_tiny_table_is_near_the_truth() {
    check_disk(
        &Grid::random(11, 11, 0..=100_000, 1).game(),
        Encoding::Tiny,
        0.9..1.5,
    );
    for &rule in Rule::ALL {
        for line in [3, 4] {
            check_disk(
                &TicTacToe::new(2, 7, line, rule).unwrap(),
                Encoding::Tiny,
                0.33..3.0,
            );
        }
    }
    check_disk(
        &TicTacToe::new(4, 4, 3, Rule::Classic).unwrap(),
        Encoding::Tiny,
        0.5..2.0,
    );
}

#[test]
fn short_lines_make_small_tables_and_small_estimates() {
    for (line, rule, encoding) in [
        (1, Rule::Classic, Encoding::Fast),
        (2, Rule::Classic, Encoding::Fast),
        (1, Rule::Difference, Encoding::Tiny),
    ] {
        let game = TicTacToe::new(4, 4, line, rule).unwrap();
        check_disk(&game, encoding, 0.25..4.0);
    }
}

#[test]
fn the_least_disk_is_that_of_a_table_whose_values_take_none() {
    let equal_scores = Grid::random(10, 10, 7..=7, 1).game();
    let bytes = Builder::new().to_vec(&equal_scores).unwrap().len() as u64;
    let cost = Builder::new().cost(&equal_scores).unwrap();
    assert_eq!(cost.least_disk, bytes);
}

#[test]
fn threads_add_to_the_likely_memory_and_not_to_the_least() {
    let game = Grid::random(15, 15, 0..=100_000, 1).game();
    let [one, many] = [1, 256].map(|count| Builder::new().threads(count).cost(&game).unwrap());
    assert_eq!(one.least_memory, many.least_memory);
    assert!(one.memory < many.memory);
}

/// Runs a build, and returns the most memory that it was seen to hold. A build frees nothing
/// until its end, so looking every millisecond finds the peak.
#[cfg(target_os = "linux")]
fn peak_memory(mut build: std::process::Command) -> u64 {
    let mut child = build.stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
        let kibibytes = status.ok().and_then(|status| {
            let (_, rest) = status.split_once("RssAnon:")?;
            rest.split_whitespace().next()?.parse::<u64>().ok()
        });
        peak = peak.max(kibibytes.unwrap_or(0) * 1024);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success());
    peak
}

#[test]
#[cfg(target_os = "linux")]
fn the_estimate_of_memory_is_near_that_of_a_real_build() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["grid.txt", "t.rtab"].map(|name| folder.path().join(name));
    let grid = Grid::random(14, 14, -1_000_000_000..=1_000_000_000, 1);
    std::fs::write(&input, grid.text()).unwrap();
    for threads in [1, 4] {
        let cost = Builder::new().threads(threads).cost(&grid.game()).unwrap();
        let mut build = retrotab(&[&"build", &"staircase", &input, &"-o", &output]);
        build.args(["--threads", &threads.to_string()]);
        let peak = peak_memory(build);
        let ratio = cost.memory as f64 / peak as f64;
        assert!(cost.least_memory <= peak, "{cost:?}, {peak}");
        assert!((0.75..1.35).contains(&ratio), "{cost:?}, {peak}");
    }
}

#[test]
fn a_build_that_cannot_fit_is_refused_with_both_amounts() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("t.rtab");
    for (rows, columns) in [(32, 32), (24, 40), (20, 44)] {
        let grid = Grid::random(rows, columns, 0..=100_000, 1);
        let mut command = retrotab(&[&"build", &"staircase", &"-", &"-o", &output]);
        feed(&mut command, grid.text()).refused(&["not enough memory", "needs", "available"]);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn sizes_past_the_limits_are_refused_by_name() {
    let board = |options: [&str; 2]| {
        run(&[
            &"build",
            &"tictactoe",
            &options[0],
            &options[1],
            &"--dry-run",
        ])
    };
    board(["--size", "2x13"]).refused(&["2x13", "25 cells"]);
    board(["--size", "4000000000x4000000000"]).refused(&["25 cells"]);
    board(["--size", "0x3"]).refused(&["at least one row"]);
    board(["--line", "4"]).refused(&["1 to 3 cells"]);
    assert_eq!(board(["--size", "three"]).code, Some(2));
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing/t.rtab");
    run(&[&"build", &"tictactoe", &"-o", &missing]).refused(&["cannot write", "missing"]);
    run(&[&"build", &"tictactoe", &"-o", &folder.path()]).refused(&["not a regular file"]);
}

#[test]
fn amounts_print_to_three_figures() {
    let amounts = [
        0,
        999,
        1_000,
        9_996,
        999_499,
        999_500,
        1_450_000_000,
        u64::MAX,
    ];
    assert_eq!(
        amounts.map(|bytes| ByteCount(bytes).to_string()),
        [
            "0 bytes",
            "999 bytes",
            "1.00 kB",
            "10.0 kB",
            "999 kB",
            "1.00 MB",
            "1.45 GB",
            "18.4 EB"
        ]
    );
}
