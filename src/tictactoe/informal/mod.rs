//! Boards as people and their programs write them: lists, drawings and runs of marks.
//!
//! Many forms can be accepted safely because the board's shape is known. A text is split at each
//! kind of separator, and a split is kept only if it gives exactly the board's cells or its rows.
//! If several splits are kept, they must give the same board.

mod drawing;
mod found;
mod labels;
mod nesting;
mod reader;
mod symbol;

pub use drawing::is_fence;
pub use symbol::Marks;

use super::notation::Written;
use super::{Board, Mark, TicTacToe};
use crate::PositionError;
use found::{Found, Trait, first_of};
use reader::Reader;
use symbol::{Symbol, is_separator};

type Result<T = Found> = core::result::Result<T, PositionError>;

/// Reads a board in `marks`, if they are given and fit the text, and otherwise in X and O.
pub(super) fn read(game: &TicTacToe, text: &str, marks: Option<Marks>) -> Result<Written> {
    let in_letters = || read_in_letters(game, text);
    match marks {
        None => in_letters(),
        marks => Reader::new(game, marks).board(text).or_else(|error| {
            in_letters().map_err(|other| if has_letters(text) { other } else { error })
        }),
    }
}

/// The notation is tried first, because it is the quickest to read and has the clearest errors.
fn read_in_letters(game: &TicTacToe, text: &str) -> Result<Written> {
    let fault = match Written::of_game(game, text) {
        Ok(written) => return Ok(written),
        Err(fault) => fault,
    };
    let informal = Reader::new(game, None).board(text);
    informal.map_err(|error| match (fault, error) {
        _ if names_a_cell(text) => PositionError::MovesForABoard,
        (PositionError::BadCell { .. }, PositionError::RowCount { .. }) => error,
        (PositionError::BadCell { .. }, _) if is_numbers(text) => PositionError::NumbersOnly,
        (PositionError::BadCell { .. }, _) => error,
        _ => fault,
    })
}

/// If further lines could be part of `text`, the rows of a drawing that it is known to have. That
/// is 0 for a text that is as likely to be a whole board.
pub(super) fn rows_begun(game: &TicTacToe, text: &str, marks: Option<Marks>) -> Option<usize> {
    let [given, letters] = [marks, None].map(|marks| Reader::new(game, marks));
    let drawing = match marks {
        None => letters.drawing(text),
        Some(_) => first_of(given.drawing(text), || letters.drawing(text)),
    };
    match drawing {
        Err(PositionError::RowCount { expected, found }) if found < expected => {
            // `_X_|_O_|___` is far more likely a row than a board. `X   O   X` may be either.
            let is_drawn = text.contains(|it| is_separator(it) && it != '/')
                && !text.contains(nesting::opens_quote);
            let is_board = !is_drawn && !text.contains('\n') && read(game, text, marks).is_ok();
            Some(if is_board { 0 } else { found })
        }
        Ok(_) => (given.may_go_on(text) || letters.may_go_on(text)).then_some(0),
        Err(_) => nesting::is_unclosed(text).then_some(0),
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
        // Markdown's rulers and the labels of rows have colons too.
        if let Some((grid, side)) = text.rsplit_once(':')
            && !side.contains(['|', '-'])
            && (side.trim().len() == 1 || !text.contains('\n'))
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

    /// Reads a board on one line. The line may be a drawing's first row that has an unknown sign,
    /// and then that sign is the fault to report.
    fn line(&self, line: &str) -> Result {
        use PositionError::{BadCell, RowLength, StoneOrEmpty};
        self.flat(without_array_call(line))
            .map_err(|error| match (error, self.row(line, 0)) {
                (RowLength { .. }, Err(sign @ (BadCell { .. } | StoneOrEmpty { .. }))) => sign,
                _ => error,
            })
    }

    fn grid(&self, text: &str) -> Result {
        if nesting::is_unclosed(text) {
            return Err(PositionError::Unclosed);
        }
        let mut lines = drawing::lines(text);
        let found = match (lines.next(), lines.next()) {
            (None, _) => Err(PositionError::Empty),
            (Some(line), None) => self.line(line),
            _ => self.drawing(text),
        }?;
        // On so small a board, numbers could be marks as well as the cells' own numbers.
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
    let may_be_cell = Symbol::of(last_word).is_some() || last_word.ends_with(is_separator);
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

/// Whether a text starts as `b2` and `r1c1` do.
fn names_a_cell(text: &str) -> bool {
    matches!(text.trim_start().as_bytes(), [letter, b'1'..=b'9', ..]
        if letter.is_ascii_alphabetic() && !b"XOxo".contains(letter))
}
