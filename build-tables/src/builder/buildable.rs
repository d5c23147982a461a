//! The two ways in: a game with an index, and one that has only its rules.

use super::Builder;
use crate::output::{Journal, Sink};
use crate::progress::Watcher;
use crate::{BuildError, Cost, Solvable};

/// A game that [`Builder`] makes a table of: a [`Solvable`] one, [`Keyed`](retrotab::rules::Keyed)
/// or [`Played`](retrotab::rules::Played) rules, or a [`dyn AnyGame`](retrotab::any::AnyGame).
/// Use it as a bound.
pub trait Buildable {
    /// What is known at once of the cost on one thread. That decides whether a build fits, since it
    /// gives up threads to do so.
    #[doc(hidden)]
    fn foreseen_cost(&self, builder: &Builder<'_>) -> Result<Cost, BuildError>;

    #[doc(hidden)]
    fn likely_cost(
        &self,
        builder: &Builder<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Result<Cost, BuildError>;

    #[doc(hidden)]
    fn write_table(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError>;
}

pub struct Written {
    pub positions: u64,
    /// The bytes taken over from an earlier build.
    pub resumed_bytes: u64,
}

impl<G: Solvable> Buildable for G {
    fn foreseen_cost(&self, builder: &Builder<'_>) -> Result<Cost, BuildError> {
        Ok(builder.plan(self)?.1.cost(self, 1))
    }

    fn likely_cost(&self, builder: &Builder<'_>, _: &mut Watcher<'_>) -> Result<Cost, BuildError> {
        let plan = builder.plan(self)?.1;
        Ok(plan.cost(self, plan.threads(builder.threads)))
    }

    fn write_table(
        &self,
        builder: &mut Builder<'_>,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<Written, BuildError> {
        Ok(Written {
            positions: self.foreseen_cost(builder)?.positions,
            resumed_bytes: builder.write(self, sink, journal)?,
        })
    }
}
