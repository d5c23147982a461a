//! Positions as text and moves by name, for a built-in game or for rules that a table carries.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use retrotab::AnyTable;
use retrotab::any::{self, Kind, Written};

use crate::arguments::{required, string};
use crate::opponent::Opponent;
use crate::position::side_code;
use crate::probe::Outcome;
use crate::status::{Failure, Status, guard};
use crate::table::Handle;

/// What there is to know of a position. Free it with retrotab_free_state().
#[repr(C)]
pub struct State {
    /// A text that reads back as this position.
    pub text: *const c_char,
    /// A drawing, on any number of lines.
    pub drawing: *const c_char,
    /// The result of perfect play, from the first player's side.
    pub value: Outcome,
    /// The same as `value.number`, but with its fraction in a game with dice.
    pub expected: f64,
    /// RETROTAB_FIRST or RETROTAB_SECOND.
    pub to_move: i32,
    /// Whether dice are thrown here. Its moves are then the outcomes of the throw.
    pub is_throw: bool,
    /// Whether the game is over, or the puzzle is solved.
    pub is_over: bool,
}

/// A move and what it is worth.
#[repr(C)]
pub struct NamedMove {
    /// What people type for it.
    pub name: *const c_char,
    /// The position after it.
    pub next: *const c_char,
    /// The value of the position if this move is played, the move's own score included.
    pub value: Outcome,
    /// The same as `value.number`, but with its fraction in a game with dice.
    pub expected: f64,
    /// How likely it is if it is the outcome of a throw, and otherwise 0.
    pub probability: f64,
    /// What the move itself adds to the result.
    pub score: i64,
    /// Whether no other move is better for the mover.
    pub best: bool,
}

/// Some moves. Free them with retrotab_free_moves().
#[repr(C)]
pub struct NamedMoves {
    /// The first of them.
    pub moves: *const NamedMove,
    /// How many there are.
    pub count: usize,
}

/// Describes a position. Here and in the calls below, a position is "start", a text that the game
/// reads, or the moves from the start. On failure the answer is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_text_state(
    table: Option<&Handle>,
    position: *const c_char,
    state: Option<&mut MaybeUninit<Option<Box<State>>>>,
) -> Status {
    let describe = |table: &AnyTable<'static>, at: Written| {
        let (node, worth) = (at.position.node(), table.value(at.position.clone())?);
        let drawing = table.rules().picture(&at.position)?;
        Ok(State {
            drawing: lend(drawing),
            text: lend(at.text),
            value: Outcome::of(worth),
            expected: worth.real(),
            to_move: side_code(node.mover).into(),
            is_throw: node.kind == Kind::Chance,
            is_over: node.kind.has_result(),
        })
    };
    // SAFETY: the caller passes a string.
    unsafe { answer(table, position, state, describe) }
}

/// Every legal move, best first for the mover, or every outcome of a throw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_text_moves(
    table: Option<&Handle>,
    position: *const c_char,
    moves: Option<&mut MaybeUninit<Option<Box<NamedMoves>>>>,
) -> Status {
    let list = |table: &AnyTable<'static>, at| Ok(table.named_moves(&at)?.into());
    // SAFETY: the caller passes a string.
    unsafe { answer(table, position, moves, list) }
}

/// The best move of each side in turn, up to `most` of them: 1 gives the best move. The line ends
/// with the game, at a throw, or where a draw comes round to an earlier position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_text_best_line(
    table: Option<&Handle>,
    position: *const c_char,
    most: usize,
    moves: Option<&mut MaybeUninit<Option<Box<NamedMoves>>>>,
) -> Status {
    let list = |table: &AnyTable<'static>, at| {
        Ok(Result::<Vec<_>, _>::from_iter(table.named_line(&at).take(most))?.into())
    };
    // SAFETY: the caller passes a string.
    unsafe { answer(table, position, moves, list) }
}

/// The opponent's move, as a list of one. At a throw it throws the dice. If there is no move, the
/// status is RETROTAB_GAME_OVER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_text_choose_move(
    table: Option<&Handle>,
    position: *const c_char,
    opponent: Option<&mut Opponent>,
    chosen: Option<&mut MaybeUninit<Option<Box<NamedMoves>>>>,
) -> Status {
    let list = |table: &AnyTable<'static>, at: Written| {
        let chosen = required(opponent, "opponent")?.choose(table, &at.position)?;
        Ok(table.name_moves(&at, [chosen])?.into())
    };
    // SAFETY: the caller passes a string.
    unsafe { answer(table, position, chosen, list) }
}

/// Frees a state and its texts. Like `free`, it does nothing with null.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_free_state(state: Option<Box<State>>) {
    drop(state);
}

/// Frees some moves and their texts. Like `free`, it does nothing with null.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_free_moves(moves: Option<Box<NamedMoves>>) {
    drop(moves);
}

/// Reads the caller's position, and hands the caller what `ask` makes of it.
///
/// # Safety
///
/// As for [`string`].
unsafe fn answer<T>(
    handle: Option<&Handle>,
    position: *const c_char,
    answer: Option<&mut MaybeUninit<Option<Box<T>>>>,
    ask: impl FnOnce(&AnyTable<'static>, Written) -> Result<T, Failure>,
) -> Status {
    guard(|| {
        let answer = required(answer, "the answer")?.write(None);
        let table = &required(handle, "table")?.table;
        // SAFETY: the caller makes the same promise.
        let text = unsafe { string(position, "position") }?.to_string_lossy();
        let found = table
            .file()
            .while_unchanged(|| ask(table, table.parse(&text)?))??;
        *answer = Some(Box::new(found));
        Ok(())
    })
}

impl From<Vec<any::NamedMove>> for NamedMoves {
    fn from(moves: Vec<any::NamedMove>) -> NamedMoves {
        let moves = Box::from_iter(moves.into_iter().map(|each| NamedMove {
            name: lend(each.name),
            next: lend(each.next.text),
            value: Outcome::of(each.value),
            expected: each.value.real(),
            probability: each.probability.unwrap_or(0.0),
            score: each.score,
            best: each.best,
        }));
        NamedMoves {
            count: moves.len(),
            moves: Box::into_raw(moves).cast(),
        }
    }
}

/// A text for C to read, until its owner is freed. A printable text has no zero byte.
fn lend(text: String) -> *const c_char {
    CString::new(text).unwrap_or_default().into_raw()
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: both came from `lend`, and C leaves them as they are.
        drop([self.text, self.drawing].map(|text| unsafe { CString::from_raw(text.cast_mut()) }));
    }
}

impl Drop for NamedMove {
    fn drop(&mut self) {
        // SAFETY: both came from `lend`, and C leaves them as they are.
        drop([self.name, self.next].map(|text| unsafe { CString::from_raw(text.cast_mut()) }));
    }
}

impl Drop for NamedMoves {
    fn drop(&mut self) {
        // SAFETY: they came from a box of this length, and C leaves both fields as they are.
        drop(unsafe {
            Box::from_raw(std::ptr::slice_from_raw_parts_mut(
                self.moves.cast_mut(),
                self.count,
            ))
        });
    }
}
