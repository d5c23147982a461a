//! Rules whose positions can be had only by playing, so that a table needs no keys to trust them.

use core::fmt;

use super::node::Node;
use super::{Keyed, Rules, Scoring};
use crate::format::chunk::checksum;
use crate::format::retrieval::mix;
use crate::table::playable::{Playable, StepOf};
use crate::table::source::Source;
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

    /// The further positions that the game is solved from.
    pub fn starts(&self) -> impl Iterator<Item = Reached<R::Position>> {
        self.rules().starts().map(|start| self.vouch_for(start))
    }

    /// The position after a move, or `None` if it is not legal.
    pub fn play(
        &self,
        position: Reached<R::Position>,
        action: R::Action,
    ) -> Option<Reached<R::Position>> {
        let position = self.accept(position).ok()?;
        let mut steps = self.steps(&position).ok()?;
        Some(steps.find(|step| step.action == action)?.next)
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
        self.game().keyed.look_up(self.source(), &position)?;
        Ok(self.game().vouch_for(position))
    }
}

impl<R: Rules> Playable for Played<R> {
    type Position = Reached<R::Position>;
    type Action = R::Action;
    type Value = Worth;

    #[inline]
    fn scoring(&self) -> Scoring {
        self.keyed.scoring()
    }

    #[inline]
    fn may_repeat(&self) -> bool {
        self.keyed.may_repeat()
    }

    #[inline]
    fn mover(&self, reached: &Self::Position) -> Side {
        self.keyed.mover(&reached.position)
    }

    #[inline]
    fn node(&self, reached: &Self::Position) -> Node {
        self.keyed.node(&reached.position)
    }

    #[inline]
    fn steps(&self, reached: &Self::Position) -> Result<impl Iterator<Item = StepOf<Self>>, Error> {
        Ok(self.keyed.steps(&reached.position)?.map(|step| Step {
            action: step.action,
            score: step.score,
            next: self.vouch_for(step.next),
        }))
    }

    #[inline]
    fn present(&self, reached: &Self::Position, score: i64) -> Worth {
        self.keyed.present(&reached.position, score)
    }

    #[inline]
    fn accept(&self, reached: Self::Position) -> Result<Self::Position, PositionError> {
        match reached.stamp == self.stamp {
            true => Ok(reached),
            false => Err(PositionError::NotInGame),
        }
    }

    fn check_file(&self, file: &TableFile<'_>) -> Result<(), Error> {
        self.keyed.check_rules(file)
    }

    #[inline]
    fn look_up(&self, source: Source<'_>, reached: &Self::Position) -> Result<i64, Error> {
        self.keyed.look_up(source, &reached.position)
    }

    #[inline]
    fn look_up_near(
        &self,
        source: Source<'_>,
        reached: &Self::Position,
    ) -> impl FnMut(&Self::Position) -> Result<i64, Error> {
        let mut look_up = self.keyed.look_up_near(source, &reached.position);
        move |near| look_up(&near.position)
    }

    #[cfg(feature = "std")]
    fn with_erased<T>(
        table: &Table<'_, Self>,
        work: impl FnOnce(&crate::AnyTable<'_>) -> T,
    ) -> Result<T, Error> {
        Ok(work(&crate::any::erase_rules(table, table.game().rules())?))
    }
}
