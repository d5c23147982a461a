//! The tic-tac-toe contest's format: a count, then for each case a flag and a 3×3 board.

use std::io::{BufRead, Read};
use std::ops::Range;

use retrotab::tictactoe::{Board, Mark};

use super::error::quoted;
use super::lines::Lines;
use super::number::{is_separator, starts_like_number, whole};
use super::{InputError, decoded};

/// The rows of a board, and the cells of a row.
pub(super) const SIDE: usize = 3;
const CELLS: usize = SIDE * SIDE;

/// Reads the cases of the tic-tac-toe contest one at a time, so that their number costs no memory.
/// An error is the last item.
///
/// ```
/// let mut boards = retrotab_build::input::boards("1\n0\n.OO\nX.O\nOXO\n".as_bytes());
/// assert_eq!(boards.next(), Some(Ok(".OO/X.O/OXO:x".parse()?)));
/// assert_eq!(boards.next(), None);
/// # Ok::<(), retrotab::PositionError>(())
/// ```
pub fn boards(text: impl Read) -> impl Iterator<Item = Result<Board, InputError>> {
    Reader {
        lines: Lines::new(decoded(text)),
        word: 0..0,
        count: None,
        case: 0,
        has_ended: false,
    }
}

struct Reader<R> {
    lines: Lines<R>,
    /// The last word read, as a range of the current line.
    word: Range<usize>,
    count: Option<u64>,
    /// The number of the last case begun, from 1.
    case: u64,
    has_ended: bool,
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Board, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let case = self.read_case().transpose();
        self.has_ended = !matches!(case, Some(Ok(_)));
        case
    }
}

impl<R: BufRead> Reader<R> {
    fn read_case(&mut self) -> Result<Option<Board>, InputError> {
        let count = match self.count {
            Some(count) => count,
            None => self.read_count()?,
        };
        if self.case == count {
            return self.read_end(count).map(|()| None);
        }
        self.case += 1;
        let to_move = self.read_flag(count)?;
        let board = Board::from_cells(SIDE, SIDE, self.read_cells()?, to_move);
        board.map(Some).map_err(InputError::whole)
    }

    fn read_count(&mut self) -> Result<u64, InputError> {
        const WANTED: &str = "the number of cases";
        while self.next_word()? {
            if starts_like_number(self.word()) {
                let count = whole(self.word())
                    .ok()
                    .and_then(|count| count.try_into().ok());
                self.count = count;
                return count.ok_or_else(|| self.unexpected(WANTED));
            }
            // The line is a label.
            self.word.end = self.lines.line.len();
        }
        Err(self.lines.ended(WANTED))
    }

    fn read_end(&mut self, count: u64) -> Result<(), InputError> {
        match self.next_word()? {
            true => Err(self.unexpected(format_args!(
                "the end of the input, as the number of cases is {count}"
            ))),
            false => Ok(()),
        }
    }

    fn read_flag(&mut self, count: u64) -> Result<Mark, InputError> {
        let case = self.case;
        if !self.next_word()? {
            return Err(self.lines.ended(format_args!("case {case} of {count}")));
        }
        match whole(self.word()) {
            Ok(0) => Ok(Mark::X),
            Ok(1) => Ok(Mark::O),
            _ => Err(self.unexpected(format_args!(
                "the flag of case {case}, 1 for O to move or 0 for X"
            ))),
        }
    }

    /// A word is one cell or whole rows, and a row stays on one line.
    fn read_cells(&mut self) -> Result<[Option<Mark>; CELLS], InputError> {
        let (mut cells, mut filled) = ([None; CELLS], 0);
        while filled < CELLS {
            let (case, row) = (self.case, filled / SIDE + 1);
            let place = format_args!("row {row} of case {case}");
            if !self.next_word()? {
                return Err(self.lines.ended(place));
            }
            let before = filled;
            for symbol in self.word().chars() {
                let Ok(mark) = Mark::from_symbol(symbol) else {
                    return Err(self.unexpected(format_args!("O, X or . in {place}")));
                };
                if let Some(cell) = cells.get_mut(filled) {
                    *cell = mark;
                }
                filled += 1;
            }
            let is_rows = before % SIDE == 0 && filled % SIDE == 0 && filled <= CELLS;
            let is_cell =
                filled == before + 1 && (filled % SIDE == 0 || self.find_word().is_some());
            if !is_rows && !is_cell {
                let wanted = format_args!("{SIDE} cells in {place}");
                let found = filled - (row - 1) * SIDE;
                let found = format_args!("{found} in {}", quoted(&self.lines.line));
                return Err(InputError::expected(self.lines.number, wanted, found));
            }
        }
        Ok(cells)
    }

    /// Moves to the next word, on this line or a later one.
    fn next_word(&mut self) -> Result<bool, InputError> {
        loop {
            if let Some(word) = self.find_word() {
                self.word = word;
                return Ok(true);
            }
            self.word = 0..0;
            if !self.lines.advance()? {
                return Ok(false);
            }
        }
    }

    /// The next word on this line. A `/` may part rows, as it does in the notation.
    fn find_word(&self) -> Option<Range<usize>> {
        let is_gap = |symbol| is_separator(symbol) || symbol == '/';
        let line = &self.lines.line;
        let start = self.word.end + line[self.word.end..].find(|symbol| !is_gap(symbol))?;
        Some(
            start
                ..line[start..]
                    .find(is_gap)
                    .map_or(line.len(), |len| start + len),
        )
    }

    fn word(&self) -> &str {
        &self.lines.line[self.word.clone()]
    }

    fn unexpected(&self, wanted: impl std::fmt::Display) -> InputError {
        InputError::expected(self.lines.number, wanted, quoted(self.word()))
    }
}
