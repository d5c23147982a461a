//! The command for a game that is not built in.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, value_parser};
use retrotab::any::{from_rules, printable};
use retrotab::rules::{Rules, Scoring};
use retrotab::{AnyTable, Encoding, Error, GameName, Notation, TableFile, Worth};

use super::build::{self, NativeFlags, Options};
use super::shared::exit::{finish, refuse};
use super::shared::flags::{named, suits};
use super::shared::table_path::Opener;
use super::{export, find, info, play, query, review, show, stats, strategy, verify};
use crate::Solvable;
use crate::graph::{Alone, Conclusion, Exchange};
use crate::indexed::Wording;

/// Gives a game the subcommands of `retrotab` that build and read a table, and runs the one that the
/// arguments of the process name.
///
/// Each of `parameters` is a flag of `build` and its default. `new` makes the game from those flags
/// or from a table, and the game must report the same numbers as its [parameters](Rules::parameters).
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
    R: Rules + Notation<R::Position, R::Action> + Send,
{
    Process::new(std::env::args_os(), &Alone).run_rules(parameters, new)
}

/// [`run_rules`], for a game with an index. Its values convert to [`Worth`], as `i64` does.
///
/// ```text
/// fn main() -> ExitCode {
///     command::run([("stones", 21)], |[stones]| Ok(Nim { stones }))
/// }
/// ```
pub fn run<G, const N: usize>(
    parameters: [(&'static str, i64); N],
    new: impl Fn([i64; N]) -> Result<G, String>,
) -> ExitCode
where
    G: Solvable<Value: Into<Worth>> + Notation<G::Position, G::Action> + Send,
{
    Process::new(std::env::args_os(), &Alone).run(parameters, new)
}

// `Flags` are those of `build`, which differ between the two kinds of game.
#[derive(Parser)]
enum Command<Flags: clap::Args> {
    /// Solve the game and write its table
    Build(Flags),
    Query(query::Args),
    Show(show::Args),
    Play(play::Args<false>),
    Info(info::Args),
    Stats(stats::Args),
    Find(find::Args),
    Review(review::Args),
    Strategy(strategy::Args<false>),
    Verify(verify::Args),
    Export(export::Args),
}

#[derive(clap::Args)]
struct IndexFlags {
    /// fast: the quickest probes. small: half the size [default: fast]
    #[arg(long, ignore_case = true, value_parser = named(&[Encoding::Fast, Encoding::Small], Encoding::name))]
    encoding: Option<Encoding>,
    #[command(flatten)]
    common: Options,
}

/// A run of the command on given arguments, perhaps as one of several processes.
pub struct Process<'p> {
    arguments: Vec<OsString>,
    exchange: &'p dyn Exchange,
}

/// What the command needs of a program's game. It is the same type for every game, so that the
/// command is compiled only once.
struct Program<'p, Flags> {
    name: &'static str,
    scoring: Scoring,
    parameters: &'p [(&'static str, i64)],
    build: &'p dyn Fn(&[i64], Flags) -> Result<()>,
    join: &'p dyn Fn(&[i64], TableFile<'static>) -> Result<AnyTable<'p>>,
}

impl<'p> Process<'p> {
    /// The first argument is the program's name.
    pub fn new(
        arguments: impl IntoIterator<Item: Into<OsString>>,
        exchange: &'p dyn Exchange,
    ) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Process {
            arguments,
            exchange,
        }
    }

    /// As [`run_rules`].
    pub fn run_rules<R, const N: usize>(
        self,
        parameters: [(&'static str, i64); N],
        new: impl Fn([i64; N]) -> Result<R, String>,
    ) -> ExitCode
    where
        R: Rules + Notation<R::Position, R::Action> + Send,
    {
        let new = |given: &[i64]| make(given, &new, |game| game.parameters().collect());
        self.serve_rules(Program {
            name: R::NAME,
            scoring: R::SCORING,
            parameters: &parameters,
            build: &|given, flags| flags.build(&from_rules(new(given)?)?, self.exchange),
            join: &|given, file| {
                Ok(AnyTable::with_rules(
                    file,
                    Box::new(from_rules(new(given)?)?),
                )?)
            },
        })
    }

    /// As [`run`].
    pub fn run<G, const N: usize>(
        self,
        parameters: [(&'static str, i64); N],
        new: impl Fn([i64; N]) -> Result<G, String>,
    ) -> ExitCode
    where
        G: Solvable<Value: Into<Worth>> + Notation<G::Position, G::Action> + Send,
    {
        let new = |given: &[i64]| make(given, &new, |game| game.parameters().collect());
        self.serve(Program {
            name: G::NAME,
            scoring: Scoring::Sum,
            parameters: &parameters,
            build: &|given, flags: IndexFlags| {
                let game = new(given)?;
                let names =
                    |at| Vec::from_iter(game.moves(at).map(|it| game.print_move(it.action)));
                let wording = Wording {
                    position: &|at| Some(printable(&game.print(*at.downcast_ref()?))),
                    move_names: &|at| Some(names(*at.downcast_ref()?)),
                };
                let builder = flags.common.builder(flags.encoding).wording(wording);
                build::build(&game, builder, &flags.common, self.exchange, "")
            },
            join: &|given, file| Ok(AnyTable::with_index(file, new(given)?)?),
        })
    }

    /// This is not generic, so a user's crate does not compile it again at every edit.
    fn serve_rules(&self, program: Program<'_, NativeFlags>) -> ExitCode {
        self.serve(program)
    }

    fn serve<Flags: clap::Args>(&self, program: Program<'_, Flags>) -> ExitCode {
        let matches = program
            .command()
            .map(|it| it.try_get_matches_from(&self.arguments));
        let outcome = match matches {
            Ok(Ok(matches)) => program.run(&matches, self.exchange),
            Ok(Err(refusal)) => {
                if self.exchange.conclude(true) == Conclusion::FailedHere {
                    refuse(&refusal, &self.arguments);
                }
                return ExitCode::from(refusal.exit_code() as u8);
            }
            Err(error) => Err(error),
        };
        match self.exchange.conclude(outcome.is_err()) {
            Conclusion::FailedElsewhere => ExitCode::FAILURE,
            _ => finish(outcome),
        }
    }
}

/// Makes a game, and checks that a table would record the numbers that it was made from.
fn make<G, const N: usize>(
    given: &[i64],
    new: impl Fn([i64; N]) -> Result<G, String>,
    parameters: fn(&G) -> Vec<i64>,
) -> Result<G> {
    let game = new(given.try_into()?).map_err(|refusal| anyhow!(refusal))?;
    let reported = parameters(&game);
    ensure!(
        reported == given,
        "the game was made from {given:?}, but its `parameters` gives {reported:?}, so its table \
         would be opened as another game; make `parameters` give the flags' numbers, in order"
    );
    Ok(game)
}

impl<Flags: clap::Args> Program<'_, Flags> {
    /// The command line, with a flag of `build` for each parameter.
    fn command(&self) -> Result<clap::Command> {
        let command = Command::<Flags>::command().name(self.name).about(None);
        let flags = Flags::augment_args(clap::Command::new("build"));
        let names = flags
            .get_arguments()
            .flat_map(|flag| [Some(flag.get_id().as_str()), flag.get_long()]);
        let mut taken = Vec::from_iter(names.flatten().chain(["help"]));
        for &(name, _) in self.parameters {
            ensure!(
                !taken.contains(&name),
                "the parameter {name:?} has the name of another flag of `build`; rename it, which \
                 does not change the game's tables"
            );
            let is_word = |it: char| it.is_alphanumeric() || "-_".contains(it);
            ensure!(
                name.starts_with(char::is_alphanumeric) && name.chars().all(is_word),
                "the parameter {name:?} cannot be a flag; name it with letters, digits, - and _"
            );
            taken.push(name);
        }
        let flags = self.parameters.iter().map(|&(name, default)| {
            let flag = Arg::new(name).long(name).value_name("N");
            let flag = flag
                .help(format!("[default: {default}]"))
                .help_heading("The game");
            flag.allow_negative_numbers(true)
                .value_parser(value_parser!(i64))
        });
        let command = command.mut_subcommand("build", |build| build.args(flags));
        let hide = |flag: Arg| match suits(flag.get_help_heading(), self.scoring) {
            true => flag,
            false => flag.hide(true),
        };
        Ok(command.mut_subcommands(|subcommand| subcommand.mut_args(hide)))
    }

    fn run(&self, matches: &ArgMatches, exchange: &dyn Exchange) -> Result<()> {
        let opener = &Opener {
            join: Some(&|file| self.join(file)),
            convention: None,
        };
        match Command::from_arg_matches(matches)? {
            Command::Build(flags) => {
                let given = matches.subcommand_matches("build");
                let number = |&(name, default): &(&str, i64)| {
                    *given.and_then(|it| it.get_one(name)).unwrap_or(&default)
                };
                (self.build)(&Vec::from_iter(self.parameters.iter().map(number)), flags)
            }
            Command::Query(args) => query::run(args, opener),
            Command::Show(args) => show::run(args, opener),
            Command::Play(args) => play::run(args, opener),
            Command::Info(args) => info::run(args),
            Command::Stats(args) => stats::run(args, opener),
            Command::Find(args) => find::run(args, opener),
            Command::Review(args) => review::run(args, opener),
            Command::Strategy(args) => strategy::run(args, opener),
            Command::Verify(args) => verify::run(args, opener, exchange),
            Command::Export(args) => export::run(args, opener),
        }
    }

    /// Makes the game that a table records. Another game's parameters never reach the user's code.
    fn join(&self, file: TableFile<'static>) -> Result<AnyTable<'_>> {
        let (expected, stored) = (self.name, Vec::from_iter(file.parameters()));
        if file.game_name() != expected {
            let found = GameName::try_from(file.game_name())?;
            return Err(Error::WrongGame { expected, found }.into());
        }
        ensure!(
            stored.len() == self.parameters.len(),
            Error::WrongParameters { game: expected }
        );
        (self.join)(&stored, file)
    }
}
