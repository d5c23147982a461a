//! The positions that pass some filters.

use std::ops::RangeInclusive;

use retrotab::any::{Kind, Position};
use retrotab::rules::Scoring;
use retrotab::{AnyTable, Error, Worth};

use super::listing::{Listing, Scope, flattened};
use super::{AnalysisError, Found, Outcome, keeps};

/// What a position must be like. The default passes all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// How it ends for the side to move.
    pub outcome: Option<Outcome>,
    /// The plies to a win or a loss. A draw has none.
    pub plies: Option<RangeInclusive<u32>>,
    /// Whether it has several moves, of which exactly one [keeps] the outcome.
    pub only_move: bool,
    /// The search ends once so many have passed.
    pub limit: Option<usize>,
}

impl Filter {
    fn passes(&self, value: Worth) -> bool {
        let is_within =
            |range: &RangeInclusive<u32>| value.plies().is_some_and(|it| range.contains(&it));
        // Every move keeps a loss.
        let is_lost = !value.is_sum() && Outcome::of(value) == Outcome::Loss;
        self.outcome.is_none_or(|it| it == Outcome::of(value))
            && self.plies.as_ref().is_none_or(is_within)
            && !(self.only_move && is_lost)
    }

    fn may_pass_finished(&self) -> bool {
        !self.only_move && self.plies.as_ref().is_none_or(|range| range.contains(&0))
    }
}

/// The [positions](super::positions) that pass a filter, always in the same order. The search runs
/// on all cores, a little ahead of the iterator. An error ends it.
///
/// # Errors
///
/// As for [`Finder::new`].
pub fn find<'t>(
    table: &'t AnyTable<'_>,
    filter: Filter,
) -> Result<impl Iterator<Item = Result<Found, AnalysisError>> + 't, AnalysisError> {
    let mut finder = Finder::new(table, filter)?;
    Ok(flattened(move || finder.next_batch(table)))
}

/// The search of [`find`], for a caller that must keep it beside its table, or stop it while
/// nothing is being found.
pub struct Finder<'a> {
    listing: Listing<'a>,
    filter: Filter,
    left: usize,
}

impl<'a> Finder<'a> {
    /// Begins a search.
    ///
    /// # Errors
    ///
    /// [`AnalysisError::NoPlies`], and with no limit the refusal of a table that is too large.
    pub fn new(table: &AnyTable<'a>, filter: Filter) -> Result<Self, AnalysisError> {
        if filter.plies.is_some() && table.value(table.start()?)?.is_sum() {
            return Err(AnalysisError::NoPlies);
        }
        // With dice, every choice may be a transient position.
        let scope = Scope {
            has_transients: filter.only_move && table.scoring() == Scoring::Expected,
            ..Scope::WRITTEN
        };
        let mut listing = Listing::new(table, scope)?;
        if filter.limit.is_none() {
            listing.check_size(table)?;
        }
        if !filter.may_pass_finished() {
            listing.split_off_finished();
        }
        let left = filter.limit.unwrap_or(usize::MAX);
        Ok(Finder {
            listing,
            filter,
            left,
        })
    }

    /// What a moment's search of the same table finds, which may be nothing. It is `None` at the end.
    ///
    /// # Errors
    ///
    /// Damage, a failure of the rules, or [`AnalysisError::NotEnoughMemory`].
    pub fn next_batch(
        &mut self,
        table: &AnyTable<'a>,
    ) -> Result<Option<Vec<Found>>, AnalysisError> {
        let (filter, left) = (&self.filter, self.left);
        if left == 0 {
            return Ok(None);
        }
        let runs = self.listing.next_batch(table, |_, run| {
            let mut found = Vec::new();
            run.visit(table, &mut |value, at| {
                if found.len() < left && filter.passes(value) {
                    let at = at()?;
                    if !filter.only_move || has_an_only_move(table, &at.position)? {
                        found.push(at.found(table)?);
                    }
                }
                Ok(())
            })?;
            Ok(found)
        })?;
        let found = runs.map(|runs| Vec::from_iter(runs.into_iter().flatten().take(left)));
        self.left -= found.as_ref().map_or(0, Vec::len);
        Ok(found)
    }
}

fn has_an_only_move(table: &AnyTable<'_>, position: &Position) -> Result<bool, Error> {
    if position.node().kind != Kind::Choice {
        return Ok(false);
    }
    // The moves come best first, so the second decides.
    let mut moves = table.moves(position.clone())?;
    let two = moves.next().zip(moves.next());
    Ok(two.is_some_and(|(best, second)| !keeps(best.value, second.value, second.best)))
}
