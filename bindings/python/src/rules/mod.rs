//! Games whose rules are a Python object.

mod asked;
mod calls;
mod numbers;
mod walk;

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use retrotab::rules::{KeyTable, Keyed, Scoring};
use retrotab::{Error, Move, Side, Table, TableFile, Worth};
use retrotab_build::verify_deep;

use crate::errors::{Raise, TableError};
use crate::opponent::Opponent;
use crate::solve::Build;
use crate::source::{self, Source};
use crate::watch::watched;
use asked::Asked;
use calls::{Calls, Object};
use walk::{Graph, Walked};

const fn scoring(is_sum: bool) -> Scoring {
    if is_sum {
        Scoring::Sum
    } else {
        Scoring::Outcome
    }
}

#[pyclass(frozen, module = "retrotab._native")]
pub struct RulesTable {
    table: KeyTable<'static>,
    checked: bool,
}

/// The fields of the Python class `RulesMove`, in order.
#[derive(IntoPyObject)]
struct MoveFields<'py>(Object<'py>, i64, Option<u32>, bool, i64, Object<'py>);

enum Question<'o> {
    Moves,
    BestMove,
    BestLine,
    Choice(&'o mut retrotab::Opponent),
}

impl RulesTable {
    fn new(file: TableFile<'static>, calls: &Calls, checked: bool) -> Result<Self, Error> {
        let table = KeyTable::new(file)?;
        table.expect_rules(&calls.name, &calls.parameters)?;
        let table = if checked { table.checked() } else { table };
        Ok(RulesTable { table, checked })
    }

    fn is_sum(&self) -> bool {
        self.table.summary().scoring == Scoring::Sum
    }

    fn joined<R: retrotab::rules::Rules>(&self, rules: R) -> PyResult<Table<'_, Keyed<R>>> {
        let file = TableFile::from_bytes(self.table.file().as_bytes());
        let table = file.and_then(|file| Table::new(file, Keyed(rules)));
        let table = table.map_err(Raise::raise)?;
        Ok(if self.checked { table.checked() } else { table })
    }

    fn ask<'py>(
        &self,
        rules: &Object<'py>,
        state: Object<'py>,
        question: Question<'_>,
    ) -> PyResult<Vec<MoveFields<'py>>> {
        let calls = Calls::of(rules)?;
        source::reading(self.table.file(), || match self.is_sum() {
            true => self.answer(Asked::<true>::about(&calls, state)?, question),
            false => self.answer(Asked::<false>::about(&calls, state)?, question),
        })
    }

    fn answer<'py, const IS_SUM: bool>(
        &self,
        asked: Asked<'_, 'py, IS_SUM>,
        question: Question<'_>,
    ) -> PyResult<Vec<MoveFields<'py>>> {
        let table = self.joined(asked)?;
        let moves: Result<Vec<Move<_>>, Error> = table.value(0).and_then(|_| match question {
            Question::Moves => table.moves(0).map(Vec::from_iter),
            Question::BestMove => table.best_move(0).map(Vec::from_iter),
            Question::BestLine => table.best_line(0).collect(),
            Question::Choice(opponent) => opponent.choose(&table, 0).map(Vec::from_iter),
        });
        let Keyed(asked) = table.game();
        asked.check()?;
        let fields = |each: Move<_>| {
            let (action, next) = (asked.action(each.action), asked.state(each.next));
            let worth: Worth = each.value;
            MoveFields(
                action,
                worth.number(),
                worth.plies(),
                each.best,
                each.score,
                next,
            )
        };
        Ok(moves
            .map_err(Raise::raise)?
            .into_iter()
            .map(fields)
            .collect())
    }

    fn prove<const IS_SUM: bool>(&self, graph: &Graph<'_>) -> PyResult<()> {
        source::reading(self.table.file(), || {
            let table = self.joined(Walked::<IS_SUM>(graph))?;
            watched(None, |watcher| verify_deep(&table, watcher))
        })
    }
}

#[pymethods]
impl RulesTable {
    #[staticmethod]
    fn solve(
        rules: Object<'_>,
        scoring: &str,
        limit: Option<u32>,
        build: &Build,
    ) -> PyResult<Self> {
        let Some(is_sum) = [false, true]
            .into_iter()
            .find(|&it| self::scoring(it).name() == scoring)
        else {
            let message = format!(r#"expected "outcome" or "sum" for scoring, found {scoring:?}"#);
            return Err(PyValueError::new_err(message));
        };
        let (py, calls) = (rules.py(), Calls::of(&rules)?);
        build.check_output()?;
        let graph = Graph::walk(py, &calls, limit, build.progress())?;
        let source = py.detach(|| match is_sum {
            true => build.solve(&Keyed(Walked::<true>(&graph))),
            false => build.solve(&Keyed(Walked::<false>(&graph))),
        })?;
        source.open(|file| RulesTable::new(file, &calls, true))
    }

    #[staticmethod]
    fn open(rules: Object<'_>, path: PathBuf, checked: bool) -> PyResult<Self> {
        let calls = Calls::of(&rules)?;
        Source::Opened(path).open(|file| RulesTable::new(file, &calls, checked))
    }

    #[staticmethod]
    fn read(rules: Object<'_>, path: PathBuf) -> PyResult<Self> {
        let calls = Calls::of(&rules)?;
        let open = |file| RulesTable::new(file, &calls, false);
        rules.py().detach(|| Source::Read(path).open(open))
    }

    #[staticmethod]
    fn from_bytes(rules: Object<'_>, data: &[u8], checked: bool) -> PyResult<Self> {
        let calls = Calls::of(&rules)?;
        Source::Bytes(data.to_vec()).open(|file| RulesTable::new(file, &calls, checked))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        source::to_bytes(py, self.table.file())
    }

    #[getter]
    fn positions(&self) -> u64 {
        self.table.file().positions()
    }

    #[getter]
    fn scoring(&self) -> &'static str {
        self.table.summary().scoring.name()
    }

    /// Asks for the state's moves only if the table lacks its key, as it lacks all finished ones.
    fn outcome(&self, rules: Object<'_>, state: Object<'_>) -> PyResult<(i64, Option<u32>)> {
        let calls = Calls::of(&rules)?;
        let key = calls.key(&state)?;
        let value = source::reading(self.table.file(), || Ok(self.table.value(0, key)))?;
        let (side, worth) = match value {
            Ok(worth) => (calls.to_move(&state)?, worth),
            Err(Error::Position(_)) if calls.moves(&state)?.next().transpose()?.is_none() => {
                let scoring = self.table.summary().scoring;
                (
                    Side::Max,
                    scoring.worth(scoring.of_result(calls.result(&state)?)),
                )
            }
            Err(error) => return Err(error.raise()),
        };
        Ok((side.orient(worth.number()), worth.plies()))
    }

    fn moves<'py>(&self, rules: Object<'py>, state: Object<'py>) -> PyResult<Vec<MoveFields<'py>>> {
        self.ask(&rules, state, Question::Moves)
    }

    fn best_move<'py>(
        &self,
        rules: Object<'py>,
        state: Object<'py>,
    ) -> PyResult<Option<MoveFields<'py>>> {
        Ok(self.ask(&rules, state, Question::BestMove)?.pop())
    }

    fn best_line<'py>(
        &self,
        rules: Object<'py>,
        state: Object<'py>,
    ) -> PyResult<Vec<MoveFields<'py>>> {
        self.ask(&rules, state, Question::BestLine)
    }

    fn choose<'py>(
        &self,
        opponent: &mut Opponent,
        rules: Object<'py>,
        state: Object<'py>,
    ) -> PyResult<Option<MoveFields<'py>>> {
        Ok(self
            .ask(&rules, state, Question::Choice(&mut opponent.0))?
            .pop())
    }

    fn verify(&self, py: Python<'_>) -> PyResult<()> {
        source::verify(py, self.table.file())
    }

    fn verify_deep(&self, rules: Object<'_>) -> PyResult<()> {
        let (py, calls, positions) = (rules.py(), Calls::of(&rules)?, self.positions());
        let graph = Graph::walk(py, &calls, None, None)?;
        if graph.len() != positions {
            let found = graph.len();
            let message =
                format!("the table counts {positions} positions, but the rules give {found}");
            return Err(TableError::new_err(message));
        }
        py.detach(|| match self.is_sum() {
            true => self.prove::<true>(&graph),
            false => self.prove::<false>(&graph),
        })
    }
}
