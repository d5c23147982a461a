//! The command for a game that is not built in.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::{Arg, ArgMatches, Args, FromArgMatches, Subcommand, value_parser};
use retrotab::play::Playable;
use retrotab::{Table, TableFile, Worth};

use super::build::{self, Options};
use super::face::{Face, Label};
use super::table_path::{Games, View};
use super::{Reading, finish, picture};
use crate::progress::Watcher;
use crate::{Solvable, VerifyError, verify_deep};

const POSITIONS_A_RUN: usize = 1 << 10;

/// How people read and write a game's positions and moves.
pub trait Notation<Position, Action> {
    /// Reads a position. The text `start` is the one that play starts from.
    ///
    /// # Errors
    ///
    /// What is wrong with the text, in words for whoever typed it.
    fn parse(&self, text: &str) -> Result<Position, String>;

    /// Writes a position on one line.
    fn print(&self, position: Position) -> String;

    /// Names a move. `play` takes the same name, in either case.
    fn print_move(&self, action: Action) -> String;

    /// Draws a position for `show` and `play`, on any number of lines.
    fn draw(&self, position: Position) -> String {
        self.print(position)
    }
}

/// Gives a game the subcommands `build`, `query`, `show`, `play`, `info`, `verify` and `export`,
/// and runs the one that the arguments of the process name.
///
/// The game is [`Solvable`], has a [`Notation`], and its values convert to [`Worth`], as `i64`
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
    run_from(std::env::args_os(), parameters, new)
}

/// [`run`], on other arguments than those of the process.
#[doc(hidden)]
pub fn run_from<G: Served, const N: usize>(
    arguments: impl IntoIterator<Item: Into<OsString> + Clone>,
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
    let matches = command.get_matches_from(arguments);
    finish(Own { parameters, new }.run(&matches))
}

/// Takes what is about the built-in games out of a subcommand's help.
fn for_any_game(subcommand: clap::Command) -> clap::Command {
    let subcommand = subcommand.long_about(None).after_help(None);
    subcommand.mut_args(|arg| match arg.get_id().as_str() {
        "table" => arg.help("A table that `build` wrote"),
        "position" => arg.help("A position [default: start]"),
        "positions" => arg.help("A position, or start [default: one a line on standard input]"),
        "side" => arg.value_parser(["first", "second"]),
        "reachable" => arg.hide(true),
        _ => arg,
    })
}

/// A kind of game that [`run`] serves: how it is built, proved and listed.
pub trait Served: Playable<Position: Send + Sync, Value: Into<Worth>> + Sync {
    const NAME: &'static str;

    fn notation(&self) -> &impl Notation<Self::Position, Self::Action>;

    fn build(&self, options: &Options) -> Result<()>;

    fn prove(table: &Table<'_, Self>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError>;

    /// What `export` prints.
    fn list(table: &Table<'_, Self>, start: Self::Position)
    -> impl Iterator<Item = Self::Position>;
}

impl<G> Served for G
where
    G: Solvable<Position: Send + Sync, Value: Into<Worth>> + Notation<G::Position, G::Action>,
{
    const NAME: &'static str = G::NAME;

    fn notation(&self) -> &impl Notation<G::Position, G::Action> {
        self
    }

    fn build(&self, options: &Options) -> Result<()> {
        build::build(self, options, "")
    }

    fn prove(table: &Table<'_, G>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        verify_deep(table, watcher)
    }

    /// All that play reaches, breadth first. An index may have slots that no play does.
    fn list(table: &Table<'_, G>, start: G::Position) -> impl Iterator<Item = G::Position> {
        let (mut seen, mut waiting) = (HashSet::from([start]), VecDeque::from([start]));
        std::iter::from_fn(move || {
            let position = waiting.pop_front()?;
            let successors = Playable::moves(table.game(), position).map(|step| step.next);
            waiting.extend(successors.filter(|&next| seen.insert(next)));
            Some(position)
        })
    }
}

/// The arguments of [`run`].
struct Own<New, const N: usize> {
    parameters: [(&'static str, i64); N],
    new: New,
}

impl<G: Served, New: Fn([i64; N]) -> Result<G, String>, const N: usize> Own<New, N> {
    fn run(&self, matches: &ArgMatches) -> Result<()> {
        let Some(flags) = matches.subcommand_matches("build") else {
            return Reading::from_arg_matches(matches)?.run(self);
        };
        let given = |(name, default)| flags.get_one(name).copied().unwrap_or(default);
        let game = (self.new)(self.parameters.map(given)).map_err(|refusal| anyhow!(refusal))?;
        game.build(&Options::from_arg_matches(flags)?)
    }
}

impl<G: Served, New: Fn([i64; N]) -> Result<G, String>, const N: usize> Games for Own<New, N> {
    fn open(&self, file: TableFile<'static>, view: impl View) -> Result<()> {
        // Another game's parameters never reach `new`: the defaults serve to refuse its table.
        let stored = Vec::from_iter(file.parameters()).try_into().ok();
        let stored = stored.filter(|_| file.game_name() == <G as Served>::NAME);
        let parameters = stored.unwrap_or(self.parameters.map(|(_, default)| default));
        let game = (self.new)(parameters).map_err(|refusal| anyhow!(refusal))?;
        let start = game.notation().parse("start");
        let start = start.map_err(|refusal| anyhow!(refusal));
        let start = start.context("the game's notation must read \"start\"")?;
        let table = Table::new(file, game)?.checked();
        view.view(&Plain { table, start })
    }
}

/// The face of a game that has only a notation.
struct Plain<G: Served> {
    table: Table<'static, G>,
    start: G::Position,
}

impl<G: Served> Face for Plain<G> {
    type Position = G::Position;
    type Action = G::Action;
    type Game = G;

    fn table(&self) -> &Table<'_, G> {
        &self.table
    }

    fn start(&self) -> G::Position {
        self.start
    }

    fn parse(&self, text: &str) -> Result<G::Position> {
        let position = self.game().notation().parse(text.trim());
        let position = position.map_err(|refusal| anyhow!(refusal))?;
        Ok(self.game().admit(position)?)
    }

    fn write_position(&self, position: G::Position, text: &mut String) {
        *text += &self.game().notation().print(position);
    }

    fn write_move(&self, action: G::Action, text: &mut String) {
        *text += &self.game().notation().print_move(action);
    }

    fn draw(
        &self,
        out: &mut impl Write,
        position: G::Position,
        labels: &[Label<G::Action>],
    ) -> io::Result<()> {
        let drawing = self.game().notation().draw(position);
        writeln!(out, "\n{}\n", drawing.trim_end())?;
        let legal = self.game().moves(position).map(|step| step.action);
        let legal = Vec::from_iter(legal.map(|action| (self.move_name(action), action)));
        picture::draw_list(out, &legal, labels)
    }

    fn list(&self, _: bool) -> impl Iterator<Item = impl Iterator<Item = G::Position> + Send> {
        let mut all = G::list(&self.table, self.start);
        std::iter::from_fn(move || {
            let run = Vec::from_iter(all.by_ref().take(POSITIONS_A_RUN));
            (!run.is_empty()).then(|| run.into_iter())
        })
    }

    fn prove(&self, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        G::prove(&self.table, watcher)
    }

    fn standing(&self, position: G::Position) -> i64 {
        match self.game().moves(position).next() {
            Some(_) => 0,
            None => self.game().final_score(position),
        }
    }
}
