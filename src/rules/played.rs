//! Rules whose positions can be had only by playing, so that a table needs no keys to trust them.

use core::fmt;

use super::{Keyed, Rules, Scoring};
use crate::format::chunk::checksum;
use crate::format::retrieval::mix;
use crate::play::{Playable, Sealed};
use crate::{Encoding, Error, PositionError, Side, Step, Table, TableFile, Worth};

/// A game given by its [`Rules`], whose table is asked only about [`Reached`] positions. It opens
/// a table of either encoding.
#[derive(Clone, Copy, Debug)]
pub struct Played<R> {
    keyed: Keyed<R>,
    /// A hash of the name and the parameters, which marks this game's positions.
    stamp: u64,
}

/// A position that play from the start has led to.
///
/// ```compile_fail
/// let made_up = retrotab::rules::Reached { position: 7, stamp: 0 };
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reached<Position> {
    position: Position,
    stamp: u64,
}

impl<Position: Copy> Reached<Position> {
    /// The position, as the rules know it.
    pub fn get(self) -> Position {
        self.position
    }
}

impl<Position: fmt::Debug> fmt::Debug for Reached<Position> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}

impl<R: Rules> Played<R> {
    /// The game with these rules.
    pub fn new(rules: R) -> Self {
        let absorb = |stamp: u64, parameter| mix(stamp.wrapping_add_signed(parameter));
        Played {
            stamp: rules
                .parameters()
                .fold(checksum(R::NAME.as_bytes()), absorb),
            keyed: Keyed(rules),
        }
    }

    /// The rules.
    pub fn rules(&self) -> &R {
        &self.keyed.0
    }

    /// The position that play starts from.
    pub fn start(&self) -> Reached<R::Position> {
        self.vouch_for(self.rules().start())
    }

    /// The position after a move, or `None` if it is not legal.
    pub fn play(
        &self,
        position: Reached<R::Position>,
        action: R::Action,
    ) -> Option<Reached<R::Position>> {
        let mut steps = self.moves(self.admit(position).ok()?);
        Some(steps.find(|step| step.action == action)?.next)
    }

    /// For the generator, which finds positions in other ways.
    #[doc(hidden)]
    pub fn keyed(&self) -> &Keyed<R> {
        &self.keyed
    }

    fn vouch_for(&self, position: R::Position) -> Reached<R::Position> {
        let stamp = self.stamp;
        Reached { position, stamp }
    }
}

impl<R: Rules> Table<'_, Played<R>> {
    /// The position that play starts from.
    pub fn start(&self) -> Reached<R::Position> {
        self.game().start()
    }

    /// Takes the table's keys as proof that play can lead to a position, or the rules' word that
    /// it is finished.
    ///
    /// # Errors
    ///
    /// [`Error::NoKeys`] if the table is `tiny`, and otherwise as for [`Table::value`].
    pub fn find(&self, position: R::Position) -> Result<Reached<R::Position>, Error> {
        if self.file().encoding() == Encoding::Tiny {
            return Err(Error::NoKeys);
        }
        self.game().keyed.score(self.source(), position)?;
        Ok(self.game().vouch_for(position))
    }
}

impl<R> Sealed for Played<R> {}

impl<R: Rules> Playable for Played<R> {
    type Position = Reached<R::Position>;
    type Action = R::Action;
    type Value = Worth;
    type Kind = Scoring;

    const MAY_REPEAT: bool = Keyed::<R>::MAY_REPEAT;

    #[inline]
    fn repeats(&self, earlier: Self::Position, later: Self::Position) -> bool {
        self.keyed.repeats(earlier.position, later.position)
    }

    #[inline]
    fn to_move(&self, reached: Self::Position) -> Side {
        self.keyed.to_move(reached.position)
    }

    #[inline]
    fn moves(
        &self,
        reached: Self::Position,
    ) -> impl Iterator<Item = Step<R::Action, Self::Position>> {
        self.keyed.moves(reached.position).map(move |step| Step {
            action: step.action,
            score: step.score,
            next: Reached {
                position: step.next,
                ..reached
            },
        })
    }

    #[inline]
    fn final_score(&self, reached: Self::Position) -> i64 {
        self.keyed.final_score(reached.position)
    }

    #[inline]
    fn score_through(&self, step: i64, rest: i64) -> i64 {
        self.keyed.score_through(step, rest)
    }

    #[inline]
    fn value(&self, reached: Self::Position, score: i64) -> Worth {
        self.keyed.value(reached.position, score)
    }

    #[inline]
    fn admit(&self, reached: Self::Position) -> Result<Self::Position, PositionError> {
        match reached.stamp == self.stamp {
            true => Ok(reached),
            false => Err(PositionError::NotInGame),
        }
    }

    fn check_file(&self, file: &TableFile<'_>) -> Result<(), Error> {
        self.keyed.check_rules(file)
    }

    #[inline]
    fn look_up(table: &Table<'_, Self>, reached: Self::Position) -> Result<i64, Error> {
        table.game().keyed.score(table.source(), reached.position)
    }
}

#[cfg(feature = "alloc")]
impl<R: Rules + crate::Notation<R::Position, R::Action>>
    crate::Notation<Reached<R::Position>, R::Action> for Played<R>
{
    fn print(&self, reached: Reached<R::Position>) -> alloc::string::String {
        self.rules().print(reached.get())
    }

    fn print_move(&self, action: R::Action) -> alloc::string::String {
        self.rules().print_move(action)
    }

    fn draw(&self, reached: Reached<R::Position>) -> alloc::string::String {
        self.rules().draw(reached.get())
    }
}
