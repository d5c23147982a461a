//! The `retrotab` command, and the same [for a game of your own](run).

// Each subcommand has a file with its `Args` and its `run`.

mod bar;
mod build;
mod c_source;
mod completions;
mod convention;
mod export;
mod face;
mod gather;
mod grid;
mod info;
mod interrupt;
mod json;
mod judge;
mod lines;
mod man;
mod notation;
mod own;
mod picture;
mod play;
mod query;
mod record;
mod rows;
mod served;
mod show;
mod source;
mod staircase_source;
mod table_path;
mod verify;
mod watch;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

pub use own::{run, run_from, run_rules};
pub use retrotab::Notation;

/// Solve every position of a two-player game once, then look them up in constant time
#[derive(Parser)]
#[command(name = "retrotab", version, after_help = EXAMPLE)]
enum Command {
    Build(build::Args),
    #[command(flatten)]
    Reading(Reading),
    Judge(judge::Args),
    Completions(completions::Args),
    Man(man::Args),
}

// Setting up the other subcommands would take longer than a query does.
#[derive(Parser)]
#[command(name = "retrotab")]
enum OnlyQuery {
    Query(query::Args),
}

// The subcommands that read a table, and so serve any game.
#[derive(clap::Subcommand)]
enum Reading {
    Query(query::Args),
    Show(show::Args),
    Play(play::Args),
    Info(info::Args),
    Verify(verify::Args),
    Export(export::Args),
}

impl Reading {
    fn run(self, games: &impl table_path::Games) -> anyhow::Result<()> {
        match self {
            Reading::Query(args) => query::run(args, games),
            Reading::Show(args) => show::run(args, games),
            Reading::Play(args) => play::run(args, games),
            Reading::Info(args) => info::run(args),
            Reading::Verify(args) => verify::run(args, games),
            Reading::Export(args) => export::run(args, games),
        }
    }
}

const EXAMPLE: &str = "\
Example:
  retrotab build tictactoe -o ttt.rtab
  retrotab query ttt.rtab .OO/X.O/OXO:x";

/// Runs the `retrotab` command on the arguments of the process.
pub fn main() -> ExitCode {
    let arguments = convention::with_boards_unflagged(std::env::args_os());
    if arguments.get(1).is_some_and(|name| name == "query") {
        let OnlyQuery::Query(args) = OnlyQuery::parse_from(arguments);
        return finish(query::run(args, &grid::BuiltInGames));
    }
    finish(match Command::parse_from(arguments) {
        Command::Build(args) => build::run(args),
        Command::Reading(reading) => reading.run(&grid::BuiltInGames),
        Command::Judge(args) => judge::run(args),
        Command::Completions(args) => completions::run(args, Command::command()),
        Command::Man(args) => man::run(args, Command::command()),
    })
}

/// Reports how a subcommand ended.
fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    let code = match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            let place = if is_full_output(&error) {
                "standard output: "
            } else {
                ""
            };
            tell(format_args!("error: {place}{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    };
    interrupt::pass_on();
    code
}

/// Whoever read the answers has all they want.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A failure to write any other file comes with that file's name.
fn is_full_output(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|it| it.downcast_ref());
    outermost.map(io::Error::kind) == Some(io::ErrorKind::StorageFull)
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
