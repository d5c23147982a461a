//! How many positions have each value.

use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use retrotab::any::{Kind, Label, Position};
use retrotab::built_in::BuiltIn;
use retrotab::rules::Scoring;
use retrotab::{AnyTable, Error, Worth, with_built_in};
use rustc_hash::FxHashMap;

use super::error::report;
use super::listing::{Listing, Scope};
use super::trail::Reached;
use super::{AnalysisError, Found, Outcome, for_mover};
use crate::Progress;
use crate::progress::Watcher;

/// In a game for points with more values than this, neighbours share a row.
const MOST_ROWS: usize = 1 << 18;

/// What [`stats`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The positions in all the rows.
    pub positions: u64,
    /// Wins, the draw and losses, each by plies. In a game for points the least value comes first.
    pub rows: Vec<Row>,
    /// The moves from the start, best first, or the outcomes of its throw.
    pub openings: Vec<Opening>,
}

/// The positions that have one value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// That value, [for the mover](for_mover).
    pub value: Worth,
    /// The same, unless a game for points has over 262,144 values. A row then has all up to this.
    pub up_to: Worth,
    /// How many they are.
    pub positions: u64,
    /// The first of them that has `value`.
    pub example: Found,
}

/// The first moves that lead to one position, or to its mirror images.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opening {
    /// Their names.
    pub moves: Vec<String>,
    /// Their value for the side that starts.
    pub value: Worth,
}

impl Stats {
    /// The row of the wins that take longest.
    pub fn longest_win(&self) -> Option<&Row> {
        let is_win = |row: &&Row| !row.value.is_sum() && Outcome::of(row.value) == Outcome::Win;
        self.rows.iter().rfind(is_win)
    }
}

/// Counts the [positions](super::positions) by their values, on all cores.
///
/// # Errors
///
/// Damage, a failure of the rules, or the refusal of a table that is too large.
pub fn stats(
    table: &AnyTable<'_>,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Stats, AnalysisError> {
    let histogram = count_all(table, &mut watcher)?;
    let mut bins = Vec::from_iter(histogram.bins);
    bins.sort_unstable_by_key(|(rank, _)| *rank);
    let (mut rows, positions) = (Vec::new(), bins.iter().map(|(_, bin)| bin.positions).sum());
    for (_, bin) in bins {
        report(&mut watcher, positions, positions)?;
        rows.push(Row {
            value: bin.least,
            up_to: bin.greatest,
            positions: bin.positions,
            example: bin.example.found(table)?,
        });
    }
    let openings = openings(table)?;
    Ok(Stats {
        positions,
        rows,
        openings,
    })
}

fn count_all(table: &AnyTable<'_>, watcher: &mut Watcher<'_>) -> Result<Histogram, AnalysisError> {
    let mut listing = Listing::new(table, Scope::WRITTEN)?;
    listing.check_size(table)?;
    let finished = (table.scoring().counts_plies()).then(|| listing.split_off_finished());
    let mut all = count(table, listing, 0, watcher, |_| false)?;
    let Some(finished) = finished.flatten() else {
        return Ok(all);
    };
    // The table counts each outcome, so its finished positions are needed only as examples.
    let summary = table.by_key()?.summary();
    let mut missing = [summary.wins, summary.draws, summary.losses];
    for bin in all.bins.values() {
        let missing = &mut missing[Outcome::of(bin.least) as usize];
        *missing = missing.saturating_sub(bin.positions);
    }
    let has_examples = |parts: &[Histogram]| {
        let bins = || parts.iter().flat_map(|part| part.bins.values());
        let is_met = |outcome| bins().any(|bin| Outcome::of(bin.least) == outcome);
        (Outcome::ALL.into_iter()).all(|it| missing[it as usize] == 0 || is_met(it))
    };
    let done = all.bins.values().map(|bin| bin.positions).sum();
    let mut ends = count(table, finished, done, watcher, has_examples)?;
    if has_examples(std::slice::from_ref(&ends)) {
        for bin in ends.bins.values_mut() {
            bin.positions = missing[Outcome::of(bin.least) as usize];
        }
    }
    // These come last in the list.
    ends.bins.values_mut().for_each(|bin| bin.run = u64::MAX);
    all.absorb(ends);
    Ok(all)
}

/// Counts a list, until it ends or the threads' parts are `enough`.
fn count(
    table: &AnyTable<'_>,
    mut listing: Listing<'_>,
    mut done: u64,
    watcher: &mut Watcher<'_>,
    enough: impl Fn(&[Histogram]) -> bool,
) -> Result<Histogram, AnalysisError> {
    let parts = Mutex::new(Vec::<Histogram>::new());
    let parts = || parts.lock().unwrap_or_else(PoisonError::into_inner);
    while !enough(&parts()) {
        let counts = listing.next_batch(table, |number, run| {
            let (mut part, mut count) = (parts().pop().unwrap_or_default(), 0);
            run.visit(table, &mut |value, at| {
                count += 1;
                part.count(value, number, at)
            })?;
            parts().push(part);
            Ok(count)
        })?;
        let Some(counts) = counts else { break };
        done += counts.iter().sum::<u64>();
        report(watcher, done, listing.likely)?;
    }
    let mut all = Histogram::default();
    parts().drain(..).for_each(|part| all.absorb(part));
    Ok(all)
}

#[derive(Default)]
struct Histogram {
    /// A value's bin is its rank without the lowest `shift` bits.
    bins: FxHashMap<i64, Bin>,
    shift: u32,
}

struct Bin {
    least: Worth,
    greatest: Worth,
    positions: u64,
    example: Reached,
    /// The number of the example's run. The earliest is kept, whichever thread had it.
    run: u64,
}

/// A number that puts values in the order of the rows.
#[inline]
fn rank(value: Worth) -> i64 {
    match value {
        Worth::Sum(sum) => sum,
        Worth::Expected(mean) => Scoring::of_mean(mean),
        _ => (Outcome::of(value) as i64) << u32::BITS | i64::from(value.plies().unwrap_or(0)),
    }
}

impl Histogram {
    #[inline]
    fn count(
        &mut self,
        value: Worth,
        run: u64,
        at: &dyn Fn() -> Result<Reached, Error>,
    ) -> Result<(), Error> {
        match self.bins.get_mut(&(rank(value) >> self.shift)) {
            Some(bin) if (rank(bin.least), bin.run) <= (rank(value), run) => {
                bin.positions += 1;
                bin.reach(value);
            }
            _ => self.add(Bin {
                least: value,
                greatest: value,
                positions: 1,
                example: at()?,
                run,
            }),
        }
        Ok(())
    }

    fn add(&mut self, mut bin: Bin) {
        let is_sum = bin.least.is_sum();
        match self.bins.entry(rank(bin.least) >> self.shift) {
            Entry::Vacant(place) => drop(place.insert(bin)),
            Entry::Occupied(place) => {
                let kept = place.into_mut();
                if (rank(bin.least), bin.run) < (rank(kept.least), kept.run) {
                    std::mem::swap(kept, &mut bin);
                }
                kept.positions += bin.positions;
                kept.reach(bin.greatest);
            }
        }
        if is_sum && self.bins.len() > MOST_ROWS {
            self.widen(self.shift + 1);
        }
    }

    fn widen(&mut self, shift: u32) {
        self.shift = shift;
        let bins = std::mem::take(&mut self.bins);
        bins.into_values().for_each(|bin| self.add(bin));
    }

    fn absorb(&mut self, other: Histogram) {
        if other.shift > self.shift {
            self.widen(other.shift);
        }
        other.bins.into_values().for_each(|bin| self.add(bin));
    }
}

impl Bin {
    #[inline]
    fn reach(&mut self, value: Worth) {
        if rank(value) > rank(self.greatest) {
            self.greatest = value;
        }
    }
}

fn openings(table: &AnyTable<'_>) -> Result<Vec<Opening>, Error> {
    let start = table.start()?;
    let (node, labels) = (*start.node(), table.rules().labels(&start)?);
    let (mut openings, mut places) = (Vec::new(), FxHashMap::default());
    // A puzzle that starts solved has no first move to choose.
    for each in table.moves(start)?.filter(|_| node.kind != Kind::Goal) {
        let (moves, value) = (Vec::new(), for_mover(each.value, node.mover));
        let class = (class_of(table, &each.next)?, rank(value));
        let place = *places.entry(class).or_insert_with(|| {
            openings.push(Opening { moves, value });
            openings.len() - 1
        });
        let name = Label::nth(&labels, each.action)?.printed();
        openings[place].moves.push(name);
    }
    Ok(openings)
}

/// A number that a position shares with its images.
fn class_of(table: &AnyTable<'_>, position: &Position) -> Result<u128, Error> {
    let Ok(game) = table.built_in() else {
        return Ok(position.node().key);
    };
    let image = with_built_in!(game, game => {
        Position::of_indexed(game, game.canonical(*position.state()?))
    });
    Ok(image.node().key)
}
