//! `retrotab judge`

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use retrotab::tictactoe::{Board, Table, TicTacToe};
use retrotab::{Game, GridGame};

use super::bar::Bar;
use super::source::Source;
use super::tell;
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
    input: Source,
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
    let mut answers = Answers::new();
    let judged = match args.game {
        Contest::Staircase => staircase(&args, &mut answers),
        Contest::Tictactoe if args.strict => {
            let boards = args.input.read(input::strict::boards)?;
            tictactoe(boards.into_iter().map(Ok), &args, &mut answers)
        }
        Contest::Tictactoe => tictactoe(input::boards(args.input.open()?), &args, &mut answers),
    };
    // The answers that precede a bad case go out too.
    let flushed = answers.flush();
    let nodes = judged?;
    flushed?;
    if args.stats {
        tell(format_args!("nodes visited: {nodes}"));
    }
    Ok(())
}

/// Returns the nodes visited.
fn staircase(args: &Args, answers: &mut Answers) -> Result<u64> {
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
    answers.write(value)?;
    Ok(nodes)
}

/// Returns the nodes visited.
fn tictactoe(
    cases: impl Iterator<Item = Result<Board, input::InputError>>,
    args: &Args,
    answers: &mut Answers,
) -> Result<u64> {
    let blame = |error| args.input.blame(error);
    let Some(method) = args.method.search() else {
        let (table, mut nodes) = (Table::difference(), 0);
        for board in cases {
            answers.write(table.score(board.map_err(blame)?)?)?;
            nodes += 1;
        }
        return Ok(nodes);
    };
    // A search is refused or accepted for the batch as a whole.
    let mut fault = None;
    let boards = cases.map_while(|case| case.map_err(|error| fault = Some(error)).ok());
    let (boards, game) = (boards.collect::<Vec<_>>(), TicTacToe::default());
    let mut search = Search::new(&game, method);
    search.check(boards.iter().copied())?;
    for board in boards {
        answers.write(search.score(board)?)?;
    }
    fault.map_or(Ok(search.nodes()), |error| Err(blame(error)))
}

/// Numbers on their way to standard output.
struct Answers {
    text: Vec<u8>,
    flush_from: usize,
}

impl Answers {
    fn new() -> Answers {
        Answers {
            text: Vec::new(),
            // Someone who types the cases sees each answer at once.
            flush_from: if io::stdout().is_terminal() {
                0
            } else {
                1 << 14
            },
        }
    }

    #[inline(always)]
    fn write(&mut self, answer: i64) -> io::Result<()> {
        if let -9..=9 = answer {
            // A board's answer. Its sign is a coin toss, which a branch would often get wrong.
            let line = u32::from_le_bytes([b'-', b'0' + answer.unsigned_abs() as u8, b'\n', 0]);
            let unsigned = usize::from(answer >= 0);
            self.text.extend((line >> (8 * unsigned)).to_le_bytes());
            self.text.truncate(self.text.len() - 1 - unsigned);
        } else {
            writeln!(self.text, "{answer}")?;
        }
        match self.text.len() >= self.flush_from {
            true => self.flush(),
            false => Ok(()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().write_all(self.text.drain(..).as_slice())
    }
}
