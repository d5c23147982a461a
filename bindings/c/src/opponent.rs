//! A player that varies its moves.

use std::mem::MaybeUninit;

use retrotab::any::{self, AnyMove};
use retrotab::{AnyTable, Skill};

use crate::arguments::required;
use crate::position::{OnGrid, Position};
use crate::probe::{Move, unless_over};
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

impl Opponent {
    pub(crate) fn choose(
        &mut self,
        table: &AnyTable<'static>,
        position: &any::Position,
    ) -> Result<AnyMove<'static>, Failure> {
        let skill = match self.level {
            RETROTAB_EASY => Skill::Easy,
            RETROTAB_MEDIUM => Skill::Medium,
            RETROTAB_HARD => Skill::Hard,
            RETROTAB_PERFECT => Skill::Perfect,
            found => {
                let message = format_args!("expected a level from 1 to 4, found {found}");
                return Err(Failure::new(Status::RetrotabBadArgument, message));
            }
        };
        let mut player = retrotab::Opponent::new(skill, self.seed);
        let chosen = unless_over(player.choose(table, position.clone()))?;
        self.seed = player.seed();
        Ok(chosen)
    }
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
        let at = OnGrid::new(table, position)?;
        chosen.write(at.export(&opponent.choose(at.table, &at.position)?)?);
        Ok(())
    })
}
