//! A player that varies its moves.

use std::mem::MaybeUninit;

use retrotab::Skill;

use crate::arguments::required;
use crate::position::{Position, arguments};
use crate::probe::Move;
use crate::status::{Failure, Status};
use crate::table::{Handle, guard_reading};

/// The level that sees its own move, and little more.
pub const RETROTAB_EASY: i32 = 1;
/// The level that sees your reply too.
pub const RETROTAB_MEDIUM: i32 = 2;
/// The level that misses only deep wins and threats.
pub const RETROTAB_HARD: i32 = 3;
/// The level that never gives up value, and leaves you the most ways to.
pub const RETROTAB_PERFECT: i32 = 4;

/// An opponent. Fill it in yourself: the same seed and positions give the same moves.
#[repr(C)]
pub struct Opponent {
    /// RETROTAB_EASY, RETROTAB_MEDIUM, RETROTAB_HARD or RETROTAB_PERFECT.
    pub level: i32,
    /// Any number. Each move changes it.
    pub seed: u64,
}

/// The opponent's move. If there is none, the status is RETROTAB_GAME_OVER.
#[unsafe(no_mangle)]
pub extern "C" fn retrotab_choose_move(
    table: Option<&Handle>,
    position: Option<&Position>,
    opponent: Option<&mut Opponent>,
    chosen: Option<&mut MaybeUninit<Move>>,
) -> Status {
    guard_reading(table, || {
        let (opponent, chosen) = (required(opponent, "opponent")?, required(chosen, "chosen")?);
        let skill = match opponent.level {
            RETROTAB_EASY => Skill::Easy,
            RETROTAB_MEDIUM => Skill::Medium,
            RETROTAB_HARD => Skill::Hard,
            RETROTAB_PERFECT => Skill::Perfect,
            found => {
                let message = format_args!("expected a level from 1 to 4, found {found}");
                return Err(Failure::new(Status::RetrotabBadArgument, message));
            }
        };
        let (table, position) = arguments(table, position)?;
        let mut player = retrotab::Opponent::new(skill, opponent.seed);
        chosen.write(Move::unless_over(table.choose(&mut player, position)?)?);
        opponent.seed = player.seed();
        Ok(())
    })
}
