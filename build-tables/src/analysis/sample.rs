//! Positions drawn at random.

use std::ops::ControlFlow;

use retrotab::any::Position;
use retrotab::internal::Random;
use retrotab::{AnyTable, Error, GameName, with_built_in};

use super::error::{check_room, report};
use super::listing::{Listing, Scope};
use super::trail::Reached;
use super::{AnalysisError, Dataset, Found};
use crate::Progress;
use crate::progress::Watcher;

/// About what a draw takes, with its text.
const BYTES_A_DRAW: usize = 400;

/// So many independent and exactly uniform draws from the [positions](super::positions), or from
/// those whose shortest way from a start has `ply` moves. The same seed gives the same draws.
///
/// # Errors
///
/// [`AnalysisError::Empty`] if there is nothing to draw, and the refusal of too large a request.
pub fn sample(
    table: &AnyTable<'_>,
    count: usize,
    seed: u64,
    ply: Option<usize>,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Vec<Found>, AnalysisError> {
    let scope = Scope {
        ply,
        ..Scope::WRITTEN
    };
    let drawn = draw(table, scope, count, seed, &mut watcher)?;
    let write = |(nth, at): (u64, Reached)| {
        report(&mut watcher, nth, count as u64)?;
        Ok(at.found(table)?)
    };
    (0..).zip(drawn).map(write).collect()
}

pub fn draw(
    table: &AnyTable<'_>,
    scope: Scope,
    count: usize,
    seed: u64,
    watcher: &mut Watcher<'_>,
) -> Result<Vec<Reached>, AnalysisError> {
    check_room(count as u64, BYTES_A_DRAW)?;
    if let Ok(game) = table.built_in() {
        return with_built_in!(game, game => {
            let dataset = Dataset::new(game, scope.ply, false)?;
            let draws = dataset.draws(seed, || report(watcher, 0, count as u64));
            let erase = |at| Reached::start(Position::of_indexed(game, at), None);
            draws.take(count).map(|at| at.map(erase)).collect()
        });
    }
    let total = match (scope.ply, table.index()) {
        (None, None) => table.file().positions(),
        _ => count_all(table, scope, watcher)?,
    };
    if total == 0 {
        let ply = scope.ply.unwrap_or(0);
        return Err(AnalysisError::Empty { ply });
    }
    let mut listing = Listing::new(table, scope)?;
    if scope.ply.is_none() {
        listing.check_size(table)?;
    }
    // The places are drawn first, and one pass through the list then picks them up.
    let mut random = Random(seed);
    let mut places = Vec::from_iter((0..count).map(|nth| (random.below(total), nth)));
    places.sort_unstable();
    let (mut places, mut drawn) = (places.into_iter().peekable(), vec![None; count]);
    let mut passed = 0;
    while let Some(&(wanted, _)) = places.peek() {
        report(watcher, passed, total)?;
        let Some(run) = listing.next_run(table)? else {
            let game = GameName::try_from(table.file().game_name())?;
            return Err(Error::ChangedRules { game }.into());
        };
        match run.known_len() {
            Some(len) if passed + len <= wanted => passed += len,
            _ => run.visit(table, &mut |_, at| {
                while let Some((_, nth)) = places.next_if(|&(place, _)| place == passed) {
                    drawn[nth] = Some(at()?);
                }
                passed += 1;
                Ok(())
            })?,
        }
    }
    Ok(drawn.into_iter().flatten().collect())
}

fn count_all(
    table: &AnyTable<'_>,
    scope: Scope,
    watcher: &mut Watcher<'_>,
) -> Result<u64, AnalysisError> {
    let (mut listing, mut total) = (Listing::new(table, scope)?, 0);
    while let Some(run) = listing.next_run(table)? {
        total += run.known_len().unwrap_or(0);
        report(watcher, total, listing.likely)?;
    }
    Ok(total)
}
