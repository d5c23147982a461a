//! Questions about a whole game, for either class of table.

use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use retrotab::any::{AnyMove, Label, Written};
use retrotab::{AnyTable, Side, Worth};
use retrotab_build::analysis::{self, Filter, Finder, Found, Outcome, Ply, for_mover};

use crate::errors::Raise;
use crate::rules::{Value, action_or_name, state_or_text};
use crate::source::reading;
use crate::watch::watched;

#[pyclass(frozen, module = "retrotab._native")]
pub struct Questions {
    pub table: Arc<AnyTable<'static>>,
    /// Where a review or a strategy begins.
    pub start: Written,
}

/// The fields of the Python class `Verdict`, in order.
#[derive(IntoPyObject)]
struct Verdict(&'static str, Option<u32>, Value);

impl From<Worth> for Verdict {
    fn from(for_mover: Worth) -> Verdict {
        let outcome = Outcome::of(for_mover).name();
        Verdict(outcome, for_mover.plies(), for_mover.into())
    }
}

type Object = Py<PyAny>;
type RowFields = (Verdict, u64, Object);
type OpeningFields = (Verdict, Vec<String>);
type PlyFields = (Verdict, Object, Object, bool, bool, Option<Object>);
type AdviceFields = (Verdict, Object, Object, usize);

fn object(py: Python<'_>, found: Found) -> PyResult<Object> {
    state_or_text(py, &found.position, found.text)
}

impl Questions {
    fn side(&self, name: &str) -> PyResult<Side> {
        let sides = [Side::Max, Side::Min];
        let is_named = |&side: &Side| self.table.side_name(side).eq_ignore_ascii_case(name);
        sides.into_iter().find(is_named).ok_or_else(|| {
            let [first, second] = sides.map(|side| self.table.side_name(side));
            PyValueError::new_err(format!(
                "expected {first:?} or {second:?} for side, found {name:?}"
            ))
        })
    }

    fn ply_fields(&self, py: Python<'_>, ply: &Ply<'_>, text: String) -> PyResult<PlyFields> {
        let rules = self.table.rules();
        let labels = rules.labels(&ply.from).map_err(Raise::raise)?;
        let action = |each: &AnyMove<'_>| {
            let label = Label::nth(&labels, each.action).map_err(Raise::raise)?;
            action_or_name(py, &each.next, label.name.clone())
        };
        Ok((
            for_mover(ply.played.value, ply.from.node().mover).into(),
            state_or_text(py, &ply.from, text)?,
            action(&ply.played)?,
            ply.better().is_none(),
            ply.keeps(),
            ply.better().map(action).transpose()?,
        ))
    }
}

#[pymethods]
impl Questions {
    fn stats(&self, py: Python<'_>) -> PyResult<(u64, Vec<RowFields>, Vec<OpeningFields>)> {
        let count = || watched(None, |watch| analysis::stats(&self.table, watch));
        let stats = reading(self.table.file(), || py.detach(count))?;
        let rows = (stats.rows.into_iter())
            .map(|row| Ok((row.value.into(), row.positions, object(py, row.example)?)));
        let openings = (stats.openings.into_iter()).map(|it| (it.value.into(), it.moves));
        let rows = rows.collect::<PyResult<_>>()?;
        Ok((stats.positions, rows, openings.collect()))
    }

    fn find(
        &self,
        outcome: Option<&str>,
        plies: Option<(u32, u32)>,
        only_move: bool,
        limit: Option<usize>,
    ) -> PyResult<Search> {
        let named = |name| {
            let outcome = Outcome::ALL.into_iter().find(|it| it.name() == name);
            outcome.ok_or_else(|| {
                let all = Outcome::ALL.map(Outcome::name);
                PyValueError::new_err(format!("expected one of {all:?}, found {name:?}"))
            })
        };
        let filter = Filter {
            outcome: outcome.map(named).transpose()?,
            plies: plies.map(|(least, most)| least..=most),
            only_move,
            limit,
        };
        let begin = || Finder::new(&self.table, filter).map_err(Raise::raise);
        Ok(Search {
            finder: reading(self.table.file(), begin)?,
            table: self.table.clone(),
        })
    }

    fn sample(
        &self,
        py: Python<'_>,
        count: usize,
        seed: u64,
        ply: Option<usize>,
    ) -> PyResult<Vec<Object>> {
        let draw = || {
            watched(None, |it| {
                analysis::sample(&self.table, count, seed, ply, it)
            })
        };
        let drawn = reading(self.table.file(), || py.detach(draw))?;
        drawn.into_iter().map(|found| object(py, found)).collect()
    }

    fn review(&self, py: Python<'_>, moves: &str) -> PyResult<Vec<PlyFields>> {
        reading(self.table.file(), || {
            let (table, mut at) = (&self.table, self.start.clone());
            let plies =
                analysis::review(table, at.position.clone(), moves).map_err(Raise::raise)?;
            let fields = plies.iter().map(|ply| {
                let fields = self.ply_fields(py, ply, at.text.clone())?;
                at = (table.after(at.clone(), [ply.played.action])).map_err(Raise::raise)?;
                Ok(fields)
            });
            fields.collect()
        })
    }

    fn strategy(
        &self,
        py: Python<'_>,
        side: &str,
        depth: Option<usize>,
    ) -> PyResult<Vec<AdviceFields>> {
        let (table, side) = (&*self.table, self.side(side)?);
        let search = || {
            watched(None, |it| {
                analysis::strategy(table, &self.start, side, depth, it)
            })
        };
        let advice = reading(table.file(), || py.detach(search))?;
        let fields = advice.into_iter().map(|it| {
            let action = action_or_name(py, &it.play.next, it.name)?;
            let verdict = for_mover(it.play.value, side).into();
            Ok((verdict, object(py, it.at)?, action, it.depth))
        });
        fields.collect()
    }
}

/// A search that Python goes on with a batch at a time.
#[pyclass(module = "retrotab._native")]
pub struct Search {
    finder: Finder<'static>,
    table: Arc<AnyTable<'static>>,
}

#[pymethods]
impl Search {
    fn next_batch(&mut self, py: Python<'_>) -> PyResult<Option<Vec<Object>>> {
        let Search { finder, table } = self;
        let search = || finder.next_batch(table).map_err(Raise::raise);
        let batch = reading(table.file(), || py.detach(search))?;
        let objects = |batch: Vec<Found>| batch.into_iter().map(|it| object(py, it)).collect();
        batch.map(objects).transpose()
    }
}
