//! A game's own command, which an ignored test of this program stands in for.

use std::ffi::OsStr;
use std::process::{self, Command, ExitCode, Stdio};

use crate::common::{Run, feed};

const ARGUMENTS: &str = "GAME_ARGUMENTS";
const MARKER: &str = "--- game ---\n";

/// The body of that test. `main` takes the arguments, one a line.
pub fn serve(main: impl FnOnce(&str) -> ExitCode) {
    if let Ok(arguments) = std::env::var(ARGUMENTS) {
        print!("{MARKER}");
        process::exit((main(&arguments) != ExitCode::SUCCESS).into())
    }
}

pub fn command(test: &str, name: &str, args: &[&dyn AsRef<OsStr>]) -> Command {
    let args = args.iter().map(|arg| arg.as_ref().to_str().unwrap());
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args([test, "--exact", "--ignored", "--nocapture"])
        .env(
            ARGUMENTS,
            Vec::from_iter([name].into_iter().chain(args)).join("\n"),
        );
    command
}

pub fn run(command: &mut Command, input: &str) -> Run {
    let command = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut run = feed(command, input);
    run.out = run.out.split_once(MARKER).unwrap().1.into();
    run
}
