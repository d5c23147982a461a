//! The `retrotab` command, and the same [for a game of your own](run_rules).

// Each subcommand has a file with its `Args` and its `run`.

mod build;
mod completions;
mod export;
mod find;
mod info;
mod judge;
mod man;
mod own_game;
mod play;
mod query;
mod review;
mod shared;
mod show;
mod stats;
mod strategy;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::graph::Alone;
#[doc(hidden)]
pub use own_game::Process;
pub use own_game::{run, run_rules};
pub use retrotab::Notation;
use shared::convention::{self, ConventionArgs};
use shared::exit::{finish, refuse};
use shared::table_path::Opener;

/// Solve every position of a game once, then look them up in constant time
#[derive(Parser)]
#[command(name = "retrotab", version)]
#[command(after_help = "\
Example:
  retrotab build tictactoe -o ttt.rtab
  retrotab query ttt.rtab .OO/X.O/OXO:x")]
enum Command {
    Build(build::Args),
    #[command(flatten)]
    Query(OnlyQuery),
    #[command(after_help = "\
Examples:
  retrotab show ttt.rtab XO./.../...:x
  retrotab show grid.rtab 3,1")]
    Show(WithBoards<show::Args>),
    #[command(after_help = "\
Examples:
  retrotab play ttt.rtab
  retrotab play ttt.rtab --as o --level medium
  retrotab play grid.rtab 3,1 --as second")]
    Play(WithBoards<play::Args<true>>),
    #[command(after_help = "\
Examples:
  retrotab info ttt.rtab
  retrotab info grid.rtab --json")]
    Info(info::Args),
    #[command(after_help = "\
Examples:
  retrotab stats ttt.rtab
  retrotab stats grid.rtab --json")]
    Stats(stats::Args),
    #[command(after_help = "\
Examples:
  retrotab find ttt.rtab --outcome win --plies 5 --only-move
  retrotab find ttt.rtab --plies 3..5 --limit 10 --json")]
    Find(find::Args),
    #[command(after_help = "\
Examples:
  retrotab review ttt.rtab '1. r2c2 r1c2 2. r1c1 r3c3'
  retrotab review grid.rtab r1c3 r2c2 --from 2,1 --json")]
    Review(WithBoards<review::Args>),
    #[command(after_help = "\
Examples:
  retrotab strategy ttt.rtab --side x
  retrotab strategy grid.rtab --side second --depth 4 --json")]
    Strategy(WithBoards<strategy::Args<true>>),
    #[command(after_help = "\
Examples:
  retrotab verify grid.rtab
  retrotab verify grid.rtab --deep
  retrotab verify grid.rtab --sample 10000")]
    Verify(verify::Args),
    #[command(after_help = "\
Examples:
  retrotab export grid.rtab > grid.csv
  retrotab export ttt.rtab --reachable --format jsonl > ttt.jsonl
  retrotab export ttt.rtab --ply 4 --distinct
  retrotab export grid.rtab --sample 1000 --seed 7
  retrotab export ttt.rtab --format c --name ttt > ttt.c")]
    Export(export::StockArgs),
    Judge(judge::Args),
    Completions(completions::Args),
    Man(man::Args),
}

// This can be parsed alone, since setting up the other subcommands takes longer than a query does.
#[derive(Parser)]
#[command(name = "retrotab")]
enum OnlyQuery {
    #[command(after_help = "\
Examples:
  retrotab query ttt.rtab .OO/X.O/OXO:x
  retrotab query grid.rtab 0 3,1 --json
  retrotab query grid.rtab < positions.txt")]
    Query(WithBoards<query::Args>),
}

// A subcommand that reads positions, with the flags that say how boards of tic-tac-toe are written.
#[derive(clap::Args)]
struct WithBoards<A: clap::Args> {
    #[command(flatten)]
    args: A,
    #[command(flatten)]
    convention: ConventionArgs,
}

impl<A: clap::Args> WithBoards<A> {
    fn run(self, run: fn(A, &Opener<'_>) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let convention = self.convention.given();
        run(
            self.args,
            &Opener {
                convention,
                ..Opener::STOCK
            },
        )
    }
}

/// Runs the `retrotab` command on the arguments of the process.
pub fn main() -> ExitCode {
    let arguments = convention::with_boards_unflagged(std::env::args_os());
    let command = match arguments.get(1).is_some_and(|name| name == "query") {
        true => OnlyQuery::try_parse_from(&arguments).map(Command::Query),
        false => Command::try_parse_from(&arguments),
    };
    let command = match command {
        Ok(command) => command,
        Err(refusal) => return refuse(&refusal, &arguments),
    };
    finish(match command {
        Command::Build(args) => build::run(args),
        Command::Query(OnlyQuery::Query(args)) => args.run(query::run),
        Command::Show(args) => args.run(show::run),
        Command::Play(args) => args.run(play::run),
        Command::Info(args) => info::run(args),
        Command::Stats(args) => stats::run(args, &Opener::STOCK),
        Command::Find(args) => find::run(args, &Opener::STOCK),
        Command::Review(args) => args.run(review::run),
        Command::Strategy(args) => args.run(strategy::run),
        Command::Verify(args) => verify::run(args, &Opener::STOCK, &Alone),
        Command::Export(args) => export::run_stock(args),
        Command::Judge(args) => judge::run(args),
        Command::Completions(args) => completions::run(args, Command::command()),
        Command::Man(args) => man::run(args, Command::command()),
    })
}
