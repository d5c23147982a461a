//! Finding the bounds of a component that has cycles.
//!
//! The usual way is value iteration in which every row charges both sides a small *margin*. Once a
//! sweep lowers no bound by more than half of the margin, each bound is strictly below what its row
//! gives, which proves it. The gap is then about the margin times the length of play.
//!
//! Where best play can go round for ever, the margin is charged for ever too, and the bounds never
//! come to rest. Such a component is solved [carefully](Iteration::descend) instead, unless its sum
//! is found to [grow without limit](Iteration::endless_gain).

use retrotab::Side;

use super::bounds::{self, Bounds, LIMIT, Scale};
use super::equations::Equations;
use super::tolerance::Tolerance;
use crate::BuildError;
use crate::buffer::Buffer;
use crate::workers::Workers;

/// A component of so many slots is worth sorting.
const MEDIUM: usize = 1 << 8;
/// A component of so many slots is swept in rounds, which the threads share.
const LARGE: usize = 1 << 13;
const SLOTS_A_TASK: usize = 1 << 9;
/// The progress callback is called after about so many terms.
const TERMS_A_REPORT: u64 = 1 << 20;
/// A component is given up after so many terms, or so many sweeps if that is more work.
const MOST_TERMS: u64 = 1 << 32;
const LEAST_SWEEPS: u64 = 1 << 14;

/// Why a component was not solved. A number is a slot that shows it.
pub enum Unsolved {
    Overflow(u32),
    EndlessGain(u32),
    Unsettled(u32),
    Stopped(BuildError),
}

/// The most that a sweep lowered and raised a bound, and the largest bound that it left.
#[derive(Clone, Copy, Default)]
struct Change {
    fall: i64,
    rise: i64,
    largest: i64,
}

impl Change {
    #[inline(always)]
    fn note(&mut self, old: Bounds, new: Bounds) {
        for side in 0..2 {
            self.join(Change {
                fall: old[side] - new[side],
                rise: new[side] - old[side],
                largest: new[side].abs(),
            });
        }
    }

    #[inline(always)]
    fn join(&mut self, other: Change) {
        self.fall = self.fall.max(other.fall);
        self.rise = self.rise.max(other.rise);
        self.largest = self.largest.max(other.largest);
    }
}

/// The work on one component.
pub struct Iteration<'i> {
    pub equations: &'i Equations,
    pub slots: &'i [u32],
    pub bounds: &'i mut Buffer<Bounds>,
    /// For each slot of the tier, or else empty: the lowest bounds that there are.
    pub lowest: &'i mut Buffer<Bounds>,
    pub scale: Scale,
    /// Those of the tier's stored positions.
    pub movers: &'i [Side],
    pub tolerance: &'i Tolerance,
    /// The components that share what is left of the tolerance.
    pub sharers: f64,
    pub workers: &'i Workers,
    pub report: &'i mut dyn FnMut() -> Result<(), BuildError>,
    pub terms: u64,
    pub sweeps: u64,
}

/// Puts the slots of a component in a good order for sweeps.
pub fn arrange(equations: &Equations, slots: &mut [u32]) {
    if slots.len() < MEDIUM {
        return;
    }
    // The order of the keys suits the cache, and values spread fastest against the flow of play.
    slots.sort_unstable();
    let flow = |&slot: &u32| {
        let terms = equations.terms_of(slot).iter();
        terms.map(move |term| term.operand.slot().cmp(&(slot as usize)) as i64)
    };
    if slots.iter().step_by(16).flat_map(flow).sum::<i64>() > 0 {
        slots.reverse();
    }
}

impl Iteration<'_> {
    /// Leaves proven bounds. Returns how far each one that is above 0 lies below what its row gives.
    pub fn solve(&mut self) -> Result<i64, Unsolved> {
        let mut margin = (self.scale.units(self.tolerance.share(self.sharers)) / 32).max(2);
        margin = margin.min(self.scale.units(1.0 / 256.0).max(2));
        let mut window = 8;
        loop {
            let mut states = vec![self.state()];
            for _ in 0..2 {
                if self.iterate(&mut margin, window)? {
                    return Ok(margin / 2);
                }
                states.push(self.state());
            }
            let (shrinking, leap) = leap(&states, 2 * window);
            if !shrinking {
                if let Some(slot) = self.endless_gain(window)? {
                    return Err(Unsolved::EndlessGain(slot));
                }
                if let Some(grid) = self.descend(16 * window)? {
                    return Ok(grid);
                }
            }
            for (nth, &slot) in self.slots.iter().enumerate() {
                self.bounds[slot as usize] = [0, 1].map(|side| {
                    let (before, now) = (states[1][nth][side], states[2][nth][side]);
                    let ahead = now.saturating_add((leap * (now - before) as f64) as i64);
                    ahead.clamp(-LIMIT, LIMIT)
                });
            }
            window *= 2;
        }
    }

    fn state(&self) -> Vec<Bounds> {
        Vec::from_iter(self.slots.iter().map(|&slot| self.bounds[slot as usize]))
    }

    /// Does up to so many sweeps of value iteration, and says whether the bounds are good.
    fn iterate(&mut self, margin: &mut i64, sweeps: u64) -> Result<bool, Unsolved> {
        for _ in 0..sweeps {
            let charge = *margin;
            let change = self.bounded_sweep(|_, bound| bound - charge)?;
            if change.fall > charge / 2 {
                continue;
            }
            let excess = self.excess();
            let is_at_rest = change.rise <= charge / 8;
            if excess <= 1.0 || is_at_rest && charge == 2 {
                return Ok(true);
            }
            if is_at_rest {
                *margin = ((charge as f64 / (2.0 * excess).max(4.0)) as i64).max(2);
            }
        }
        Ok(false)
    }

    /// What the component adds to the widest gap, against its share of the tolerance.
    fn excess(&self) -> f64 {
        let (mut tolerance, mut widest) = (*self.tolerance, 0);
        for &slot in self.slots {
            let bounds @ [low, other] = self.bounds[slot as usize];
            widest = widest.max(bounds::gap(bounds));
            if let Some(&mover) = self.movers.get(slot as usize) {
                (tolerance.extremes).add(mover, self.scale.real(low), self.scale.real(-other));
            }
        }
        let share = tolerance.share(self.sharers).max(f64::MIN_POSITIVE);
        (self.scale.real(widest) - tolerance.widest_gap) / share
    }

    /// Solves a component in which play may go on for ever. Only a bound above 0 is charged, since
    /// endless play is worth 0, and bounds only fall, to the multiples of a grid. They come to rest
    /// at the best proven bounds below those that they started from. So each round raises them
    /// towards the other side's bounds again, and then lets them fall on a finer grid.
    ///
    /// Returns the last grid, or `None` if a round needs more than `patience` sweeps.
    fn descend(&mut self, patience: u64) -> Result<Option<i64>, Unsolved> {
        let sizes = self.state().into_iter().flatten().map(i64::abs);
        let largest = sizes.fold(self.scale.units(1.0), i64::max);
        let mut grid = 1 << (largest / (patience as i64 / 16)).max(1).ilog2();
        loop {
            let lower = |old: i64, bound| old.min(bounds::strict(bound, grid));
            for sweep in 1.. {
                let change = self.sweep(self.scale, lower)?;
                if change.largest >= LIMIT || sweep > patience {
                    return Ok(None);
                } else if change.fall == 0 {
                    break;
                }
            }
            if self.excess() <= 1.0 {
                return Ok(Some(grid));
            } else if grid == 1 {
                return Ok(None);
            }
            grid = (grid / 4).max(1);
            let lift = grid.saturating_mul(patience as i64 / 2);
            for &slot in self.slots {
                let bounds = &mut self.bounds[slot as usize];
                let lift = lift.min(bounds::gap(*bounds));
                *bounds = bounds.map(|bound| bound + lift);
            }
        }
    }

    /// A slot from which one side can gain for ever. Leaving the component is made ruinous for both
    /// sides, and so is every bound that fails to rise in so many sweeps. If the others all still
    /// rise, they will do so again and again.
    fn endless_gain(&mut self, sweeps: u64) -> Result<Option<u32>, Unsolved> {
        let scale = self.scale.min(Scale(24));
        let mut start = self.state();
        start
            .iter_mut()
            .for_each(|it| *it = scale.of_bounds(*it, self.scale));
        if self.lowest.is_empty() {
            *self.lowest = Buffer::Heap(vec![[-LIMIT; 2]; self.bounds.len()]);
        }
        std::mem::swap(self.bounds, self.lowest);
        let mut gaining = None;
        for _ in 0..8 {
            for (&slot, &bounds) in self.slots.iter().zip(&start) {
                self.bounds[slot as usize] = bounds;
            }
            for _ in 0..sweeps {
                self.sweep(scale, |old, bound| if old == -LIMIT { old } else { bound })?;
            }
            let (mut all_rose, mut first) = (true, None);
            for (&slot, start) in self.slots.iter().zip(&mut start) {
                for (start, now) in start.iter_mut().zip(self.bounds[slot as usize]) {
                    if now > *start {
                        first = Some(slot.min(first.unwrap_or(slot)));
                    } else {
                        all_rose &= std::mem::replace(start, -LIMIT) == -LIMIT;
                    }
                }
            }
            if all_rose || first.is_none() {
                gaining = first;
                break;
            }
        }
        for &slot in self.slots {
            self.bounds[slot as usize] = [-LIMIT; 2];
        }
        std::mem::swap(self.bounds, self.lowest);
        Ok(gaining)
    }

    /// A sweep after which no bound may be at the limit.
    fn bounded_sweep(
        &mut self,
        lower: impl Fn(i64, i64) -> i64 + Sync,
    ) -> Result<Change, Unsolved> {
        let change = self.sweep(self.scale, lower)?;
        match change.largest < LIMIT {
            true => Ok(change),
            false => Err(Unsolved::Overflow(self.first_slot())),
        }
    }

    /// The least slot is a stored position, since every cycle has one.
    fn first_slot(&self) -> u32 {
        self.slots.iter().copied().fold(u32::MAX, u32::min)
    }

    /// Works every slot out again. `lower` takes an old bound and what the row gives for it.
    fn sweep(
        &mut self,
        scale: Scale,
        lower: impl Fn(i64, i64) -> i64 + Sync,
    ) -> Result<Change, Unsolved> {
        self.sweeps += 1;
        if self.sweeps > LEAST_SWEEPS && self.sweeps * (self.terms + 256) > MOST_TERMS {
            return Err(Unsolved::Unsettled(self.first_slot()));
        }
        let (equations, mut change) = (self.equations, Change::default());
        let next = |slot: u32, bounds: &[Bounds], change: &mut Change| {
            let (old, new) = (
                bounds[slot as usize],
                equations.evaluate(slot, bounds, scale),
            );
            let bound = |side: usize| lower(old[side], new[side]).clamp(-LIMIT, LIMIT);
            let new = [bound(0), bound(1)];
            change.note(old, new);
            new
        };
        if self.slots.len() < LARGE {
            if self.sweeps * self.terms % TERMS_A_REPORT < self.terms {
                (self.report)().map_err(Unsolved::Stopped)?;
            }
            for &slot in self.slots {
                self.bounds[slot as usize] = next(slot, self.bounds, &mut change);
            }
            return Ok(change);
        }
        // A round reads only what earlier rounds wrote, so the threads cannot change the result.
        let round_len = (self.slots.len() / 64).clamp(4 * SLOTS_A_TASK, 256 * SLOTS_A_TASK);
        for round in self.slots.chunks(round_len) {
            let (tasks, bounds) = (round.chunks(SLOTS_A_TASK).collect(), &**self.bounds);
            let work = |task: &[u32]| {
                let mut change = Change::default();
                let new = Vec::from_iter(task.iter().map(|&slot| next(slot, bounds, &mut change)));
                (new, change)
            };
            let results = self.workers.map(tasks, work);
            let bounds = &mut **self.bounds;
            for (task, (new, changed)) in round.chunks(SLOTS_A_TASK).zip(results) {
                change.join(changed);
                for (&slot, new) in task.iter().zip(new) {
                    bounds[slot as usize] = new;
                }
            }
            (self.report)().map_err(Unsolved::Stopped)?;
        }
        Ok(change)
    }
}

/// Looks at the two moves between three states. Says whether the second is clearly the shorter, and
/// how many times its length is still to go if they keep shrinking so, as in Aitken's method. That
/// is at most `most`, and 0 unless the moves point the same way.
fn leap(states: &[Vec<Bounds>], most: u64) -> (bool, f64) {
    let [a, b, c] = [0, 1, 2].map(|nth| states[nth].as_flattened());
    let (mut first, mut both, mut second) = (0.0, 0.0, 0.0);
    for ((a, b), c) in a.iter().zip(b).zip(c) {
        let (earlier, later) = ((b - a) as f64, (c - b) as f64);
        first += earlier * earlier;
        both += earlier * later;
        second += later * later;
    }
    let is_shrinking = second < first * (1.0 - 2.0 / most as f64);
    let is_straight = both * both > 0.99 * first * second && second < both;
    match is_straight {
        true => (is_shrinking, (second / (both - second)).min(most as f64)),
        false => (is_shrinking, 0.0),
    }
}
