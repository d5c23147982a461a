//! Values, moves and lines.

use std::mem::MaybeUninit;

use retrotab::staircase::MAX_SPAN;
use retrotab::tictactoe::{self, MAX_CELLS};
use retrotab::{Error, GridGame, PositionError, Table};

use crate::arguments::{check_room, input, output, required};
use crate::position::{Convert, Position, mark_code};
use crate::status::{Failure, Status, guard};
use crate::table::{Handle, with_table};

/// Room for the moves of any position.
pub const RETROTAB_MAX_MOVES: usize = 32;
/// Room for the best line from any position.
pub const RETROTAB_MAX_LINE: usize = 1024;

// These cannot change, so the library's limits must stay within them.
const _: () = assert!(MAX_SPAN / 2 <= RETROTAB_MAX_MOVES && MAX_CELLS <= RETROTAB_MAX_MOVES);
const _: () = assert!(MAX_SPAN * MAX_SPAN / 4 <= RETROTAB_MAX_LINE);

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
    fn of(value: impl Into<tictactoe::Outcome>) -> Outcome {
        let outcome = value.into();
        Outcome {
            number: outcome.number(),
            plies: outcome.plies().map_or(-1, u32::cast_signed),
            winner: mark_code(outcome.winner()).into(),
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
    fn of<G: GridGame>(each: retrotab::Move<G>) -> Move {
        Move {
            value: Outcome::of(each.value),
            score: each.score,
            row: each.action.row as u32,
            column: each.action.column as u32,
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
    guard(|| {
        let found = with_table!(table => {
            Ok(Outcome::of(table.value(table.game().argument(position)?)?))
        })?;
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
        with_table!(table => {
            let outcome = probe_batch(table, positions, values, done);
            outcome.map_err(|failure| failure.at(format_args!("positions[{done}]")))
        })
    })
}

fn probe_batch<G: Convert>(
    table: &Table<'_, G>,
    positions: &[Position],
    values: &mut [MaybeUninit<Outcome>],
    done: &mut usize,
) -> Result<(), Failure> {
    let mut refusal = Ok(());
    let imported = positions.iter().map_while(|position| {
        let imported = table.game().import(position);
        imported.map_err(|failure| refusal = Err(failure)).ok()
    });
    for (value, slot) in table.values(imported).zip(values) {
        slot.write(Outcome::of(value?));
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
        with_table!(table => list.fill(table.moves(table.game().argument(position)?)?.map(Ok)))
    })
}

/// The first of retrotab_moves(). If there is none, the status is RETROTAB_GAME_OVER.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_best_move(
    table: Option<&Handle>,
    position: Option<&Position>,
    best: Option<&mut MaybeUninit<Move>>,
) -> Status {
    guard(|| {
        let best = required(best, "best")?;
        let found = with_table!(table => {
            Ok(table.best_move(table.game().argument(position)?)?.map(Move::of))
        })?;
        let over = || Failure::new(Status::RetrotabGameOver, PositionError::GameOver);
        best.write(found.ok_or_else(over)?);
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
        with_table!(table => list.fill(table.best_line(table.game().argument(position)?)))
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

    fn fill<G: GridGame>(
        self,
        moves: impl Iterator<Item = Result<retrotab::Move<G>, Error>>,
    ) -> Result<(), Failure> {
        let mut count = 0;
        for each in moves {
            let each = Move::of(each?);
            if let Some(slot) = self.slots.get_mut(count) {
                slot.write(each);
            }
            count += 1;
        }
        *self.count = count;
        check_room(count, self.slots.len(), "moves")
    }
}
