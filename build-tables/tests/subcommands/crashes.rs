//! Builds that are stopped, killed, starved or raced, with real processes and real signals.

#![cfg(unix)]

use std::fs;
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use libc::SIGINT;
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab::{Encoding, Error, TableFile};
use retrotab_build::{BuildError, Builder, Progress, Solvable};

use crate::common::oracle::Grid;
use crate::common::{feed, retrotab, run};

const OLD: &[u8] = include_bytes!("../../../tables/staircase-sample.rtab");

/// A folder with an input that takes a while to build, and an old table where the new one goes.
struct Site {
    folder: tempfile::TempDir,
    input: PathBuf,
    output: PathBuf,
    expected: Vec<u8>,
}

impl Site {
    fn new() -> Site {
        let folder = tempfile::tempdir().unwrap();
        let (input, output) = (folder.path().join("in.txt"), folder.path().join("t.rtab"));
        let grid = Grid::random(13, 13, 0..=100_000, 1);
        fs::write(&input, grid.text()).unwrap();
        fs::write(&output, OLD).unwrap();
        let expected = Builder::new().to_vec(&grid.game()).unwrap();
        Site {
            folder,
            input,
            output,
            expected,
        }
    }

    fn build(&self) -> Command {
        retrotab(&[&"build", &"staircase", &self.input, &"-o", &self.output])
    }

    /// The build, after some commands of the shell.
    fn build_after(&self, commands: &str) -> Command {
        let (build, mut shell) = (self.build(), Command::new("sh"));
        shell.args(["-c", &format!("{commands}; exec \"$@\""), "sh"]);
        shell.arg(build.get_program()).args(build.get_args());
        shell.stdin(Stdio::piped()).stderr(Stdio::piped());
        shell
    }

    fn partial(&self) -> PathBuf {
        self.output.with_extension("rtab.partial")
    }

    /// A build that is frozen between a quarter and three quarters of the way through.
    fn frozen_build(&self) -> Child {
        self.freeze(self.build())
    }

    fn freeze(&self, mut build: Command) -> Child {
        build.arg("--threads=1");
        let written = || {
            self.partial()
                .metadata()
                .map_or(0, |file| file.len() as usize)
        };
        let middle = self.expected.len() / 4..3 * self.expected.len() / 4;
        for _ in 0..50 {
            let mut child = build.spawn().unwrap();
            while written() < middle.start && child.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            if child.try_wait().unwrap().is_none() {
                signal(&child, "STOP");
                if middle.contains(&written()) {
                    return child;
                }
                signal(&child, "CONT");
            }
            // It outran this test: start again.
            assert!(child.wait().unwrap().success());
            fs::write(&self.output, OLD).unwrap();
        }
        panic!("no build could be caught halfway");
    }

    fn kill_halfway(&self) {
        let mut child = self.frozen_build();
        child.kill().unwrap();
        child.wait().unwrap();
    }

    #[track_caller]
    fn assert_unharmed(&self) {
        assert!(fs::read(&self.output).unwrap() == OLD);
        assert!(matches!(
            TableFile::read(self.partial()),
            Err(Error::NotATable)
        ));
    }

    #[track_caller]
    fn assert_finishes(&self, resumes: bool) {
        let run = feed(&mut self.build(), "");
        assert_eq!(
            (run.code, run.err.contains("resumed")),
            (Some(0), resumes),
            "{run:?}"
        );
        self.assert_built();
    }

    #[track_caller]
    fn assert_built(&self) {
        assert!(fs::read(&self.output).unwrap() == self.expected);
        assert_eq!(
            self.folder.path().read_dir().unwrap().count(),
            2,
            "working files remain"
        );
    }
}

/// The tests may run as a background job, which ignores Ctrl-C and hands that down.
#[allow(unsafe_code)]
fn heeding_ctrl_c(mut command: Command) -> Command {
    // SAFETY: `signal` may be called between a fork and an exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    command
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -s {name} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_killed_build_resumes() {
    let site = Site::new();
    site.kill_halfway();
    site.assert_unharmed();
    site.assert_finishes(true);
}

#[test]
fn an_interrupted_build_says_how_to_resume_and_dies_of_the_signal() {
    let site = Site::new();
    let child = site.freeze(heeding_ctrl_c(site.build()));
    signal(&child, "INT");
    signal(&child, "CONT");
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8(ended.stderr).unwrap();
    assert_eq!(ended.status.signal(), Some(SIGINT), "{said}");
    assert!(said.contains("run the same command again"), "{said}");
    site.assert_unharmed();
    site.assert_finishes(true);
}

#[test]
fn an_ignored_interrupt_stays_ignored() {
    let site = Site::new();
    let mut child = site.freeze(site.build_after("trap '' INT"));
    signal(&child, "INT");
    signal(&child, "CONT");
    assert!(child.wait().unwrap().success());
    site.assert_built();
}

#[test]
fn an_interrupted_game_lists_the_mistakes_and_dies_of_the_signal() {
    let play = retrotab(&[&"play", &crate::fixtures::classic(), &"XO./.../..."]);
    let mut child = heeding_ctrl_c(play).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    // A move that throws the win away, and then one that is never entered.
    input.write_all(b"1 3\n3 1").unwrap();
    let mut seen = String::new();
    while seen.matches("Your move: ").count() < 2 {
        let mut byte = [0];
        output.read_exact(&mut byte).unwrap();
        seen.push(byte[0].into());
    }
    signal(&child, "INT");
    let review = std::io::read_to_string(output).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
    assert!(
        review.contains("Your move 1, r1c3, turned a win"),
        "{review}"
    );
    assert!(!review.contains("The table plays"), "{review}");
}

/// A limit on file size fails a write midway as a full disk does, and needs no privileges.
#[test]
fn a_build_that_runs_out_of_room_resumes() {
    let site = Site::new();
    let limit = format!("trap '' XFSZ; ulimit -f {}", site.expected.len() / 2048);
    feed(&mut site.build_after(&limit), "").refused(&["cannot write", "t.rtab"]);
    site.assert_unharmed();
    site.assert_finishes(true);
}

#[test]
fn leftovers_of_another_input_or_encoding_are_not_resumed() {
    let site = Site::new();
    let mut other = Grid::random(13, 13, 0..=100_000, 1);
    other.first[0] += 1;
    stop_at(60, &other.game(), Encoding::Fast, &site.output);
    site.assert_finishes(false);
    other.first[0] -= 1;
    stop_at(60, &other.game(), Encoding::Small, &site.output);
    site.assert_finishes(false);
}

#[test]
fn damaged_leftovers_are_solved_again() {
    let site = Site::new();
    let game = Grid::random(13, 13, 0..=100_000, 1).game();
    let damages: [fn(&mut Vec<u8>, usize); _] = [
        |bytes, middle| bytes[middle] ^= 4,
        |bytes, middle| bytes.truncate(middle),
    ];
    for damage in damages {
        for leftover in [site.partial(), site.output.with_extension("rtab.journal")] {
            stop_at(60, &game, Encoding::Fast, &site.output);
            let mut bytes = fs::read(&leftover).unwrap();
            let middle = bytes.len() / 2;
            damage(&mut bytes, middle);
            fs::write(leftover, bytes).unwrap();
            site.assert_finishes(true);
        }
    }
}

#[test]
fn a_second_build_to_one_output_is_refused() {
    let site = Site::new();
    let mut first = site.frozen_build();
    let second = run(&[&"build", &"tictactoe", &"-o", &site.output]);
    signal(&first, "CONT");
    assert!(first.wait().unwrap().success());
    second.refused(&["another build is writing"]);
    site.assert_built();
}

#[test]
#[allow(unsafe_code)]
fn a_reader_keeps_the_table_that_it_mapped() {
    let site = Site::new();
    // SAFETY: a build replaces the file by a rename.
    let table = unsafe { retrotab::staircase::Table::map(&site.output) }.unwrap();
    site.assert_finishes(false);
    assert!(table.file().as_bytes() == OLD);
    assert_eq!(table.value(table.start()).unwrap(), 2);
}

#[test]
fn an_output_that_is_the_input_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let text = Grid::random(2, 2, 0..=9, 1).text();
    fs::write(at("in.partial"), &text).unwrap();
    fs::hard_link(at("in.partial"), at("hard")).unwrap();
    std::os::unix::fs::symlink(at("in.partial"), at("soft")).unwrap();
    for output in ["in.partial", "./in.partial", "hard", "soft"] {
        run(&[
            &"build",
            &"staircase",
            &at("in.partial"),
            &"--force",
            &"-o",
            &at(output),
        ])
        .refused(&["would destroy the input"]);
    }
    fs::remove_file(at("hard")).unwrap();
    run(&[
        &"build",
        &"staircase",
        &at("in.partial"),
        &"--force",
        &"-o",
        &at("in"),
    ])
    .refused(&["in.partial", "not one of retrotab's work files"]);
    assert_eq!(fs::read_to_string(at("in.partial")).unwrap(), text);
}

fn stop_at(percent: u64, game: &impl Solvable, encoding: Encoding, path: &Path) {
    let watcher = |progress: Progress| match 100 * progress.done < percent * progress.total {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let built = Builder::new()
        .encoding(encoding)
        .on_progress(watcher)
        .to_file(game, path);
    assert!(matches!(built, Err(BuildError::Stopped)), "{built:?}");
}

#[test]
fn every_kind_of_build_resumes_from_any_point() {
    fn check(game: &impl Solvable, encodings: &[Encoding]) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.rtab");
        for &encoding in encodings {
            let expected = Builder::new().encoding(encoding).to_vec(game).unwrap();
            for stops in [&[1][..], &[30], &[20, 50, 90], &[100]] {
                stops
                    .iter()
                    .for_each(|&percent| stop_at(percent, game, encoding, &path));
                let report = Builder::new()
                    .encoding(encoding)
                    .to_file(game, &path)
                    .unwrap();
                assert!(report.resumed_bytes > 0 || stops == [1]);
                assert!(
                    fs::read(&path).unwrap() == expected,
                    "{encoding} after {stops:?}"
                );
            }
        }
    }
    check(
        &Grid::random(9, 10, -1_000..=1_000, 2).game(),
        &[Encoding::Fast, Encoding::Small],
    );
    check(
        &Grid::random(30, 5, -5..=5, 3).game(),
        &[Encoding::Fast, Encoding::Small],
    );
    check(
        &crate::fixtures::Counting(200),
        &[Encoding::Fast, Encoding::Small],
    );
    for &rule in Rule::ALL {
        check(&TicTacToe::new(3, 4, 3, rule).unwrap(), Encoding::ALL);
    }
}

/// Copies of this test program stand for a user's program before and after its rules were mended.
#[test]
#[cfg(target_os = "linux")]
fn a_game_of_ones_own_resumes_only_in_the_same_program() {
    const NAME: &str = "crashes::a_game_of_ones_own_resumes_only_in_the_same_program";
    let game = crate::fixtures::Counting(200);
    if let Some(path) = std::env::var_os("STOPPED_BUILD") {
        return stop_at(50, &game, Encoding::Fast, path.as_ref());
    }
    let folder = tempfile::tempdir().unwrap();
    let (copy, path) = (folder.path().join("copy"), folder.path().join("t.rtab"));
    for (extra, resumes) in [("", true), ("mended", false)] {
        // The shell makes the copy, since a file that this process is writing cannot be run.
        let script = r#"cp "$0" "$1" && printf %s "$2" >>"$1" && "$1" --exact "$3""#;
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script])
            .arg(std::env::current_exe().unwrap())
            .arg(&copy)
            .args([extra, NAME]);
        assert!(
            shell
                .env("STOPPED_BUILD", &path)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(path.with_extension("rtab.journal").exists());
        let report = Builder::new().to_file(&game, &path).unwrap();
        assert_eq!(report.resumed_bytes > 0, resumes);
    }
}
