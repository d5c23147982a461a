//! Running the command and the baselines as whole processes.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::Command;

use crate::timing::seconds;

pub const RETROTAB: &str = "target/release/retrotab";
pub const STATIC_RETROTAB: &str = "target/baselines/retrotab-static";
pub const EMPTY_BASELINE: &str = "target/baselines/empty";
pub const STAIRCASE_BASELINE: &str = "target/baselines/staircase";
pub const BOARD_BASELINE: &str = "target/baselines/board";
pub const CONNECT_FOUR_BASELINE: &str = "target/baselines/connect_four";
pub const UR_BASELINE: &str = "target/baselines/ur";

/// A file for standard input, as an online judge gives it.
pub struct Case {
    input: File,
    answer: OnceCell<String>,
}

impl Case {
    pub fn new(text: &str) -> Case {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(text.as_bytes()).unwrap();
        let answer = OnceCell::new();
        Case { input, answer }
    }

    /// The seconds from start to exit. Every program must print what the first one did.
    pub fn time(&self, program: &str, args: &[&str]) -> f64 {
        let mut output = tempfile::tempfile().unwrap();
        (&self.input).rewind().unwrap();
        let mut command = Command::new(program);
        command.args(args).stdin(self.input.try_clone().unwrap());
        command.stdout(output.try_clone().unwrap());
        let elapsed = seconds(|| assert!(command.status().unwrap().success(), "{command:?}"));
        let mut printed = String::new();
        output.rewind().unwrap();
        output.read_to_string(&mut printed).unwrap();
        assert!(
            *self.answer.get_or_init(|| printed.clone()) == printed,
            "{command:?} disagrees"
        );
        elapsed
    }
}

pub struct Usage {
    pub seconds: f64,
    pub peak_megabytes: f64,
    pub output: String,
}

pub fn retrotab(args: &[&str]) -> Usage {
    measure(RETROTAB, args)
}

/// Runs a program under GNU time, which unlike this process is too small to add to its memory.
pub fn measure(program: &str, args: &[&str]) -> Usage {
    let mut command = Command::new("time");
    command.args(["-f", "%M", program]).args(args);
    let mut finished = None;
    let seconds = seconds(|| finished = command.output().ok());
    let finished = finished.expect("GNU time is installed");
    let said = String::from_utf8(finished.stderr).unwrap();
    assert!(finished.status.success(), "{said}");
    let kibibytes: f64 = said.lines().last().unwrap().parse().unwrap();
    Usage {
        seconds,
        peak_megabytes: kibibytes * 1024.0 / 1e6,
        output: String::from_utf8(finished.stdout).unwrap(),
    }
}
