//! Values, moves and lines.

use std::mem::MaybeUninit;

use retrotab::any::AnyMove;
use retrotab::built_in::BuiltIn;
use retrotab::staircase::MAX_SPAN;
use retrotab::tictactoe::MAX_CELLS;
use retrotab::{Error, PositionError, Table, Worth, with_built_in};

use crate::arguments::{check_room, input, output, required};
use crate::position::{OnGrid, Position, RETROTAB_NONE, side_code};
use crate::status::{Failure, Status, guard};
use crate::table::{Handle, guard_reading};

/// Room for the moves of any position.
pub const RETROTAB_MAX_MOVES: usize = 32;
/// Room for the best line from any position.
pub const RETROTAB_MAX_LINE: usize = 1024;

// These cannot change, so the library's limits must stay within them.
const _: () = assert!(MAX_SPAN / 2 <= RETROTAB_MAX_MOVES && MAX_CELLS <= RETROTAB_MAX_MOVES);
const _: () =
    assert!(MAX_SPAN * MAX_SPAN / 4 <= RETROTAB_MAX_LINE && MAX_CELLS <= RETROTAB_MAX_LINE);

/// The result of perfect play.
#[repr(C)]
pub struct Outcome {
    /// Under `difference`, O's lines minus X's at the end. Under `classic` and `misere`, 1 if O
    /// wins, -1 if X wins and 0 for a draw. On a staircase, the difference still to be scored.
    /// Other games are like `classic` if they are won or lost, and otherwise like a staircase.
    pub number: i64,
    /// Under `classic` and `misere`, the moves left, counting both sides'. Otherwise -1.
    pub plies: i32,
    /// Under `classic` and `misere`, RETROTAB_O or RETROTAB_X if one wins. Otherwise RETROTAB_NONE.
    pub winner: i32,
}

impl Outcome {
    #[inline]
    pub(crate) fn of(worth: Worth) -> Outcome {
        Outcome {
            number: worth.number(),
            plies: worth.plies().map_or(-1, u32::cast_signed),
            winner: worth.winner().map_or(RETROTAB_NONE, side_code).into(),
        }
    }
}

/// A legal move and what it is worth.
#[repr(C)]
pub struct Move {
    /// The value of the position if this move is played, the move's own score included.
    pub value: Outcome,
    /// What the move itself adds to the result: on a staircase, the cell's A or minus its B.
    pub score: i64,
    /// The row of the cell taken.
    pub row: u32,
    /// The column of the cell taken.
    pub column: u32,
    /// Whether no other move is better for the mover.
    pub best: bool,
}

impl OnGrid<'_> {
    /// Gives a move of this position its cell.
    pub(crate) fn export(&self, each: &AnyMove<'_>) -> Result<Move, Failure> {
        let cell = self.game.cells(&self.position)?[each.action];
        Ok(Move {
            value: Outcome::of(each.value),
            score: each.score,
            row: cell.row as u32,
            column: cell.column as u32,
            best: each.best,
        })
    }
}

pub(crate) fn unless_over<T>(each: Result<Option<T>, Error>) -> Result<T, Failure> {
    each?.ok_or_else(|| Failure::new(Status::RetrotabGameOver, PositionError::GameOver))
}

/// The value of a position.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_value(
    table: Option<&Handle>,
    position: Option<&Position>,
    value: Option<&mut MaybeUninit<Outcome>>,
) -> Status {
    guard_reading(table, || {
        let at = OnGrid::new(table, position)?;
        let found = Outcome::of(at.table.value(at.position)?);
        required(value, "value")?.write(found);
        Ok(())
    })
}

/// The values of `count` positions. On a table larger than the processor's cache this is faster
/// than a loop. `*done` is the number of values written: on failure, the index of the position
/// that failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_values(
    table: Option<&Handle>,
    positions: *const Position,
    count: usize,
    values: *mut Outcome,
    done: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let done = required(done, "done")?.write(0);
        // SAFETY: the caller passes `count` positions.
        let positions = unsafe { input(positions, count, "positions") }?;
        // SAFETY: the caller passes room for `count` values, apart from the positions.
        let values = unsafe { output(values, count, "values") }?;
        let table = &required(table, "table")?.table;
        let outcome = with_built_in!(table.built_in()?.clone(), game => {
            let typed = table.typed(game)?;
            table.file().while_unchanged(|| probe_all(&typed, positions, values, done))
        });
        // None of the values can be trusted if the file changed on the way.
        let outcome = outcome.inspect_err(|_| *done = 0)?;
        outcome.map_err(|failure| failure.at(format_args!("positions[{done}]")))
    })
}

fn probe_all<G: BuiltIn>(
    table: &Table<'_, G>,
    positions: &[Position],
    values: &mut [MaybeUninit<Outcome>],
    done: &mut usize,
) -> Result<(), Failure> {
    let mut refusal = Ok(());
    let imported = positions.iter().map_while(|position| {
        let imported = position.import(table.game());
        imported.map_err(|failure| refusal = Err(failure)).ok()
    });
    for (value, slot) in table.values(imported).zip(values) {
        slot.write(Outcome::of(value?.into()));
        *done += 1;
    }
    refusal
}

/// Every legal move, best first for the mover; ties go to the top row, then the left column.
/// RETROTAB_MAX_MOVES is always enough. If `capacity` is not, the status is
/// RETROTAB_BUFFER_TOO_SMALL, the array has the first moves and `*count` is the whole number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_moves(
    table: Option<&Handle>,
    position: Option<&Position>,
    moves: *mut Move,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the caller passes room for `capacity` moves.
        let list = unsafe { MoveList::new(moves, capacity, count) }?;
        let at = OnGrid::new(table, position)?;
        list.fill(at.table.file().while_unchanged(|| {
            let moves = at.table.moves(at.position.clone())?;
            moves.map(|each| at.export(&each)).collect::<Result<_, _>>()
        })??)
    })
}

/// The first of retrotab_moves(). If there is none, the status is RETROTAB_GAME_OVER.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_best_move(
    table: Option<&Handle>,
    position: Option<&Position>,
    best: Option<&mut MaybeUninit<Move>>,
) -> Status {
    guard_reading(table, || {
        let best = required(best, "best")?;
        let at = OnGrid::new(table, position)?;
        best.write(at.export(&unless_over(at.table.best_move(at.position.clone()))?)?);
        Ok(())
    })
}

/// The best move of each side in turn, to the end of the game. RETROTAB_MAX_LINE is always
/// enough; a short array is treated as in retrotab_moves().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_best_line(
    table: Option<&Handle>,
    position: Option<&Position>,
    moves: *mut Move,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        // SAFETY: the caller passes room for `capacity` moves.
        let list = unsafe { MoveList::new(moves, capacity, count) }?;
        let mut at = OnGrid::new(table, position)?;
        list.fill(at.table.file().while_unchanged(|| {
            let line = at.table.best_line(at.position.clone()).map(|each| {
                let each = each?;
                let exported = at.export(&each);
                at.position = each.next;
                exported
            });
            line.collect::<Result<_, _>>()
        })??)
    })
}

/// The caller's array of moves, and their count.
struct MoveList<'a> {
    slots: &'a mut [MaybeUninit<Move>],
    count: &'a mut usize,
}

impl<'a> MoveList<'a> {
    /// # Safety
    ///
    /// As for [`output`].
    unsafe fn new(
        moves: *mut Move,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self, Failure> {
        Ok(MoveList {
            count: required(count, "count")?.write(0),
            // SAFETY: the caller makes the same promise.
            slots: unsafe { output(moves, capacity, "moves") }?,
        })
    }

    fn fill(self, moves: Vec<Move>) -> Result<(), Failure> {
        *self.count = moves.len();
        for (slot, each) in self.slots.iter_mut().zip(moves) {
            slot.write(each);
        }
        check_room(*self.count, self.slots.len(), "moves")
    }
}
