//! The command for a game that is not built in.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::{Arg, ArgMatches, Args, FromArgMatches, Subcommand, value_parser};
use retrotab::rules::{Played, Rules};
use retrotab::{Notation, Table, TableFile};

use super::build::{self, Options};
use super::convention::ONLY_FOR_BOARDS;
use super::served::{Plain, Served};
use super::table_path::{Games, View};
use super::{Reading, finish};
use crate::graph::{Alone, Conclusion, Exchange};

/// Gives a game the subcommands `build`, `query`, `show`, `play`, `info`, `verify` and `export`,
/// and runs the one that the arguments of the process name.
///
/// The game is [`Solvable`](crate::Solvable), has a [`Notation`], and its values convert to [`Worth`](retrotab::Worth), as `i64`
/// does. Each of `parameters` is a flag of `build` and its default. `new` makes the game from those
/// flags or from a table, so it takes the game's [parameters](retrotab::Game::parameters) in order.
///
/// ```text
/// fn main() -> ExitCode {
///     command::run([("stones", 21)], |[stones]| Ok(Nim { stones }))
/// }
/// ```
pub fn run<G: Served, const N: usize>(
    parameters: [(&'static str, i64); N],
    new: impl Fn([i64; N]) -> Result<G, String>,
) -> ExitCode {
    run_from(std::env::args_os(), &Alone, parameters, new)
}

/// [`run`], for a game given by its [`Rules`] and its [`Notation`].
///
/// ```text
/// fn main() -> ExitCode {
///     command::run_rules([("pits", 4), ("seeds", 3)], Kalah::new)
/// }
/// ```
pub fn run_rules<R, const N: usize>(
    parameters: [(&'static str, i64); N],
    new: impl Fn([i64; N]) -> Result<R, String>,
) -> ExitCode
where
    R: Rules<Position: Send + Sync> + Notation<R::Position, R::Action> + Sync,
{
    run(parameters, |parameters| new(parameters).map(Played::new))
}

/// [`run`], on other arguments than those of the process, or as one of several processes.
#[doc(hidden)]
pub fn run_from<G: Served, const N: usize>(
    arguments: impl IntoIterator<Item: Into<OsString> + Clone>,
    exchange: &dyn Exchange,
    parameters: [(&'static str, i64); N],
    new: impl Fn([i64; N]) -> Result<G, String>,
) -> ExitCode {
    let flags = parameters.map(|(name, default)| {
        let flag = Arg::new(name).long(name).value_name("N");
        let flag = flag.help(format!("[default: {default}]"));
        flag.allow_negative_numbers(true)
            .value_parser(value_parser!(i64))
    });
    let build = Options::augment_args(clap::Command::new("build").args(flags));
    let build = build.about("Solve the game and write its table");
    let command = Reading::augment_subcommands(clap::Command::new(G::NAME).subcommand(build));
    let command = command.mut_subcommands(for_any_game).about(None);
    let command = command
        .subcommand_required(true)
        .arg_required_else_help(true);
    let matches = match command.try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(refusal) => {
            if exchange.conclude(true) == Conclusion::FailedHere {
                let _ = refusal.print();
            }
            return ExitCode::from(refusal.exit_code() as u8);
        }
    };
    let outcome = Own { parameters, new }.run(&matches, exchange);
    match exchange.conclude(outcome.is_err()) {
        Conclusion::FailedElsewhere => ExitCode::FAILURE,
        _ => finish(outcome),
    }
}

/// Takes what is about the built-in games out of a subcommand's help.
fn for_any_game(subcommand: clap::Command) -> clap::Command {
    let is_export = subcommand.get_name() == "export";
    let subcommand = subcommand.long_about(None).after_help(None);
    subcommand.mut_args(|arg| match arg.get_id().as_str() {
        "table" => arg.help("A table that `build` wrote"),
        "position" => arg.help("A position [default: start]"),
        "positions" => arg.help("A position, or start [default: one a line on standard input]"),
        "encoding" => arg.help(
            "fast: the quickest probes. tiny: the smallest, where the game has it [default: fast]",
        ),
        "side" => arg.value_parser(["first", "second"]),
        "reachable" | "ply" | "distinct" | "name" | "marks" | "starts" => arg.hide(true),
        "sample" | "seed" if is_export => arg.hide(true),
        _ => arg,
    })
}

/// The arguments of [`run`].
struct Own<New, const N: usize> {
    parameters: [(&'static str, i64); N],
    new: New,
}

impl<G: Served, New: Fn([i64; N]) -> Result<G, String>, const N: usize> Own<New, N> {
    fn run(&self, matches: &ArgMatches, exchange: &dyn Exchange) -> Result<()> {
        let Some(flags) = matches.subcommand_matches("build") else {
            return Reading::from_arg_matches(matches)?.run(self);
        };
        let given = |(name, default)| flags.get_one(name).copied().unwrap_or(default);
        let game = (self.new)(self.parameters.map(given)).map_err(|refusal| anyhow!(refusal))?;
        build::build(&game, &Options::from_arg_matches(flags)?, exchange, "")
    }
}

impl<G: Served, New: Fn([i64; N]) -> Result<G, String>, const N: usize> Games for Own<New, N> {
    fn open(&self, file: TableFile<'static>, view: impl View) -> Result<()> {
        ensure!(view.convention().is_none(), ONLY_FOR_BOARDS);
        // Another game's parameters never reach `new`: the defaults serve to refuse its table.
        let stored = Vec::from_iter(file.parameters()).try_into().ok();
        let stored = stored.filter(|_| file.game_name() == <G as Served>::NAME);
        let parameters = stored.unwrap_or(self.parameters.map(|(_, default)| default));
        let game = (self.new)(parameters).map_err(|refusal| anyhow!(refusal))?;
        view.view(&Plain::new(Table::new(file, game)?.checked())?)
    }
}
