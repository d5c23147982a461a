//! The one list of the built-in games, and what hosts know of them beyond their rules: their grids,
//! and their positions as arrays of numbers.

mod board;
mod notation;
mod staircase;
mod traits;

use alloc::vec::Vec;

pub use traits::{BuiltIn, Form, Refusal};

use crate::any::Position;
use crate::staircase::Staircase;
use crate::tictactoe::{Convention, TicTacToe};
use crate::{Cell, Error, Game, GridGame, PositionError, Side, TableFile, Worth};

/// A built-in game. Its methods take and give the [`Position`]s of an [`AnyTable`](crate::AnyTable).
#[derive(Clone, Debug)]
pub enum BuiltInGame<'a> {
    /// A board, under any rule.
    TicTacToe(TicTacToe),
    /// A staircase.
    Staircase(Staircase<'a>),
}

/// Compiles an expression once for each built-in game, as a batch of probes needs.
///
/// ```
/// use retrotab::{AnyTable, with_built_in};
///
/// let table = AnyTable::from_bytes(include_bytes!("../../tables/staircase-sample.rtab"))?;
/// let score = with_built_in!(table.built_in()?.clone(), game => {
///     let typed = table.typed(game)?;
///     typed.score(typed.start())?
/// });
/// assert_eq!(score, 2);
/// # Ok::<(), retrotab::Error>(())
/// ```
#[macro_export]
macro_rules! with_built_in {
    ($built_in:expr, $game:pat => $work:expr) => {
        match $built_in {
            $crate::built_in::BuiltInGame::TicTacToe($game) => $work,
            $crate::built_in::BuiltInGame::Staircase($game) => $work,
        }
    };
}

/// What a built-in game says of itself.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
    /// How its positions are written as numbers.
    pub form: Form,
    /// The cells in a line, on a board.
    pub line: Option<usize>,
    /// The name of the rule, on a board.
    pub rule: Option<&'static str>,
    /// Whether its values have winners and plies.
    pub has_plies: bool,
}

impl Grid {
    fn of<G: BuiltIn>(game: &G) -> Grid {
        let (line, rule) = game.line_and_rule().unzip();
        let sample: Worth = game.value(game.start(), 0).into();
        Grid {
            rows: game.rows(),
            columns: game.columns(),
            form: G::FORM,
            line,
            rule,
            has_plies: !sample.is_sum(),
        }
    }
}

#[allow(
    clippy::missing_errors_doc,
    reason = "each refuses a position of another game"
)]
impl<'a> BuiltInGame<'a> {
    /// The game that a file names, if it is built in.
    pub(crate) fn of_file(file: &TableFile<'a>) -> Result<Option<Self>, Error> {
        Ok(if file.is_of::<TicTacToe>() {
            Some(BuiltInGame::TicTacToe(TicTacToe::of_file(file)?))
        } else if file.is_of::<Staircase<'_>>() {
            Some(BuiltInGame::Staircase(Staircase::of_file(file)?))
        } else {
            None
        })
    }

    /// Its size and its rule.
    pub fn grid(&self) -> Grid {
        with_built_in!(self, game => Grid::of(game))
    }

    /// What a side scores for each cell, in reading order, where cells have scores.
    pub fn matrix(&self, side: Side) -> Option<Vec<i64>> {
        with_built_in!(self, game => game.matrix(side))
    }

    /// What the notation calls a side: `O`, `X`, `first` or `second`.
    pub fn side_name(&self, side: Side) -> &'static str {
        with_built_in!(self, game => game.side_name(side))
    }

    /// The empty grid, with the convention's starter to move if there is a choice.
    pub fn start(&self, convention: Convention) -> Position {
        with_built_in!(self, game => Position::of_indexed(game, game.start_under(convention)))
    }

    /// Reads a position as people write it.
    pub fn parse(&self, text: &str, convention: Convention) -> Result<Position, Refusal> {
        with_built_in!(self, game => erased(game, game.read_text(text, convention)?))
    }

    /// The position with these numbers, as [`BuiltIn::read`] takes them.
    pub fn read<N: Copy + Into<isize>>(
        &self,
        numbers: &[N],
        to_move: Option<N>,
    ) -> Result<Position, Refusal> {
        with_built_in!(self, game => erased(game, game.read(numbers, to_move)?))
    }

    /// The numbers of a position.
    pub fn numbers(&self, position: &Position) -> Result<Vec<i8>, PositionError> {
        fn numbers<G: BuiltIn>(game: &G, position: &Position) -> Result<Vec<i8>, PositionError> {
            Ok(G::numbers(position.in_game(game)?).collect())
        }
        with_built_in!(self, game => numbers(game, position))
    }

    /// The cell that each of a position's successors takes. A move's action is its place here.
    pub fn cells(&self, position: &Position) -> Result<Vec<Cell>, PositionError> {
        with_built_in!(self, game => {
            Ok(game.moves(position.in_game(game)?).map(|step| step.action).collect())
        })
    }

    /// The position after the side to move takes a cell.
    pub fn play(&self, position: &Position, cell: Cell) -> Result<Position, PositionError> {
        with_built_in!(self, game => {
            Ok(Position::of_indexed(game, game.play(*position.state()?, cell)?))
        })
    }

    /// The lines that a side has made.
    pub fn lines_of(&self, side: Side, position: &Position) -> Result<usize, PositionError> {
        with_built_in!(self, game => Ok(game.lines_of(side, position.in_game(game)?)))
    }

    /// The cells that lie in a line which either side has made.
    pub fn in_lines(&self, position: &Position) -> Result<Vec<Cell>, PositionError> {
        with_built_in!(self, game => {
            let position = position.in_game(game)?;
            Ok(game.all_in_order().filter(|&cell| game.is_in_a_line(position, cell)).collect())
        })
    }
}

fn erased<G: Game>(game: &G, position: G::Position) -> Result<Position, Refusal> {
    Ok(Position::of_indexed(game, game.admit(position)?))
}
