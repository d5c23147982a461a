//! Probing a game that was solved from its rules, for a host that has those rules itself.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use retrotab::Worth;

use crate::arguments::{input, required, string};
use crate::position::RETROTAB_NONE;
use crate::probe::Outcome;
use crate::status::{Failure, Status};
use crate::table::{Handle, guard_reading};

/// An unfinished position of a game that was solved from its rules, as those rules number it.
#[repr(C)]
pub struct Key {
    /// Its tier; 0 if the game has none.
    pub tier: u64,
    /// The low 64 bits of its key.
    pub low: u64,
    /// The high 64 bits of its key.
    pub high: u64,
}

/// Gives RETROTAB_WRONG_GAME unless the table was solved from rules that have this name and these
/// `count` parameters. Call it before you probe by key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn retrotab_expect_rules(
    table: Option<&Handle>,
    name: *const c_char,
    parameters: *const i64,
    count: usize,
) -> Status {
    guard_reading(table, || {
        let table = required(table, "table")?.table.by_key()?;
        // SAFETY: the caller passes a string, and an array of that length.
        let (name, parameters) = unsafe {
            (
                string(name, "name")?,
                input(parameters, count, "parameters")?,
            )
        };
        Ok(table.expect_rules(&name.to_string_lossy(), parameters)?)
    })
}

/// The value of a position from its mover's side. For an `outcome`, `number` is 1, 0 or -1, and
/// `plies` is -1 for a draw. For a `sum`, `plies` is -1. `winner` is always RETROTAB_NONE.
///
/// A position that is finished, or that play cannot reach, is RETROTAB_BAD_POSITION. So is any
/// position of a `tiny` table, which has no keys and so cannot tell.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_value_by_key(
    table: Option<&Handle>,
    key: Option<&Key>,
    value: Option<&mut MaybeUninit<Outcome>>,
) -> Status {
    probe(table, key, false, value)
}

/// The same in either encoding, on your word that play from the start has led to the position and
/// that it is unfinished. For any other, a `tiny` table may answer with noise.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_value_by_reached_key(
    table: Option<&Handle>,
    key: Option<&Key>,
    value: Option<&mut MaybeUninit<Outcome>>,
) -> Status {
    probe(table, key, true, value)
}

/// The expected value of a stored position of a game with dice, from its mover's side. `is_reached`
/// gives your word, as in retrotab_value_by_reached_key().
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_expected_by_key(
    table: Option<&Handle>,
    key: Option<&Key>,
    is_reached: bool,
    value: Option<&mut MaybeUninit<f64>>,
) -> Status {
    guard_reading(table, || {
        let worth = look_up(table, key, is_reached)?;
        required(value, "value")?.write(worth.real());
        Ok(())
    })
}

fn probe(
    table: Option<&Handle>,
    key: Option<&Key>,
    is_reached: bool,
    value: Option<&mut MaybeUninit<Outcome>>,
) -> Status {
    guard_reading(table, || {
        let worth = look_up(table, key, is_reached)?;
        if let Worth::Expected(_) = worth {
            let message =
                "the values of a game with dice are fractions; use retrotab_expected_by_key";
            return Err(Failure::new(Status::RetrotabWrongGame, message));
        }
        required(value, "value")?.write(Outcome {
            winner: RETROTAB_NONE.into(),
            ..Outcome::of(worth)
        });
        Ok(())
    })
}

fn look_up(table: Option<&Handle>, key: Option<&Key>, is_reached: bool) -> Result<Worth, Failure> {
    let table = required(table, "table")?.table.by_key()?;
    let &Key { tier, low, high } = required(key, "key")?;
    let key = u128::from(high) << 64 | u128::from(low);
    Ok(match is_reached {
        true => table.value_of_reached(tier, key)?,
        false => table.value(tier, key)?,
    })
}
