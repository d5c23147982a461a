//! Reading a board of a known game, whose text may leave its shape and the side to move unsaid.

#[cfg(feature = "informal")]
use super::informal::{self, Marks};
use super::notation::Written;
use super::{Board, Mark, TicTacToe};
use crate::{Game, PositionError};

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
    #[cfg(feature = "informal")]
    marks: Option<Marks>,
    pub(crate) starts: Mark,
}

impl Default for Convention {
    fn default() -> Self {
        Convention {
            #[cfg(feature = "informal")]
            marks: None,
            starts: Mark::X,
        }
    }
}

impl Convention {
    /// Also reads boards that are written in these marks.
    #[cfg(feature = "informal")]
    #[must_use]
    pub fn marks(self, marks: Marks) -> Self {
        let marks = Some(marks);
        Convention { marks, ..self }
    }

    /// Gives the move to `starts` where the text names no side and the counts are equal.
    #[must_use]
    pub fn starts(mut self, starts: Mark) -> Self {
        self.starts = starts;
        self
    }
}

impl TicTacToe {
    /// Reads a board in the notation. With the feature `informal` it may also be a list, a
    /// drawing or a run of marks.
    ///
    /// # Errors
    ///
    /// If the text is no board of this game, could be two, or leaves the side to move open.
    pub fn parse_with(&self, text: &str, convention: Convention) -> Result<Board, PositionError> {
        #[cfg(feature = "informal")]
        let written = informal::read(self, text, convention.marks);
        #[cfg(not(feature = "informal"))]
        let written = Written::of_game(self, text);
        let Written { board, has_side } = written?;
        let board = self.admit(board)?;
        match has_side {
            true => Ok(board),
            false => self.with_side_by_counts(board, convention.starts),
        }
    }

    /// Gives the move to the side with one mark fewer, or to `starts` if the counts are equal.
    #[inline]
    pub(crate) fn with_side_by_counts(
        &self,
        board: Board,
        starts: Mark,
    ) -> Result<Board, PositionError> {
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

    /// If further lines could be part of `text`, the rows of a drawing that it is known to have.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "informal"), allow(unused_variables))]
    pub fn rows_begun(&self, text: &str, convention: Convention) -> Option<usize> {
        #[cfg(feature = "informal")]
        return informal::rows_begun(self, text, convention.marks);
        #[cfg(not(feature = "informal"))]
        None
    }
}
