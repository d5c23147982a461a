//! Rules, joined to a table that holds their keys.

use super::fingerprint::fingerprint;
use super::node::{Node, steps};
use super::{Rules, Scoring, stored};
use crate::table::playable::{Playable, StepOf};
use crate::table::source::Source;
use crate::{Encoding, Error, PositionError, Side, Table, TableFile, Worth};

/// A game given by its [`Rules`], whose table can be asked about any position.
///
/// An unfinished position that play cannot reach is [`PositionError::NotInTable`]. A finished one
/// has its result, which the table need not hold.
#[derive(Clone, Copy, Debug)]
pub struct Keyed<R>(pub R);

impl<R: Rules> Keyed<R> {
    /// Refuses a file of any other rules, whatever its encoding.
    pub(super) fn check_rules(&self, file: &TableFile<'_>) -> Result<(), Error> {
        let rules = &self.0;
        if file.game_name() != R::NAME {
            let (expected, found) = (R::NAME, file.header.game);
            return Err(Error::WrongGame { expected, found });
        }
        if !file.parameters().eq(rules.parameters()) {
            return Err(Error::WrongParameters { game: R::NAME });
        }
        let successors = |at| Ok(steps(rules, at).map(|step| (step.score, step.next)));
        let sample = || fingerprint(R::SCORING, rules.start(), |at| self.node(at), successors);
        stored::check_rules(file, R::NAME, rules.parameters(), R::SCORING, sample)
    }
}

impl<R: Rules> Table<'_, Keyed<R>> {
    /// The position that play starts from.
    pub fn start(&self) -> R::Position {
        self.game().0.start()
    }
}

impl<R: Rules> Playable for Keyed<R> {
    type Position = R::Position;
    type Action = R::Action;
    type Value = Worth;

    #[inline]
    fn scoring(&self) -> Scoring {
        R::SCORING.in_effect()
    }

    #[inline]
    fn may_repeat(&self) -> bool {
        R::SCORING != Scoring::Sum
    }

    #[inline]
    fn mover(&self, &position: &R::Position) -> Side {
        self.0.to_move(position)
    }

    #[inline]
    fn node(&self, &position: &R::Position) -> Node {
        Node::of(&self.0, position)
    }

    #[inline]
    fn steps(&self, &position: &R::Position) -> Result<impl Iterator<Item = StepOf<Self>>, Error> {
        Ok(steps(&self.0, position))
    }

    #[inline]
    fn present(&self, _: &R::Position, score: i64) -> Worth {
        R::SCORING.worth(score)
    }

    #[inline]
    fn accept(&self, position: R::Position) -> Result<R::Position, PositionError> {
        Ok(position)
    }

    fn check_file(&self, file: &TableFile<'_>) -> Result<(), Error> {
        self.check_rules(file)?;
        match file.encoding() {
            Encoding::Tiny => Err(Error::NoKeys),
            _ => Ok(()),
        }
    }

    #[inline]
    fn look_up(&self, source: Source<'_>, position: &R::Position) -> Result<i64, Error> {
        self.look_up_near(source, position)(position)
    }

    #[inline]
    #[cfg_attr(not(feature = "alloc"), allow(unused_variables))]
    fn look_up_near(
        &self,
        source: Source<'_>,
        &position: &R::Position,
    ) -> impl FnMut(&R::Position) -> Result<i64, Error> {
        let mut score = stored::scores_near(
            source,
            self.scoring(),
            #[cfg(feature = "alloc")]
            self.0.key(position).into(),
            #[cfg(feature = "alloc")]
            |keys, out| {
                out.fill(&self.0, keys);
                Ok(())
            },
        );
        move |near| score(&self.node(near))
    }

    #[cfg(feature = "std")]
    fn with_erased<T>(
        table: &Table<'_, Self>,
        work: impl FnOnce(&crate::AnyTable<'_>) -> T,
    ) -> Result<T, Error> {
        Ok(work(&crate::any::erase_rules(table, &table.game().0)?))
    }
}
