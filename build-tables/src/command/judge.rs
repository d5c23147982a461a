//! `retrotab judge`

use std::cell::RefCell;
use std::io::{self, BufReader, BufWriter, IsTerminal, Read, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use retrotab::tictactoe::{Board, Table, TicTacToe};
use retrotab::{Game, GridGame};

use super::shared::bar::Bar;
use super::shared::exit::tell;
use super::shared::source::TextInput;
use crate::search::{self, Search};
use crate::{Builder, input};

/// Answer a contest input, with no table file
///
/// tictactoe: the number of cases, then for each a flag (1 for O to move, 0 for X) and three rows
/// of O, X and dots. staircase: n and m, matrix A, then matrix B. The answers are one a line.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab judge staircase input.txt
  echo 1 0 .OO X.O OXO | retrotab judge tictactoe --method alphabeta --stats")]
pub struct Args {
    /// The contest
    #[arg(ignore_case = true)]
    game: Contest,
    /// The contest's input; - is standard input
    #[arg(default_value = "-")]
    input: TextInput,
    /// How to find the answers
    #[arg(long, default_value = "table", ignore_case = true)]
    method: Method,
    /// Print the nodes visited to standard error
    #[arg(long)]
    stats: bool,
    /// Accept only the contest's exact layout, within the contest's limits
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Contest {
    Tictactoe,
    Staircase,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Retrograde analysis, by far the fastest
    Table,
    /// Plain minimax over every line of play
    Minimax,
    /// Minimax that remembers each position
    Memo,
    /// Alpha-beta with move ordering and a transposition table
    Alphabeta,
}

impl Method {
    fn search(self) -> Option<search::Method> {
        match self {
            Method::Table => None,
            Method::Minimax => Some(search::Method::Minimax),
            Method::Memo => Some(search::Method::Memo),
            Method::Alphabeta => Some(search::Method::AlphaBeta),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut answers = BufWriter::new(io::stdout().lock());
    let judged = match args.game {
        Contest::Staircase => staircase(&args, &mut answers),
        Contest::Tictactoe => tictactoe(&args, &mut answers),
    };
    // The answers that precede a failure go out too.
    let flushed = answers.flush();
    let nodes = judged?;
    flushed?;
    if args.stats {
        tell(format_args!("nodes visited: {nodes}"));
    }
    Ok(())
}

/// Returns the nodes visited.
fn staircase(args: &Args, answers: &mut impl Write) -> Result<u64> {
    let game = match args.strict {
        true => args.input.read(input::strict::staircase)?,
        false => args.input.read(input::staircase)?,
    };
    let (value, nodes) = match args.method.search() {
        Some(method) => {
            let mut search = Search::new(&game, method);
            (search.value(game.start())?, search.nodes())
        }
        None => {
            let mut bar = Bar::new("solving");
            let mut builder = Builder::new().on_progress(|progress| {
                bar.update(progress);
                ControlFlow::Continue(())
            });
            (builder.value(&game, game.start())?, game.positions())
        }
    };
    writeln!(answers, "{value}")?;
    Ok(nodes)
}

/// Returns the nodes visited.
fn tictactoe(args: &Args, answers: &mut impl Write) -> Result<u64> {
    let Some(method) = args.method.search() else {
        let (table, mut nodes) = (Table::difference(), 0);
        in_batches(args, 0, |boards| {
            for &board in boards {
                writeln!(answers, "{}", table.score(board)?)?;
            }
            nodes += boards.len() as u64;
            Ok(answers.flush()?)
        })?;
        return Ok(nodes);
    };
    let game = TicTacToe::default();
    let mut search = Search::new(&game, method);
    let is_watched = io::stdout().is_terminal();
    // A search refuses or accepts a whole batch, so read enough at once to hold any contest's file.
    in_batches(args, 1 << 20, |boards| {
        search.check(boards.iter().copied())?;
        for &board in boards {
            writeln!(answers, "{}", search.score(board)?)?;
            // A search is slow enough for someone to be watching.
            if is_watched {
                answers.flush()?;
            }
        }
        Ok(answers.flush()?)
    })?;
    Ok(search.nodes())
}

/// Hands over the cases that have arrived before each read of the input, since that may wait.
/// A read asks for at least `read_ahead` bytes.
fn in_batches(
    args: &Args,
    read_ahead: usize,
    mut answer: impl FnMut(&[Board]) -> Result<()>,
) -> Result<()> {
    if args.strict {
        return answer(&args.input.read(input::strict::boards)?);
    }
    let (arrived, mut answered) = (RefCell::new(Vec::new()), Ok(()));
    let source = GatedReader {
        source: args.input.open()?,
        may_read: || {
            answered = answer(arrived.borrow_mut().drain(..).as_slice());
            answered.is_ok()
        },
    };
    let read = input::boards(BufReader::with_capacity(read_ahead, source))
        .try_for_each(|case| case.map(|board| arrived.borrow_mut().push(board)));
    answered?;
    answer(&arrived.borrow())?;
    read.map_err(|error| args.input.blame(error))
}

/// A reader that calls `may_read` before each read, and fails if that returns false.
struct GatedReader<F> {
    source: Box<dyn Read>,
    may_read: F,
}

impl<F: FnMut() -> bool> Read for GatedReader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match (self.may_read)() {
            true => self.source.read(buffer),
            false => Err(io::ErrorKind::Other.into()),
        }
    }
}
