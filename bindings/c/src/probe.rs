//! Values, moves and lines.

use std::mem::MaybeUninit;

use retrotab::host::{AnyMove, BuiltIn, Visitor};
use retrotab::staircase::MAX_SPAN;
use retrotab::tictactoe::MAX_CELLS;
use retrotab::{PositionError, Table, Worth};

use crate::arguments::{check_room, input, output, required};
use crate::position::{Position, RETROTAB_NONE, arguments, side_code};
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

impl Move {
    pub(crate) fn unless_over(each: Option<AnyMove>) -> Result<Move, Failure> {
        let over = || Failure::new(Status::RetrotabGameOver, PositionError::GameOver);
        each.map(Move::of).ok_or_else(over)
    }

    fn of(each: AnyMove) -> Move {
        Move {
            value: Outcome::of(each.value),
            score: each.score,
            row: each.cell.row as u32,
            column: each.cell.column as u32,
            best: each.best,
        }
    }
}

/// The value of a position.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_value(
    table: Option<&Handle>,
    position: Option<&Position>,
    value: Option<&mut MaybeUninit<Outcome>>,
) -> Status {
    guard_reading(table, || {
        let (table, position) = arguments(table, position)?;
        let found = Outcome::of(table.value(position)?);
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
        let batch = Batch {
            positions,
            values,
            done,
        };
        let table = &required(table, "table")?.table;
        let outcome = table.file().while_unchanged(|| table.visit(batch));
        // None of the values can be trusted if the file changed on the way.
        let outcome = outcome.inspect_err(|_| *done = 0)??;
        outcome.map_err(|failure| failure.at(format_args!("positions[{done}]")))
    })
}

struct Batch<'a> {
    positions: &'a [Position],
    values: &'a mut [MaybeUninit<Outcome>],
    done: &'a mut usize,
}

impl Visitor for Batch<'_> {
    type Output = Result<(), Failure>;

    fn visit<G: BuiltIn>(self, table: &Table<'_, G>) -> Self::Output {
        let mut refusal = Ok(());
        let imported = self.positions.iter().map_while(|position| {
            let imported = position.import(table.game());
            imported.map_err(|failure| refusal = Err(failure)).ok()
        });
        for (value, slot) in table.values(imported).zip(self.values) {
            slot.write(Outcome::of(value?.into()));
            *self.done += 1;
        }
        refusal
    }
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
        let (probes, position) = arguments(table, position)?;
        let file = required(table, "table")?.table.file();
        list.fill(&file.while_unchanged(|| probes.moves(position))??)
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
        let (table, position) = arguments(table, position)?;
        best.write(Move::unless_over(table.best_move(position)?)?);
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
        let (probes, position) = arguments(table, position)?;
        let file = required(table, "table")?.table.file();
        list.fill(&file.while_unchanged(|| probes.best_line(position))??)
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

    fn fill(self, moves: &[AnyMove]) -> Result<(), Failure> {
        for (slot, &each) in self.slots.iter_mut().zip(moves) {
            slot.write(Move::of(each));
        }
        *self.count = moves.len();
        check_room(moves.len(), self.slots.len(), "moves")
    }
}
