//! `retrotab build`, to disk.

use std::fs::{self, File};
use std::io::Write;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::Duration;

use retrotab::Game;
use retrotab::staircase::{Staircase, Table};
use retrotab_benches::{grid, grid_text, profiles};
use retrotab_build::search::{Method, Search, Searchable};
use retrotab_build::{ByteCount, verify_sample};

use crate::programs::{RETROTAB, Usage, retrotab};
use crate::report::{Time, row, slower};
use crate::solve::{self, ALL_CORES};
use crate::timing::{race, seconds};

/// A temporary folder for one input and one table.
pub struct Site {
    _folder: tempfile::TempDir,
    input: String,
    pub table: String,
}

impl Site {
    pub fn new() -> Site {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| format!("{}/{name}", folder.path().display());
        Site {
            input: at("input.txt"),
            table: at("table.rtab"),
            _folder: folder,
        }
    }

    fn of(game: &Staircase<'_>) -> Site {
        let site = Site::new();
        fs::write(&site.input, grid_text(game)).unwrap();
        site
    }

    /// Freeing an old table's blocks is no part of any rival's work.
    fn clear(&self) {
        let _ = fs::remove_file(&self.table);
    }

    pub fn build(&self, args: &[&str]) -> Usage {
        self.clear();
        retrotab(&[&["build"], args, &["-o", &self.table]].concat())
    }

    fn table_len(&self) -> u64 {
        fs::metadata(&self.table).unwrap().len()
    }

    pub fn report(&self, work: &str, usage: &Usage) {
        let measured = format!("{}, {}", Time(usage.seconds), ByteCount(self.table_len()));
        let peak = (usage.peak_megabytes, " MB of memory");
        row(work, measured, "", peak);
    }

    fn report_verify(&self, work: &str, args: &[&str]) {
        let time = retrotab(&[&["verify", &self.table], args].concat()).seconds;
        let rate = (self.table_len() as f64 / 1e6 / time, " MB/s");
        row(work, Time(time), "", rate);
    }

    fn report_export(&self, work: &str, args: &[&str]) {
        let mut command = Command::new(RETROTAB);
        command.args(["export", &self.table]).args(args);
        let mut rows = 0;
        let mut export = || {
            let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
            let csv = child.stdout.take().unwrap();
            let counted = Command::new("wc").arg("-l").stdin(csv).output().unwrap();
            assert!(child.wait().unwrap().success());
            let lines = String::from_utf8(counted.stdout).unwrap();
            rows = lines.trim().parse::<u32>().unwrap() - 1;
        };
        let [time] = race(7, [&mut || seconds(&mut export)]);
        let rate = (f64::from(rows) / 1e6 / time, " million rows a second");
        row(work, Time(time), "", rate);
    }

    fn write_and_sync(&self, len: u64) -> f64 {
        self.clear();
        let piece: Vec<u8> = (0..1 << 20).map(|_| fastrand::u8(..)).collect();
        seconds(|| {
            let mut file = File::create(&self.table).unwrap();
            (0..len / piece.len() as u64).for_each(|_| file.write_all(&piece).unwrap());
            file.sync_all().unwrap();
        })
    }

    fn kill_at(&self, args: &[&str], len: u64) {
        self.clear();
        let mut command = Command::new(RETROTAB);
        let mut child = command
            .arg("build")
            .args(args)
            .args(["-o", &self.table])
            .spawn()
            .unwrap();
        let partial = format!("{}.partial", self.table);
        while fs::metadata(&partial).map_or(0, |file| file.len()) < len {
            assert!(child.try_wait().unwrap().is_none(), "the build has ended");
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        // A person takes longer to start again than the system takes to write what it holds.
        File::open(partial).unwrap().sync_all().unwrap();
    }
}

pub fn run() {
    let game = grid(16, 16, 1);
    let site = Site::of(&game);
    let args = ["staircase", &site.input];
    site.report("`build`, 16×16", &site.build(&args));
    site.report_verify("`verify`, 16×16", &[]);
    let len = site.table_len();
    let [whole, solving, writing, resumed] = race(
        5,
        [
            &mut || site.build(&args).seconds,
            &mut || solve::time(&game, ALL_CORES),
            &mut || site.write_and_sync(len),
            &mut || {
                site.kill_at(&args, len / 10 * 6);
                site.build(&args).seconds
            },
        ],
    );
    let (floor, time) = if solving > writing {
        ("solving alone", solving)
    } else {
        ("writing and syncing", writing)
    };
    slower("`build`, 16×16", whole, floor, time);
    slower(
        "The same, after a kill at 60%",
        resumed,
        "a whole build",
        whole,
    );

    let site = Site::of(&grid(8, 40, 1));
    site.report("`build`, 8×40", &site.build(&["staircase", &site.input]));
}

pub fn run_proofs() {
    let site = Site::of(&grid(14, 14, 1));
    for (name, game) in [
        ("14×14", &["staircase", &site.input][..]),
        ("4×4", &["tictactoe", "--size", "4x4"]),
        (
            "4×4 `classic`",
            &["tictactoe", "--size", "4x4", "--rule", "classic"],
        ),
    ] {
        let [building, proving] = race(
            7,
            [&mut || site.build(game).seconds, &mut || {
                retrotab(&["verify", &site.table, "--deep"]).seconds
            }],
        );
        slower(
            &format!("`verify --deep`, {name}"),
            proving,
            "building it",
            building,
        );
    }
    site.report_export("`export --reachable`, 4×4 `classic`", &["--reachable"]);

    let site = Site::of(&grid(12, 12, 1));
    site.build(&["staircase", &site.input]);
    site.report_export("`export`, 12×12", &[]);
}

pub fn run_tiny() {
    let site = Site::of(&grid(16, 16, 1));
    let args = ["staircase", &site.input, "--encoding", "tiny"];
    site.report("`build`, 16×16, `tiny`", &site.build(&args));
    let len = site.table_len();
    let [tiny, fast, resumed] = race(
        3,
        [
            &mut || site.build(&args).seconds,
            &mut || site.build(&args[..2]).seconds,
            &mut || {
                site.kill_at(&args, len / 10 * 9);
                site.build(&args).seconds
            },
        ],
    );
    slower("`build`, 16×16, `tiny`", tiny, "`fast`", fast);
    slower(
        "The same, after a kill at 90%",
        resumed,
        "a whole build",
        tiny,
    );

    let site = Site::of(&grid(13, 13, 1));
    site.build(&["staircase", &site.input, "--encoding", "tiny"]);
    let time = retrotab(&["verify", &site.table, "--deep"]).seconds;
    let each = (
        1e6 * time / grid(13, 13, 1).positions() as f64,
        " µs a position",
    );
    row("`verify --deep`, 13×13, `tiny`", Time(time), "", each);
}

/// A square grid that only `tiny` brings within a small machine's disk.
pub fn run_huge(side: usize) {
    const SAMPLES: u64 = 2_000;
    let game = grid(side, side, 1);
    let site = Site::of(&game);
    let usage = site.build(&["staircase", &site.input, "--encoding", "tiny"]);
    site.report(&format!("`build`, {side}×{side}, `tiny`"), &usage);
    let bits = 8.0 * site.table_len() as f64 / game.positions() as f64;
    row("Its size", "", "", (bits, " bits a position"));
    site.report_verify("`verify` of it", &[]);
    spot_check(&game, &site.table);
    // SAFETY: nothing else knows of the file.
    let table = unsafe { Table::map(&site.table) }.unwrap().checked();
    verify_sample(&table, SAMPLES, |_| ControlFlow::Continue(())).unwrap();
    println!("{SAMPLES} positions of random games follow from their moves.");
}

pub fn run_large() {
    let site = Site::new();
    let usage = site.build(&["tictactoe", "--size", "4x5", "--rule", "classic"]);
    site.report("`build`, 4×5 board, `classic`", &usage);
    site.report_verify("`verify` of it", &[]);
    let start = retrotab(&["query", &site.table, &".".repeat(20)]).output;
    assert_eq!(start, "0\n", "four in a row on 4×5 is a draw");

    let game = grid(18, 18, 1);
    let site = Site::of(&game);
    let usage = site.build(&["staircase", &site.input, "--encoding", "small"]);
    site.report("`build`, 18×18, `small`", &usage);
    site.report_verify("`verify` of it", &[]);
    spot_check(&game, &site.table);
}

fn spot_check(game: &Staircase<'_>, path: &str) {
    // SAFETY: nothing else knows of the file.
    let table = unsafe { Table::map(path) }.unwrap().checked();
    let is_late = |&profile: &_| game.reachable(profile) <= Some(3_000_000);
    let late = profiles(game, 1 << 18).into_iter().filter(is_late);
    let mut search = Search::new(game, Method::Memo);
    let agrees = |&profile: &_| {
        assert_eq!(
            table.value(profile).unwrap(),
            search.value(profile).unwrap()
        )
    };
    assert_eq!(late.take(100).inspect(agrees).count(), 100);
    println!("\nMemoised search agrees with it at 100 late positions.");
}
