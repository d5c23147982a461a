//! Boards as people and their programs write them: lists, drawings and runs of marks.
//!
//! The shape is known, and that is what makes leniency safe. A text is cut at a separator, and the
//! cut counts only if it gives exactly the board's cells or its rows. Where several cuts count,
//! they must agree.

mod drawing;
mod found;
mod nesting;
mod reader;
mod symbol;

pub use drawing::is_fence;
pub use symbol::Marks;

use super::notation::Written;
use super::{Board, Mark, TicTacToe};
use crate::{GridGame, PositionError};
use found::{Found, Trait, first_of};
use reader::Reader;
use symbol::Symbol;

type Result<T = Found> = core::result::Result<T, PositionError>;

/// What a board's text may leave unsaid. The default is the letters X and O, and X starts.
///
/// ```
/// use retrotab::tictactoe::{Convention, Mark, Rule, TicTacToe};
///
/// let game = TicTacToe::new(3, 3, 3, Rule::Classic)?;
/// let convention = Convention::default().marks("0,1,-1".parse()?).starts(Mark::O);
/// let board = game.parse_with("[[1, -1, 0], [0, 0, 0], [0, 0, 0]]", convention)?;
/// assert_eq!(board.to_string(), "XO./.../...:o");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Convention {
    marks: Option<Marks>,
    pub(crate) starts: Mark,
}

impl Default for Convention {
    fn default() -> Self {
        Convention {
            marks: None,
            starts: Mark::X,
        }
    }
}

impl Convention {
    /// Also reads boards that are written in these marks.
    #[must_use]
    pub fn marks(self, marks: Marks) -> Self {
        let marks = Some(marks);
        Convention { marks, ..self }
    }

    /// Gives the move to `starts` where the text names no side and the counts are equal.
    #[must_use]
    pub fn starts(self, starts: Mark) -> Self {
        Convention { starts, ..self }
    }
}

impl TicTacToe {
    /// Reads a board in the notation, or as a list, a drawing or a run of marks.
    ///
    /// # Errors
    ///
    /// If the text is no board of this game, could be two, or leaves the side to move open.
    pub fn parse_with(&self, text: &str, convention: Convention) -> Result<Board> {
        let in_letters = || self.read_in_letters(text);
        let Written { board, has_side } = match convention.marks {
            None => in_letters(),
            marks => Reader::new(self, marks).board(text).or_else(|error| {
                in_letters().map_err(|other| if has_letters(text) { other } else { error })
            }),
        }?;
        let board = crate::Game::admit(self, board)?;
        match has_side {
            true => Ok(board),
            false => self.with_side_by_counts(board, convention.starts),
        }
    }

    /// Gives the move to the side with one mark fewer, or to `starts` if the counts are equal.
    #[inline]
    pub(crate) fn with_side_by_counts(&self, board: Board, starts: Mark) -> Result<Board> {
        if !self.rule().ends_at_first_line() {
            return Err(PositionError::SideMissing);
        }
        let [x, o] = board.marks().map(u32::count_ones);
        match x.abs_diff(o) {
            0 => Ok(board.with_to_move(starts)),
            1 => Ok(board.with_to_move(if x < o { Mark::X } else { Mark::O })),
            _ => Err(PositionError::SideUnclear { x, o }),
        }
    }

    /// If further lines could make `text` a board, the rows that it is known to have so far.
    #[doc(hidden)]
    pub fn rows_begun(&self, text: &str, convention: Convention) -> Option<usize> {
        let drawing = |marks| Reader::new(self, marks).drawing(text);
        match first_of(drawing(convention.marks), || drawing(None)) {
            Err(PositionError::RowCount { expected, found }) if found < expected => Some(found),
            _ => nesting::is_unclosed(text).then_some(0),
        }
    }

    /// The notation comes first. It is the quickest to read, and knows its own faults best.
    fn read_in_letters(&self, text: &str) -> Result<Written> {
        let fault = match Written::parse(text).and_then(|it| it.shaped(self.rows(), self.columns()))
        {
            Ok(written) => return Ok(written),
            Err(fault) => fault,
        };
        let informal = Reader::new(self, None).board(text);
        informal.map_err(|error| match (fault, error) {
            (PositionError::BadCell { .. }, PositionError::RowCount { .. }) => error,
            (PositionError::BadCell { .. }, _) if is_numbers(text) => PositionError::NumbersOnly,
            (PositionError::BadCell { .. }, _) => error,
            _ => fault,
        })
    }
}

impl Reader {
    /// The side follows a colon, or white space that cannot be a cell or stand between two.
    fn board(&self, text: &str) -> Result<Written> {
        let written = |found: Found, side: Option<Mark>| {
            let cells = (0..self.rows * self.columns).map(|at| found.cell(at));
            let board = Board::from_cells(self.rows, self.columns, cells, side.unwrap_or(Mark::X))?;
            let has_side = side.is_some();
            Ok(Written { board, has_side })
        };
        // Markdown's rulers have colons too.
        if let Some((grid, side)) = text.rsplit_once(':')
            && !side.contains(['|', '-'])
        {
            return written(self.grid(grid)?, Some(side.trim().parse()?));
        }
        let fault = match self.grid(text) {
            Ok(found) => return written(found, None),
            Err(fault) => fault,
        };
        let side_apart = split_side_apart(text).and_then(|(grid, side)| {
            let found = self.grid(grid).ok()?;
            (!found.has(Trait::Gap)).then_some((found, side))
        });
        side_apart.map_or(Err(fault), |(found, side)| written(found, Some(side)))
    }

    fn grid(&self, text: &str) -> Result {
        if nesting::is_unclosed(text) {
            return Err(PositionError::Unclosed);
        }
        let mut lines = drawing::lines(text);
        let found = match (lines.next(), lines.next()) {
            (None, _) => Err(PositionError::Empty),
            (Some(line), None) => self.flat(without_array_call(line)),
            _ => self.drawing(text),
        }?;
        // So few numbers could as well be three marks.
        let may_be_marks = self.marks.is_none() && self.rows * self.columns <= 3;
        match may_be_marks && is_numbers(text) {
            true => Err(PositionError::NumbersOnly),
            false => Ok(found),
        }
    }
}

fn split_side_apart(text: &str) -> Option<(&str, Mark)> {
    let (grid, side) = text.trim_end().rsplit_once(char::is_whitespace)?;
    let last_word = grid.split_whitespace().next_back()?;
    let may_be_cell = Symbol::of(last_word).is_some() || last_word.ends_with(symbol::is_separator);
    (!may_be_cell).then_some((grid, side.parse().ok()?))
}

/// The list within NumPy's `array([...], dtype=int8)` or PyTorch's `tensor([...])`.
fn without_array_call(text: &str) -> &str {
    let list = || {
        let (name, rest) = text.trim().split_once('(')?;
        let is_call = ["array", "np.array", "tensor"].contains(&name);
        nesting::split(rest.strip_suffix(')')?, |symbol| symbol == ',').find(|_| is_call)
    };
    list().unwrap_or(text)
}

/// Whether the cells have an X or an O among them.
fn has_letters(text: &str) -> bool {
    let cells = text.rsplit_once(':').map_or(text, |(cells, _)| cells);
    let is_letters = |word: &str| word.chars().all(|symbol| "XOBxob".contains(symbol));
    let mut words = cells.split(|symbol: char| !symbol.is_alphabetic());
    words.any(|word| !word.is_empty() && is_letters(word))
}

fn is_numbers(text: &str) -> bool {
    text.contains(|symbol: char| symbol.is_ascii_digit()) && !has_letters(text)
}
