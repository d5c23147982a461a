//! Rules, joined to a table that holds their keys.

use super::{Rules, Scoring, Summary};
use crate::format::shards::Tiers;
use crate::play::{Playable, Sealed};
use crate::table::source::Source;
use crate::{Encoding, Error, PositionError, Side, Step, Table, TableFile, Worth};

/// A game given by its [`Rules`], whose table can be asked about any position.
///
/// An unfinished position that play cannot reach is [`PositionError::NotInTable`]. A finished one
/// has its result, which the table need not hold.
#[derive(Clone, Copy, Debug)]
pub struct Keyed<R>(pub R);

impl<R: Rules> Keyed<R> {
    /// Refuses a file of any other rules, whatever its encoding.
    pub(super) fn check_rules(&self, file: &TableFile<'_>) -> Result<(), Error> {
        if file.game_name() != self.0.name_at_run_time() {
            let (expected, found) = (R::NAME, file.header.game);
            return Err(Error::WrongGame { expected, found });
        }
        let scoring = Summary::of(file)?.map(|summary| summary.scoring);
        match scoring == Some(R::SCORING.in_effect()) && file.parameters().eq(self.0.parameters()) {
            true => Ok(()),
            false => Err(Error::WrongParameters { game: R::NAME }),
        }
    }

    /// A position's tier and key.
    #[doc(hidden)]
    #[inline(always)]
    pub fn place(&self, position: R::Position) -> (u64, R::Key) {
        (self.0.tier(position), self.0.key(position))
    }

    #[inline]
    pub(super) fn score(&self, source: Source<'_>, position: R::Position) -> Result<i64, Error> {
        if self.0.moves(position).next().is_none() {
            return Ok(self.final_score(position));
        }
        let (tier, key) = self.place(position);
        let stored = Tiers::of(source)?.score(tier, key.into())?;
        Ok(self.0.to_move(position).orient(stored))
    }
}

impl<R: Rules> Table<'_, Keyed<R>> {
    /// The position that play starts from.
    pub fn start(&self) -> R::Position {
        self.game().0.start()
    }
}

impl<R> Sealed for Keyed<R> {}

impl<R: Rules> Playable for Keyed<R> {
    type Position = R::Position;
    type Action = R::Action;
    type Value = Worth;
    type Kind = Scoring;

    const MAY_REPEAT: bool = R::SCORING.counts_plies();

    #[inline]
    fn repeats(&self, earlier: R::Position, later: R::Position) -> bool {
        let rules = &self.0;
        rules.key(earlier) == rules.key(later) && rules.to_move(earlier) == rules.to_move(later)
    }

    #[inline]
    fn to_move(&self, position: R::Position) -> Side {
        self.0.to_move(position)
    }

    #[inline]
    fn moves(&self, position: R::Position) -> impl Iterator<Item = Step<R::Action, R::Position>> {
        self.0
            .moves(position)
            .map(|step| match R::SCORING.counts_plies() {
                true => Step { score: 0, ..step },
                false => step,
            })
    }

    #[inline]
    fn final_score(&self, position: R::Position) -> i64 {
        R::SCORING.of_result(self.0.result(position))
    }

    #[inline]
    fn score_through(&self, step: i64, rest: i64) -> i64 {
        R::SCORING.through(step, rest)
    }

    #[inline]
    fn value(&self, _: R::Position, score: i64) -> Worth {
        R::SCORING.worth(score)
    }

    #[inline]
    fn admit(&self, position: R::Position) -> Result<R::Position, PositionError> {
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
    fn look_up(table: &Table<'_, Self>, position: R::Position) -> Result<i64, Error> {
        table.game().score(table.source(), position)
    }
}
