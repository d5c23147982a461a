//! The `retrotab` command. Each subcommand has a file with its `Args` and its `run`.

mod bar;
mod build;
mod judge;
mod source;
mod staircase_source;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Solve every position of a two-player game once, then look any of them up at once
#[derive(Parser)]
#[command(name = "retrotab", version, after_help = EXAMPLE)]
enum Command {
    Build(build::Args),
    Judge(judge::Args),
}

const EXAMPLE: &str = "\
Example:
  retrotab build tictactoe -o ttt.rtab
  retrotab query ttt.rtab .OO/X.O/OXO:x";

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Build(args) => build::run(args),
        Command::Judge(args) => judge::run(args),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Whoever read the answers has all they want.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
