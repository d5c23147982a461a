//! Positions as plain bytes that a caller can fill in, copy and compare.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use retrotab::staircase::{Profile, Staircase};
use retrotab::tictactoe::{Board, Mark, TicTacToe};
use retrotab::{Cell, Game, GridGame, PositionError, Side};

use crate::arguments::{check_room, output, required, string};
use crate::status::{Failure, Status, guard};
use crate::table::{Handle, with_table};

/// An empty cell, or no winner.
pub const RETROTAB_NONE: i8 = 0;
/// The side that maximises on a board.
pub const RETROTAB_O: i8 = 1;
/// The side that minimises on a board.
pub const RETROTAB_X: i8 = -1;
/// The side that maximises on a staircase.
pub const RETROTAB_FIRST: i8 = 1;
/// The side that minimises on a staircase.
pub const RETROTAB_SECOND: i8 = -1;

/// Room for the text of any position, and its final zero.
pub const RETROTAB_MAX_TEXT: usize = 192;

/// A position. Fill it in, copy it and compare it as you like: every call checks it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Position {
    /// RETROTAB_O or RETROTAB_X on a board. On a staircase the library sets it to RETROTAB_FIRST
    /// or RETROTAB_SECOND and never reads it, since the taken cells say who moves.
    pub to_move: i8,
    /// A board's cells in reading order, each RETROTAB_O, RETROTAB_X or RETROTAB_NONE; or a
    /// staircase's row lengths from the top. Zeros fill the rest.
    pub grid: [i8; 63],
}

const EMPTY_GRID: [i8; 63] = [0; 63];

impl Position {
    fn new(to_move: Side, entries: impl Iterator<Item = i8>) -> Position {
        let mut grid = EMPTY_GRID;
        for (slot, entry) in grid.iter_mut().zip(entries) {
            *slot = entry;
        }
        let to_move = side_code(to_move);
        Position { to_move, grid }
    }

    /// The first `len` entries; more if others are not zero, so that the library refuses them.
    #[inline]
    fn entries(&self, len: usize) -> &[i8] {
        if self.grid[len..] == EMPTY_GRID[len..] {
            return &self.grid[..len];
        }
        let last = self.grid.iter().rposition(|&entry| entry != 0);
        &self.grid[..=last.unwrap_or(len)]
    }
}

pub(crate) fn side_code(side: Side) -> i8 {
    match side {
        Side::Max => RETROTAB_FIRST,
        Side::Min => RETROTAB_SECOND,
    }
}

pub(crate) fn mark_code(mark: Option<Mark>) -> i8 {
    mark.map_or(RETROTAB_NONE, |mark| side_code(mark.side()))
}

#[inline]
fn mark_of(code: i8) -> Option<Mark> {
    match code {
        RETROTAB_O => Some(Mark::O),
        RETROTAB_X => Some(Mark::X),
        _ => None,
    }
}

/// A game whose positions convert to and from [`Position`].
pub(crate) trait Convert: GridGame {
    fn import(&self, position: &Position) -> Result<Self::Position, Failure>;
    fn export(&self, position: Self::Position) -> Position;

    #[inline]
    fn argument(&self, position: Option<&Position>) -> Result<Self::Position, Failure> {
        self.import(required(position, "position")?)
    }
}

impl Convert for TicTacToe {
    #[inline]
    fn import(&self, position: &Position) -> Result<Board, Failure> {
        let cells = position.entries(self.rows() * self.columns());
        let is_stray = |&code: &i8| !(RETROTAB_X..=RETROTAB_O).contains(&code);
        if let Some(at) = cells.iter().position(is_stray) {
            let message = format_args!("expected 1, -1 or 0 in grid[{at}], found {}", cells[at]);
            return Err(Failure::new(Status::RetrotabBadPosition, message));
        }
        let to_move = mark_of(position.to_move).ok_or(PositionError::BadSide)?;
        let marks = cells.iter().copied().map(mark_of);
        Ok(Board::from_cells(
            self.rows(),
            self.columns(),
            marks,
            to_move,
        )?)
    }

    fn export(&self, board: Board) -> Position {
        Position::new(self.to_move(board), board.cells().map(mark_code))
    }
}

impl Convert for Staircase<'_> {
    #[inline]
    fn import(&self, position: &Position) -> Result<Profile, Failure> {
        let entries = position.entries(self.rows());
        let mut lengths = [0; EMPTY_GRID.len()];
        for ((length, &entry), row) in lengths.iter_mut().zip(entries).zip(1..) {
            *length = usize::try_from(entry).map_err(|_| PositionError::BadLength { row })?;
        }
        Ok(self.profile(&lengths[..entries.len()])?)
    }

    fn export(&self, profile: Profile) -> Position {
        let lengths = profile.lengths().map(|length| length as i8);
        Position::new(profile.to_move(), lengths)
    }
}

/// The empty grid, with X or the first player to move.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_start(
    table: Option<&Handle>,
    position: Option<&mut MaybeUninit<Position>>,
) -> Status {
    guard(|| {
        let start = with_table!(table => Ok(table.game().export(table.start())))?;
        required(position, "position")?.write(start);
        Ok(())
    })
}

/// Reads a position such as ".OO/X.O/OXO:x" or "3,1", in the full notation or any short form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_parse(
    table: Option<&Handle>,
    text: *const c_char,
    position: Option<&mut MaybeUninit<Position>>,
) -> Status {
    guard(|| {
        // SAFETY: the caller passes a string.
        let text = unsafe { string(text, "text") }?.to_string_lossy();
        let parsed = with_table!(table => Ok(table.game().export(table.parse(&text)?)))?;
        required(position, "position")?.write(parsed);
        Ok(())
    })
}

/// Writes a position in the full notation, with a final zero. RETROTAB_MAX_TEXT is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_format(
    table: Option<&Handle>,
    position: Option<&Position>,
    text: *mut c_char,
    capacity: usize,
) -> Status {
    guard(|| {
        // SAFETY: the caller passes room for `capacity` characters.
        let text = unsafe { output(text.cast::<u8>(), capacity, "text") }?;
        let written = with_table!(table => {
            let game = table.game();
            Ok(format!("{}\0", game.admit(game.argument(position)?)?))
        })?;
        check_room(written.len(), capacity, "text")?;
        text[..written.len()].write_copy_of_slice(written.as_bytes());
        Ok(())
    })
}

/// The side to move takes a cell. On failure the position is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_play(
    table: Option<&Handle>,
    position: Option<&mut Position>,
    row: u32,
    column: u32,
) -> Status {
    let (row, column) = (row as usize, column as usize);
    guard(|| {
        let position = required(position, "position")?;
        *position = with_table!(table => {
            let game = table.game();
            let before = game.admit(game.import(position)?)?;
            match game.play(before, Cell { row, column }) {
                Ok(after) => Ok(game.export(after)),
                Err(error) => Err(Failure::new(Status::RetrotabIllegalMove, error)),
            }
        })?;
        Ok(())
    })
}
