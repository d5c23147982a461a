//! Positions as plain bytes that a caller can fill in, copy and compare.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use retrotab::built_in::{BuiltIn, BuiltInGame};
use retrotab::staircase::MAX_SPAN;
use retrotab::tictactoe::{Convention, MAX_CELLS};
use retrotab::{AnyTable, Cell, Game, Side, any, with_built_in};

use crate::arguments::{check_room, output, required, string};
use crate::status::{Failure, Status, guard};
use crate::table::Handle;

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

/// A position of a built-in game. Fill it in, copy it and compare it as you like: every call checks it.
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

// Compiled programs have these sizes, so the library's limits must stay within them.
const _: () = assert!(MAX_CELLS <= EMPTY_GRID.len() && MAX_SPAN - 1 <= EMPTY_GRID.len());
const _: () = assert!(2 * MAX_CELLS + 2 <= RETROTAB_MAX_TEXT && 3 * MAX_SPAN <= RETROTAB_MAX_TEXT);

impl Position {
    fn export(game: &BuiltInGame<'_>, position: &any::Position) -> Result<Position, Failure> {
        let (mut grid, numbers) = (EMPTY_GRID, game.numbers(position)?);
        grid[..numbers.len()].copy_from_slice(&numbers);
        let to_move = side_code(position.node().mover);
        Ok(Position { to_move, grid })
    }

    /// The game's own position, yet to be admitted.
    #[inline]
    pub(crate) fn import<G: BuiltIn>(&self, game: &G) -> Result<G::Position, Failure> {
        let entries = self.entries(G::FORM.width(game.rows(), game.columns()));
        Ok(game.read(entries, Some(self.to_move))?)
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

/// A caller's position, with its table and its built-in game.
pub(crate) struct OnGrid<'t> {
    pub(crate) table: &'t AnyTable<'static>,
    pub(crate) game: &'t BuiltInGame<'static>,
    pub(crate) position: any::Position,
}

impl<'t> OnGrid<'t> {
    #[inline]
    pub(crate) fn new(table: Option<&'t Handle>, at: Option<&Position>) -> Result<Self, Failure> {
        let table = &required(table, "table")?.table;
        let (game, at) = (table.built_in()?, required(at, "position")?);
        let position = with_built_in!(game, game => {
            any::Position::of_indexed(game, Game::admit(game, at.import(game)?)?)
        });
        Ok(OnGrid {
            table,
            game,
            position,
        })
    }
}

/// The empty grid, with X or the first player to move.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_start(
    table: Option<&Handle>,
    position: Option<&mut MaybeUninit<Position>>,
) -> Status {
    guard(|| {
        let game = required(table, "table")?.table.built_in()?;
        let start = Position::export(game, &game.start(Convention::default()))?;
        required(position, "position")?.write(start);
        Ok(())
    })
}

/// Reads a position such as ".OO/X.O/OXO:x" or "3,1", in the notation or as people write boards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_parse(
    table: Option<&Handle>,
    text: *const c_char,
    position: Option<&mut MaybeUninit<Position>>,
) -> Status {
    guard(|| {
        // SAFETY: the caller passes a string.
        let text = unsafe { string(text, "text") }?.to_string_lossy();
        let game = required(table, "table")?.table.built_in()?;
        let parsed = Position::export(game, &game.parse(&text, Convention::default())?)?;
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
        let at = OnGrid::new(table, position)?;
        let written = at.table.rules().print(&at.position)? + "\0";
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
        let at = OnGrid::new(table, Some(position))?;
        let after = at.game.play(&at.position, Cell { row, column });
        let after = after.map_err(|error| Failure::new(Status::RetrotabIllegalMove, error))?;
        *position = Position::export(at.game, &after)?;
        Ok(())
    })
}
