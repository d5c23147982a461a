//! The rules of tic-tac-toe.

use super::layout::{Layout, incremented};
use super::lines::Lines;
use super::tiny::symmetry::Symmetries;
use super::tiny::{self, Sides};
use super::{Board, Convention, MAX_CELLS, Mark, Rule};
use crate::bit_patterns::BitPatterns;
use crate::grid::Sealed;
use crate::table::source::Source;
use crate::{
    Cell, Error, Game, GameError, GridGame, Index, PositionError, Side, Step, TableFile, Worth,
};

/// A board size, a line length and a rule. The default is 3×3 under [`Rule::Difference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TicTacToe {
    rows: u8,
    columns: u8,
    rule: Rule,
    pub(super) lines: Lines,
    symmetries: Symmetries,
    layout: Layout,
}

impl TicTacToe {
    /// The game in which a line is `line` consecutive cells of a row, a column or a diagonal.
    ///
    /// # Errors
    ///
    /// The size or the line length is past the limits.
    pub fn new(rows: usize, columns: usize, line: usize, rule: Rule) -> Result<Self, GameError> {
        let longest = rows.max(columns);
        match rows.saturating_mul(columns) {
            0 => Err(GameError::NoCells { rows, columns }),
            cells if cells > MAX_CELLS => Err(GameError::BoardTooLarge { rows, columns }),
            _ if !(1..=longest).contains(&line) => Err(GameError::LineLength { line, longest }),
            _ => Ok(Self::within_limits(
                rows as u8,
                columns as u8,
                line as u32,
                rule,
            )),
        }
    }

    fn within_limits(rows: u8, columns: u8, line: u32, rule: Rule) -> Self {
        TicTacToe {
            rows,
            columns,
            rule,
            lines: Lines::new(rows.into(), columns.into(), line),
            symmetries: Symmetries::new(rows.into(), columns.into()),
            layout: Layout::for_board((rows * columns).into()),
        }
    }

    pub(crate) fn of_file(file: &TableFile<'_>) -> Result<Self, Error> {
        file.expect_game::<Self>()?;
        let [rows, columns, line, rule, scheme, low_cells] = file.leading_parameters()?;
        let (Some(&rule), 0) = (Rule::ALL.get(rule), scheme) else {
            return Err(Error::Unsupported);
        };
        let game = Self::new(rows, columns, line, rule).ok();
        game.and_then(|game| game.with_low_cells(low_cells.try_into().ok()?))
            .ok_or_else(|| file.regions.damaged_parameters())
    }

    /// The number of cells in a line.
    pub fn line(&self) -> usize {
        self.lines.length as usize
    }

    /// How the game ends and is scored.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of lines that `mark` has on a board of this size.
    pub fn lines(&self, board: Board, mark: Mark) -> usize {
        self.lines.count(board.with_to_move(mark).mine) as usize
    }

    #[cfg(feature = "std")]
    pub(crate) fn cells_in_lines(&self, board: Board) -> u32 {
        let lines = self.lines.within(board.mine);
        (lines.chain(self.lines.within(board.theirs))).fold(0, |cells, line| cells | line)
    }

    /// Whether a real game on a board of this size can lead here, whichever side started. These
    /// are the boards that a `tiny` table answers.
    #[inline(always)]
    pub fn can_reach(&self, board: Board) -> bool {
        (board.rows, board.columns) == (self.rows, self.columns)
            && board.is_balanced()
            && self.can_hold(board.mine, false)
            && self.can_hold(board.theirs, true)
    }

    /// Whether a side can come to have these cells. Marks can be laid in any order until the game
    /// ends, so only the very last can make a line, and it must lie in every line.
    #[inline(always)]
    pub(crate) fn can_hold(&self, cells: u32, has_moved_last: bool) -> bool {
        let in_every_line = || self.lines.within(cells).fold(!0, |all, line| all & line);
        !self.rule.ends_at_first_line()
            || !self.lines.any(cells)
            || (has_moved_last && in_every_line() != 0)
    }

    /// The same image of a board, whichever image is given.
    #[inline]
    #[cfg(feature = "std")]
    pub(crate) fn least_image(&self, board: Board) -> Board {
        let [x, o] = board.marks();
        let image = self.symmetries.least(tiny::sides(x, o), 0);
        self.marked(tiny::halves(image)).with_to_move(board.to_move)
    }

    /// The board with these cells of X and of O, and X to move.
    #[inline]
    pub(crate) fn marked(&self, [mine, theirs]: [u32; 2]) -> Board {
        Board {
            mine,
            theirs,
            ..self.start()
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn all_cells(&self) -> u32 {
        (1 << self.layout.cells) - 1
    }

    /// The cells of each line.
    #[doc(hidden)]
    pub fn line_cells(&self) -> impl Iterator<Item = u32> {
        self.lines.within(self.all_cells())
    }

    /// The other cells that would give a set of cells a line.
    #[doc(hidden)]
    pub fn completing_cells(&self, cells: u32) -> u32 {
        self.lines.completing(cells, self.all_cells() & !cells)
    }

    #[doc(hidden)]
    #[inline]
    pub fn symmetries(&self) -> Symmetries {
        self.symmetries
    }

    /// The board with these balanced marks of X, who started, and O.
    #[doc(hidden)]
    #[inline]
    pub fn board_of(&self, marks: Sides) -> Board {
        let to_move = [Mark::X, Mark::O][marks.count_ones() as usize % 2];
        self.marked(tiny::halves(marks)).with_to_move(to_move)
    }

    /// The lines within a set of cells that count towards the result.
    #[doc(hidden)]
    #[inline]
    pub fn counted_lines(&self, cells: u32) -> u32 {
        match self.rule.ends_at_first_line() {
            true => self.lines.any(cells).into(),
            false => self.lines.count(cells),
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    #[doc(hidden)]
    pub fn with_low_cells(self, low_cells: u32) -> Option<Self> {
        let layout = self.layout.with_low_cells(low_cells)?;
        Some(TicTacToe { layout, ..self })
    }

    /// A bit for each cell that can be marked.
    #[inline]
    fn open_cells(&self, board: Board) -> u32 {
        let ended = self.rule.ends_at_first_line()
            && (self.lines.any(board.theirs) || self.lines.any(board.mine));
        if ended { 0 } else { board.empty() }
    }
}

impl Default for TicTacToe {
    fn default() -> Self {
        Self::within_limits(3, 3, 3, Rule::Difference)
    }
}

impl Game for TicTacToe {
    type Position = Board;
    type Action = Cell;
    type Value = Worth;

    const NAME: &'static str = "tictactoe";
    const HAS_TINY: bool = true;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        let (rows, columns) = (self.rows.into(), self.columns.into());
        let (line, rule) = (self.lines.length, self.rule as u32);
        [rows, columns, line, rule, 0, self.layout.low_cells]
            .into_iter()
            .map(i64::from)
    }

    #[inline]
    fn to_move(&self, board: Board) -> Side {
        board.to_move.side()
    }

    #[inline]
    fn moves(&self, board: Board) -> impl Iterator<Item = Step<Cell, Board>> {
        let mut open = self.open_cells(board);
        core::iter::from_fn(move || {
            let bit = (open != 0).then(|| open.trailing_zeros() as u8)?;
            open &= open - 1;
            Some(Step {
                action: Cell {
                    row: (bit / board.columns).into(),
                    column: (bit % board.columns).into(),
                },
                score: 0,
                next: board.mark(bit.into()),
            })
        })
    }

    #[inline(always)]
    fn final_score(&self, board: Board) -> i64 {
        let lines = |cells| i64::from(self.counted_lines(cells));
        let worth = self.rule.line_worth(board.empty().count_ones());
        board
            .to_move
            .side()
            .orient((lines(board.mine) - lines(board.theirs)) * worth)
    }

    #[inline]
    fn value(&self, board: Board, score: i64) -> Worth {
        if !self.rule.ends_at_first_line() {
            return Worth::Sum(score);
        }
        let empty = board.empty().count_ones();
        if score == 0 {
            return Worth::Draw { plies: Some(empty) };
        }
        let empty_at_end = score.unsigned_abs() - 1;
        Worth::Win {
            winner: if score > 0 { Side::Max } else { Side::Min },
            plies: u64::from(empty).saturating_sub(empty_at_end) as u32,
        }
    }

    fn levels(&self) -> u64 {
        u64::from(self.layout.high_cells()) + 1
    }

    #[inline]
    fn block_len(&self, block: u64) -> u64 {
        self.layout.block_len(block)
    }

    #[inline(always)]
    fn index(&self, board: Board) -> Index {
        self.layout.index((board.mine, board.theirs))
    }

    /// Of the two boards with this index, the one with O to move.
    fn position(&self, index: Index) -> Board {
        let (mine, theirs) = self.layout.marks(index).unwrap_or_default();
        Board {
            mine,
            theirs,
            to_move: Mark::O,
            ..self.start()
        }
    }

    #[inline(always)]
    fn following(&self, board: Board, _: Index) -> Board {
        let (mine, theirs) = incremented(incremented((board.mine, board.theirs)));
        Board {
            mine,
            theirs,
            ..board
        }
    }

    fn blocks(&self) -> u64 {
        self.layout.blocks()
    }

    fn level_of(&self, block: u64) -> u64 {
        self.layout.level_of(block)
    }

    fn positions(&self) -> u64 {
        2 * 3_u64.pow(self.layout.cells)
    }

    #[inline(always)]
    fn admit(&self, board: Board) -> Result<Board, PositionError> {
        if (board.rows, board.columns) != (self.rows, self.columns) {
            return Err(PositionError::WrongShape {
                expected: (self.rows(), self.columns()),
                found: (board.rows(), board.columns()),
            });
        }
        let first_line_ends = self.rule.ends_at_first_line();
        if first_line_ends && self.lines.any(board.mine) && self.lines.any(board.theirs) {
            return Err(PositionError::TwoWinners);
        }
        Ok(board)
    }

    #[inline]
    fn tiny_score(&self, source: Source<'_>, board: Board) -> Result<i64, Error> {
        tiny::score(self, source, board)
    }
}

/// The low half of a pattern has the mover's cells, and the high half has the other side's.
impl BitPatterns for TicTacToe {
    #[inline(always)]
    fn pattern(&self, board: Board) -> u64 {
        u64::from(board.theirs) << 32 | u64::from(board.mine)
    }

    #[inline(always)]
    fn with_pattern(&self, pattern: u64) -> Option<Board> {
        let [mine, theirs] = [pattern as u32, (pattern >> 32) as u32];
        let is_board = mine & theirs == 0 && mine | theirs <= self.all_cells();
        is_board.then_some(self.marked([mine, theirs]))
    }

    #[inline(always)]
    fn open_places(&self, board: Board) -> u64 {
        self.open_cells(board).into()
    }

    #[inline(always)]
    fn pass_turn(pattern: u64) -> u64 {
        pattern.rotate_left(32)
    }
}

impl Sealed for TicTacToe {}

impl GridGame for TicTacToe {
    #[inline]
    fn rows(&self) -> usize {
        self.rows.into()
    }

    #[inline]
    fn columns(&self) -> usize {
        self.columns.into()
    }

    #[inline]
    fn start(&self) -> Board {
        Board {
            mine: 0,
            theirs: 0,
            rows: self.rows,
            columns: self.columns,
            to_move: Mark::X,
        }
    }

    fn parse(&self, text: &str) -> Result<Board, PositionError> {
        self.parse_with(text, Convention::default())
    }

    fn play(&self, board: Board, cell: Cell) -> Result<Board, PositionError> {
        if self.open_cells(self.admit(board)?) == 0 {
            return Err(PositionError::GameOver);
        }
        board.play(cell)
    }

    fn side_name(&self, side: Side) -> &'static str {
        match side {
            Side::Max => Mark::O.name(),
            Side::Min => Mark::X.name(),
        }
    }
}
