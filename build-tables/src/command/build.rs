//! `retrotab build`

use std::io::{self, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::HumanCount;
use retrotab::Encoding;
use retrotab::GridGame;
use retrotab::any::{AnyGame, printable, quoted};
use retrotab::tictactoe::{Rule, TicTacToe};

use super::shared::bar::Bar;
use super::shared::exit::tell;
use super::shared::flags::{FOR_DICE, memory_size, named};
use super::shared::interrupt;
#[cfg(feature = "modules")]
use super::shared::module_file;
use super::shared::staircase_source::StaircaseSource;
use crate::graph::{Alone, Exchange};
use crate::{BuildError, Buildable, Builder, ByteCount};

/// Solve a game and write its table
///
/// The output is replaced only once the table is whole. If a build is stopped, run the same
/// command again and it resumes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab build tictactoe -o ttt.rtab
  retrotab build staircase input.txt -o grid.rtab
  retrotab build rules game.wasm -o game.rtab")]
pub struct Args {
    #[command(subcommand)]
    game: GameArgs,
}

#[derive(clap::Subcommand)]
enum GameArgs {
    /// Tic-tac-toe on a board of up to 25 cells
    #[command(after_help = "\
Examples:
  retrotab build tictactoe -o ttt.rtab
  retrotab build tictactoe --size 3x4 --line 3 --rule classic -o 3x4.rtab
  retrotab build tictactoe --size 4x4 --rule classic --encoding tiny -o 4x4.rtab")]
    Tictactoe {
        /// Rows and columns
        #[arg(long, value_name = "RxC", default_value = "3x3", value_parser = size)]
        size: (usize, usize),
        /// The cells in a line [default: the shorter side]
        #[arg(long, value_name = "K")]
        line: Option<usize>,
        /// difference: fill the board and count lines. classic: the first line wins. misere: it loses
        #[arg(long, default_value_t, ignore_case = true, value_parser = named(Rule::ALL, Rule::name))]
        rule: Rule,
        #[command(flatten)]
        options: BuiltInOptions,
    },
    /// The staircase game on two score matrices
    #[command(after_help = "\
Examples:
  retrotab build staircase input.txt -o grid.rtab
  retrotab build staircase --first A.csv --second B.csv --encoding small -o grid.rtab")]
    Staircase {
        #[command(flatten)]
        scores: StaircaseSource,
        #[command(flatten)]
        options: BuiltInOptions,
    },
    /// Any game whose rules are a WebAssembly module, which the table then carries
    #[cfg(feature = "modules")]
    #[command(after_help = "\
Examples:
  retrotab build rules tapatan.wasm -o tapatan.rtab
  retrotab build rules kalah.wasm --set pits=3 --encoding tiny -o kalah.rtab")]
    Rules {
        /// The module
        #[arg(value_name = "GAME.wasm", value_hint = clap::ValueHint::FilePath)]
        module: PathBuf,
        /// Give one of the game's parameters another value than its default
        #[arg(long, value_name = "NAME=N", value_parser = module_file::setting)]
        set: Vec<(String, i64)>,
        #[command(flatten)]
        flags: RulesFlags,
    },
}

#[derive(clap::Args)]
struct BuiltInOptions {
    /// fast: the quickest probes. small: half the size. tiny: the smallest [default: fast, or tiny past 20 cells]
    #[arg(long, ignore_case = true, value_parser = named(Encoding::ALL, Encoding::name))]
    encoding: Option<Encoding>,
    #[command(flatten)]
    common: Options,
}

// The flags that every build has.
#[derive(clap::Args)]
pub struct Options {
    /// The table to write
    #[arg(short, long, value_name = "FILE", required_unless_present = "dry_run", value_parser = output())]
    output: Option<PathBuf>,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads)]
    threads: Option<NonZero<usize>>,
    /// Print the positions, memory and disk needed, and build nothing
    #[arg(long)]
    dry_run: bool,
    /// Build even if the memory or the disk seems too small, or the output is not a table
    #[arg(long)]
    force: bool,
}

impl Options {
    /// A builder with these flags, to which a game may add its own.
    pub fn builder<'a>(&self, encoding: Option<Encoding>) -> Builder<'a> {
        let threads = self.threads.map_or(0, NonZero::get);
        let builder = Builder::new().threads(threads).force(self.force);
        encoding.into_iter().fold(builder, Builder::encoding)
    }
}

// The flags of a build from rules.
#[derive(clap::Args)]
struct RulesFlags {
    /// fast: answers any position. tiny: far smaller, and answers what play has reached [default: fast]
    #[arg(long, ignore_case = true, value_parser = named(&[Encoding::Fast, Encoding::Tiny], Encoding::name))]
    encoding: Option<Encoding>,
    /// Also solve from this position, as for a handicap. It may be given several times
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: Vec<String>,
    /// The greatest error of a value. A larger one makes a smaller table [default: 1e-7 of the values' range]
    #[arg(long, value_name = "ERROR", help_heading = FOR_DICE, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// The most memory to use, as 800M or 2G. The rest goes to disk beside the output [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = memory_size)]
    memory: Option<u64>,
    #[command(flatten)]
    common: Options,
}

// The same in a game's own command, which has its rules compiled in.
#[derive(clap::Args)]
pub struct NativeFlags {
    /// Store this module of the same game in the table, which then needs nothing else to be played
    #[cfg(feature = "modules")]
    #[arg(long, value_name = "GAME.wasm", value_hint = clap::ValueHint::FilePath)]
    rules: Option<PathBuf>,
    #[command(flatten)]
    flags: RulesFlags,
}

impl NativeFlags {
    pub fn build(&self, game: &dyn AnyGame, exchange: &dyn Exchange) -> Result<()> {
        let builder = self.flags.builder(game)?;
        #[cfg(feature = "modules")]
        if let Some(path) = &self.rules {
            let module = module_file::with_parameters(path, &game.identity().parameters)?;
            return build(
                game,
                builder.module(&module),
                &self.flags.common,
                exchange,
                "",
            );
        }
        build(game, builder, &self.flags.common, exchange, "")
    }
}

impl RulesFlags {
    fn builder<'a>(&self, game: &dyn AnyGame) -> Result<Builder<'a>> {
        let parse = |text: &String| match game.parse(text.trim()) {
            Err(retrotab::Error::Text(reason)) if reason.is_empty() => {
                bail!("--from needs a position, and this game's notation has no `parse`")
            }
            parsed => parsed.with_context(|| format!("--from {}", quoted(text))),
        };
        let starts = Result::<Vec<_>>::from_iter(self.from.iter().map(parse))?;
        let builder = self.common.builder(self.encoding).starts(starts);
        let builder = self.memory.into_iter().fold(builder, Builder::memory);
        Ok(self.tolerance.into_iter().fold(builder, Builder::tolerance))
    }
}

impl BuiltInOptions {
    fn build(&self, game: &(impl Buildable + ?Sized), remark: &str) -> Result<()> {
        let builder = self.common.builder(self.encoding);
        build(game, builder, &self.common, &Alone, remark)
    }
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    text.split_once(['x', 'X', '×'])
        .and_then(|(rows, columns)| number(rows).zip(number(columns)))
        .ok_or("expected rows and columns, as in 3x4")
}

fn threads(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse().or(Err("expected a whole number from 1 up"))
}

fn output() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("expected a file; a table cannot go to standard output"),
        false => Ok(path),
    })
}

pub fn run(args: Args) -> Result<()> {
    match args.game {
        GameArgs::Tictactoe {
            size: (rows, columns),
            line,
            rule,
            options,
        } => {
            let line = line.unwrap_or(rows.min(columns));
            let game = TicTacToe::new(rows, columns, line, rule)?;
            options.build(&game, &format!("\nrule {rule}: {}", gist(rule)))
        }
        GameArgs::Staircase { scores, options } => {
            if let Some(output) = &options.common.output
                && let Some(input) = scores.sources().find(|input| input.is_at(output))
            {
                bail!(
                    "writing {} would destroy the input, {input}; choose another output",
                    output.display()
                );
            }
            let game = scores.read()?;
            let size = format!("\ngrid: {}x{}", game.rows(), game.columns());
            options.build(&game, &size)
        }
        #[cfg(feature = "modules")]
        GameArgs::Rules { module, set, flags } => {
            let game: &dyn AnyGame = &module_file::with_settings(&module, &set)?;
            build(game, flags.builder(game)?, &flags.common, &Alone, "")
        }
    }
}

/// The default surprises those who want the usual game.
fn gist(rule: Rule) -> &'static str {
    match rule {
        Rule::Classic => "the first line wins",
        Rule::Misere => "the first line loses",
        _ => "the most lines on a full board win; the usual game is --rule classic",
    }
}

/// `remark` ends the summary.
pub fn build<'a>(
    game: &(impl Buildable + ?Sized),
    builder: Builder<'a>,
    options: &Options,
    exchange: &'a dyn Exchange,
    remark: &str,
) -> Result<()> {
    let (mut builder, assists) = (builder.exchange(exchange), exchange.rank().number > 0);
    match &options.output {
        _ if assists && options.dry_run => Ok(builder.cost(game).map(drop)?),
        Some(output) if assists => builder.assist(game, output).map_err(with_advice),
        Some(output) if !options.dry_run => {
            // A build that is about to be refused needs no warning as well.
            if options.force || builder.check_room(game, output).is_ok() {
                warn_if_tight(&builder, game, output);
            }
            write(builder, game, output, remark)
        }
        output => estimate(
            &builder,
            game,
            output.as_deref().unwrap_or("table.rtab".as_ref()),
        ),
    }
}

fn estimate(builder: &Builder<'_>, game: &(impl Buildable + ?Sized), output: &Path) -> Result<()> {
    let mut bar = Bar::new("counting");
    let cost = game.likely_cost(builder, &mut move |progress| {
        bar.update(progress);
        ControlFlow::Continue(())
    })?;
    let mut out = io::stdout().lock();
    writeln!(out, "positions  {}", HumanCount(cost.positions))?;
    writeln!(out, "memory     {}", ByteCount(cost.memory))?;
    writeln!(out, "disk       about {}", ByteCount(cost.disk))?;
    match builder.check_room(game, output) {
        Err(refusal) => tell(format_args!("warning: {refusal}")),
        Ok(()) => warn_if_tight(builder, game, output),
    }
    Ok(())
}

fn warn_if_tight(builder: &Builder<'_>, game: &(impl Buildable + ?Sized), output: &Path) {
    let (room, needed, available) = match builder.check_likely_room(game, output) {
        Err(BuildError::NotEnoughMemory { needed, available }) => ("memory", needed, available),
        Err(BuildError::NotEnoughDisk { needed, available }) => ("disk", needed, available),
        _ => return,
    };
    let [needed, available] = [needed, available].map(ByteCount);
    tell(format_args!(
        "warning: the build may take {needed} of {room}, and {available} is available"
    ));
}

fn with_advice(error: BuildError) -> anyhow::Error {
    match &error {
        BuildError::Stopped => anyhow!("interrupted; run the same command again to resume"),
        BuildError::Io { error: cause, .. } if cause.kind() == io::ErrorKind::StorageFull => {
            anyhow!("{error}; make room and run the same command again to resume")
        }
        BuildError::NotEnoughMemory { .. }
        | BuildError::NotEnoughDisk { .. }
        | BuildError::Outgrown { .. } => anyhow!("{error}; --force tries all the same"),
        BuildError::NotATable { .. } => anyhow!("{error}, or replace it with --force"),
        _ => error.into(),
    }
}

fn write(
    builder: Builder<'_>,
    game: &(impl Buildable + ?Sized),
    output: &Path,
    remark: &str,
) -> Result<()> {
    interrupt::catch();
    let (started, mut bar) = (Instant::now(), Bar::new("solving"));
    let watch = move |progress| {
        bar.update(progress);
        match interrupt::is_caught() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    let built = builder.on_progress(watch).to_file(game, output);
    let report = built.map_err(with_advice)?;
    let resumed = match report.resumed_bytes {
        0 => String::new(),
        bytes => format!(" (resumed from {}%)", 100 * bytes / report.bytes),
    };
    tell(format_args!(
        "{}: {} positions, {} bytes, {:.3} s{resumed}{remark}",
        printable(&output.to_string_lossy()),
        HumanCount(report.positions),
        HumanCount(report.bytes),
        started.elapsed().as_secs_f64(),
    ));
    Ok(())
}
