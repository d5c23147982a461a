//! How the tolerance is spent. A thirty-second of it is for the gap between a position's bounds,
//! and most of the rest is for rounding the value to the table's step.

use retrotab::Side;
use retrotab::any::AnyGame;

use crate::BuildError;

/// The tolerance, as a part of the values' range, unless a build asks for another.
const USUAL: f64 = 1e-7;
/// The parts of the tolerance that are the widest gap, and the slack in the stated error. The slack
/// is wider than the gap so that a proof may find other bounds than the build did.
const GAP: f64 = 1.0 / 32.0;
const SLACK: f64 = 1.0 / 8.0;
/// A probe works in floats, whose rounding must stay far below the tolerance.
const FINEST_TOLERANCE: f64 = 1.0 / (1_u64 << 44) as f64;

/// The least and the greatest of some values, from the first player's side.
#[derive(Clone, Copy, Debug)]
pub struct Extremes(f64, f64);

impl Default for Extremes {
    fn default() -> Self {
        Extremes(f64::INFINITY, f64::NEG_INFINITY)
    }
}

impl Extremes {
    /// Adds a value that is known, for its mover, to lie between `low` and `high`. It is taken to
    /// be no more extreme than it has to be.
    #[inline]
    pub fn add(&mut self, mover: Side, low: f64, high: f64) {
        match mover {
            Side::Max => self.join(Extremes(high, low)),
            Side::Min => self.join(Extremes(-low, -high)),
        }
    }

    #[inline]
    pub fn join(&mut self, other: Extremes) {
        *self = Extremes(self.0.min(other.0), self.1.max(other.1));
    }

    fn magnitude(self) -> f64 {
        (-self.0).max(self.1).max(1.0)
    }
}

/// The tolerance of a build, and what has been used of it so far.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    asked: Option<f64>,
    pub extremes: Extremes,
    /// The widest gap yet, and the key of the position that has it.
    pub widest_gap: f64,
    pub least_certain: Option<u128>,
    /// The greatest step with which best moves keep making progress.
    pub greatest_step: f64,
}

/// What a table records of its precision.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    /// A power of two, of which every stored value is a multiple.
    pub step: f64,
    pub error: f64,
}

impl Precision {
    /// The tolerance with which a proof finds bounds that fit within the error.
    pub fn tolerance_of_proof(self) -> f64 {
        (self.error - self.step / 2.0) / SLACK
    }
}

impl Tolerance {
    pub fn new(asked: Option<f64>) -> Tolerance {
        Tolerance {
            asked,
            extremes: Extremes::default(),
            widest_gap: 0.0,
            least_certain: None,
            greatest_step: f64::INFINITY,
        }
    }

    /// The tolerance, which only grows as more values are known.
    pub fn get(&self) -> f64 {
        let range = (self.extremes.1 - self.extremes.0).max(1.0);
        self.asked.unwrap_or(USUAL * range)
    }

    /// What a component may add to the widest gap, when so many are still to come.
    pub fn share(&self, components: f64) -> f64 {
        (GAP * self.get() - self.widest_gap).max(0.0) / components
    }

    /// The precision of the table, once every tier is solved.
    pub fn precision(&self, game: &dyn AnyGame) -> Result<Precision, BuildError> {
        let (tolerance, magnitude) = (self.get(), self.extremes.magnitude());
        let least = (self.widest_gap / GAP).max(FINEST_TOLERANCE * magnitude);
        if let Some(key) = self.least_certain.filter(|_| least > tolerance) {
            let position = game.describe_key(key);
            return Err(BuildError::ToleranceTooFine {
                tolerance,
                least,
                position,
            });
        }
        let step = (2.0 * (1.0 - SLACK) * tolerance).min(self.greatest_step);
        let step = step.clamp(2.0 * f64::EPSILON * magnitude, 4.0 * magnitude);
        // Without its fraction's bits, a float is the power of two at or below it.
        let step = f64::from_bits(step.to_bits() & f64::INFINITY.to_bits());
        let error = (step / 2.0 + SLACK * tolerance).min(tolerance);
        Ok(Precision { step, error })
    }
}
