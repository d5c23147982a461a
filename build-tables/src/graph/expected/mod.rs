//! Solving a game with dice, tier by tier from the last, into proven bounds on every value.
//!
//! Each side has a lower bound on what it can expect from each position. The bounds are *proven* if
//! each is at most what one step of play gives from the bounds that follow, and strictly less
//! wherever it is above 0. A side that always moves to its best bound then never loses any of it on
//! average. Nor can it be left waiting for ever for a gain, since each step of waiting adds to what
//! it gets. This needs no knowledge of the game's cycles, and the deep proof checks just this.
//!
//! A tier without moves within it is worked out in one pass. Any other becomes [equations], whose
//! [components] are solved in turn by [iteration].

mod bounds;
mod components;
mod equations;
mod fold;
mod iteration;
mod rows;
mod slots;
mod stalling;
mod table;
mod tolerance;

use std::collections::BTreeMap;

use retrotab::Side;
use retrotab::any::AnyGame;
use retrotab::internal::TurnError;

use crate::buffer::Buffer;
use crate::workers::Workers;
use crate::{BuildError, Fault};
use bounds::{Bounds, LIMIT, Scale};
use components::{Components, has_cycle};
use equations::{Equations, Operand, Row};
pub use fold::Folder;
use iteration::{Iteration, Unsolved};
use rows::{RowBatch, RowMaker};
use slots::Slots;
pub use table::{Certificate, Inspector, find_bounds, settle};
pub use tolerance::Precision;
use tolerance::Tolerance;

/// The keys whose turns a task lists.
const KEYS_A_TASK: usize = 1 << 9;

/// Is told the keys of a tier that are done, and the memory that the solver needs. It may refuse.
type Report<'r> = &'r mut dyn FnMut(usize, u64) -> Result<(), BuildError>;

/// The bounds of a tier's unfinished positions.
struct SolvedTier {
    slots: Slots,
    /// Those of the positions come first.
    bounds: Buffer<Bounds>,
    scale: Scale,
}

impl SolvedTier {
    #[inline]
    fn bounds_of(&self, key: u128) -> Option<Bounds> {
        self.slots.get(key).map(|slot| self.bounds[slot])
    }

    fn bytes(&self) -> u64 {
        self.slots.bytes() + size_of_val(&*self.bounds) as u64
    }
}

enum Failure {
    /// A number at the position of this key does not fit the scale.
    Overflow(u128),
    Build(BuildError),
}

impl<E: Into<BuildError>> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Build(error.into())
    }
}

#[cold]
fn broken(game: &dyn AnyGame, key: u128, fault: Fault) -> BuildError {
    let position = game.describe_key(key);
    BuildError::BrokenGame { position, fault }
}

/// The error for the turn that starts at the position of `key`.
#[cold]
fn turn_error(game: &dyn AnyGame, key: u128, error: TurnError) -> BuildError {
    match error {
        TurnError::Game(error) => error.into(),
        TurnError::Cycle { key } => broken(game, key, Fault::TransientCycle),
        TurnError::TooLong => broken(game, key, Fault::TurnTooLong),
        TurnError::KeyMismatch { expected, found } => {
            broken(game, expected, Fault::KeyMismatch { expected, found })
        }
    }
}

/// Each move reads the bounds of a position that may lie anywhere.
fn on_huge_pages(bounds: Vec<Bounds>) -> Buffer<Bounds> {
    let Some(mut buffer) = Buffer::zeroed(bounds.len() as u64) else {
        return Buffer::Heap(bounds);
    };
    buffer.copy_from_slice(&bounds);
    buffer
}

struct DiceSolver<'d> {
    game: &'d dyn AnyGame,
    workers: &'d Workers,
    scale: Scale,
    tolerance: Tolerance,
    /// The tiers with moves within them that are still to come.
    cyclic_tiers: usize,
    /// The tiers that moves may still lead to.
    solved: BTreeMap<u64, SolvedTier>,
}

impl<'d> DiceSolver<'d> {
    fn new(
        game: &'d dyn AnyGame,
        workers: &'d Workers,
        tolerance: Option<f64>,
        cyclic_tiers: usize,
    ) -> Self {
        DiceSolver {
            game,
            workers,
            scale: Scale::FINEST,
            tolerance: Tolerance::new(tolerance),
            cyclic_tiers,
            solved: BTreeMap::new(),
        }
    }

    /// Solves a tier from its sorted keys, once all that it leads to are solved.
    fn solve(
        &mut self,
        tier: u64,
        keys: &[u128],
        has_moves_within: bool,
        report: Report,
    ) -> Result<(), BuildError> {
        let (slots, tolerance) = (Slots::of(keys), self.tolerance);
        let higher: u64 = self.solved.values().map(SolvedTier::bytes).sum();
        let held = higher + slots.bytes() + size_of_val(keys) as u64;
        let report = &mut |done, bytes| report(done, held + bytes);
        let within = has_moves_within.then_some((&slots, keys.len()));
        let bounds = loop {
            match self.bounds_of_tier(tier, keys, within, report) {
                Ok(bounds) => break bounds,
                Err(Failure::Build(error)) => return Err(error),
                Err(Failure::Overflow(key)) => {
                    let too_large = || broken(self.game, key, Fault::ValueTooLarge);
                    self.scale = self.scale.coarser().ok_or_else(too_large)?;
                    self.tolerance = tolerance;
                }
            }
        };
        self.cyclic_tiers -= usize::from(has_moves_within);
        let solved = SolvedTier {
            slots,
            bounds,
            scale: self.scale,
        };
        self.solved.insert(tier, solved);
        Ok(())
    }

    fn bounds_of_tier(
        &mut self,
        tier: u64,
        keys: &[u128],
        within: Option<(&Slots, usize)>,
        report: Report,
    ) -> Result<Buffer<Bounds>, Failure> {
        let maker = RowMaker {
            game: self.game,
            scale: self.scale,
            higher: &self.solved,
            tier,
            within,
        };
        let (mut equations, mut bounds, mut movers) = (Equations::default(), vec![], vec![]);
        if within.is_some() {
            report(0, (keys.len() * size_of::<(Row, Bounds)>()) as u64)?;
            equations.rows.resize(keys.len(), Row::default());
            bounds.resize(keys.len(), [0; 2]);
        }
        let take = |part: Result<RowBatch, Failure>| {
            let part = part?;
            if bounds.len() + part.further.len() >= Operand::MOST_SLOTS {
                let positions = keys.len() as u64;
                return Err(BuildError::TierTooLarge { tier, positions }.into());
            }
            self.tolerance.extremes.join(part.results);
            part.append_to(&mut equations, &mut bounds, &mut movers, keys.len());
            let done = if within.is_some() { 0 } else { movers.len() };
            let bytes = equations.bytes() + size_of_val(&*bounds) as u64;
            Ok::<_, Failure>(report(done, bytes)?)
        };
        (self.workers).stream(keys.chunks(KEYS_A_TASK), 4, |keys| maker.part(keys), take)?;

        let mut bounds = on_huge_pages(bounds);
        match within {
            Some(_) => self.solve_equations(&equations, &mut bounds, keys, &movers, report)?,
            None => (0..keys.len()).for_each(|at| self.note(keys[at], movers[at], bounds[at])),
        }
        Ok(bounds)
    }

    fn solve_equations(
        &mut self,
        equations: &Equations,
        bounds: &mut Buffer<Bounds>,
        keys: &[u128],
        movers: &[Side],
        report: Report,
    ) -> Result<(), Failure> {
        // Beside the bounds, the iteration keeps three of their states.
        let a_slot = Components::BYTES_A_SLOT.max(8 + 3 * size_of::<Bounds>() as u64);
        let bytes = equations.bytes() + bounds.len() as u64 * (a_slot + size_of::<Bounds>() as u64);
        report(0, bytes)?;
        let mut components = Components::of(equations);
        let cyclic = components.iter_mut().filter(|it| has_cycle(equations, it));
        let (mut cyclic, scale, mut done) = (cyclic.count(), self.scale, 0);
        let (mut lowest, mut is_in) = (Buffer::Heap(Vec::new()), vec![false; bounds.len()]);
        let key_of = |slot: u32| *keys.get(slot as usize).unwrap_or(&keys[0]);
        for slots in components.iter_mut() {
            if has_cycle(equations, slots) {
                iteration::arrange(equations, slots);
                let terms = slots.iter().map(|&it| equations.terms_of(it).len() as u64);
                let mut iteration = Iteration {
                    equations,
                    slots,
                    bounds,
                    lowest: &mut lowest,
                    scale,
                    movers,
                    tolerance: &self.tolerance,
                    sharers: (cyclic * self.cyclic_tiers) as f64,
                    workers: self.workers,
                    report: &mut || report(done, bytes),
                    terms: terms.sum(),
                    sweeps: 0,
                };
                let margin = iteration.solve().map_err(|unsolved| {
                    let fault = |slot, fault| broken(self.game, key_of(slot), fault).into();
                    match unsolved {
                        Unsolved::Overflow(slot) => Failure::Overflow(key_of(slot)),
                        Unsolved::EndlessGain(slot) => fault(slot, Fault::EndlessGain),
                        Unsolved::Unsettled(slot) => fault(slot, Fault::Unsettled),
                        Unsolved::Stopped(error) => error.into(),
                    }
                })?;
                cyclic -= 1;
                let mut can_stall = |slack| {
                    stalling::can_stall(equations, slots, (bounds, scale), slack, &mut is_in)
                };
                if can_stall(i64::MAX) {
                    let slack = scale.units(8.0 * self.tolerance.get());
                    let visible = if can_stall(slack) { margin } else { slack };
                    let step = &mut self.tolerance.greatest_step;
                    *step = step.min(scale.real(visible) / 4.0);
                }
            } else {
                let found = equations.evaluate(slots[0], bounds, scale);
                if found.iter().any(|bound| bound.abs() >= LIMIT) {
                    return Err(Failure::Overflow(key_of(slots[0])));
                }
                bounds[slots[0] as usize] = found.map(|bound| bounds::strict(bound, 1));
            }
            for slot in slots
                .iter()
                .map(|&slot| slot as usize)
                .filter(|&it| it < keys.len())
            {
                self.note(keys[slot], movers[slot], bounds[slot]);
                done += 1;
                if done % (1 << 12) == 0 {
                    report(done, bytes)?;
                }
            }
        }
        Ok(())
    }

    /// Counts a solved position against the tolerance.
    #[inline]
    fn note(&mut self, key: u128, mover: Side, bounds @ [low, other]: Bounds) {
        let (tolerance, scale) = (&mut self.tolerance, self.scale);
        (tolerance.extremes).add(mover, scale.real(low), scale.real(-other));
        let gap = scale.real(bounds::gap(bounds));
        if gap >= tolerance.widest_gap {
            (tolerance.widest_gap, tolerance.least_certain) = (gap, Some(key));
        }
    }
}
