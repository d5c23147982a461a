//! The class that holds the table of a game that was solved from its rules.

use std::sync::Arc;

use pyo3::exceptions::{PyRuntimeWarning, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit, intern};
use retrotab::any::{AnyGame, AnyMove, MOST_RECORDED, Position, Written};
use retrotab::rules::{Scoring, Summary};
use retrotab::{AnyTable, Error, Side, TableFile, Worth};
use retrotab_build::analysis::keeps;
use retrotab_build::verify_deep;

use super::Object;
use super::calls::{Calls, State, has_method};
use super::game::{self, PythonGame};
use super::memo::Memo;
use super::objects::{MoveFields, Value, state_fields, text_fields};
use super::twins::Twins;
use crate::errors::{Raise, TableError};
use crate::opponent::Opponent;
use crate::questions::Questions;
use crate::solve::Build;
use crate::source;
use crate::watch::watched;

#[pyclass(frozen, module = "retrotab._native")]
pub struct RulesTable {
    table: Arc<AnyTable<'static>>,
    /// The rules in Python, or `None` if the table carries its own. Then a state is a text.
    calls: Option<Arc<Calls>>,
}

/// The position that a probe is about.
enum Asked {
    State(Position),
    Text(Written),
}

impl Asked {
    fn position(&self) -> Position {
        match self {
            Asked::State(position) | Asked::Text(Written { position, .. }) => position.clone(),
        }
    }
}

impl RulesTable {
    /// The table of a file that carries its rules.
    pub fn carrying(table: AnyTable<'static>) -> RulesTable {
        let table = Arc::new(table);
        RulesTable { table, calls: None }
    }

    /// Joins a file to the rules that made it.
    pub fn with_rules(
        file: TableFile<'static>,
        rules: &Object<'_>,
        checked: bool,
    ) -> Result<Self, Error> {
        let scoring = Summary::of(&file)?.map_or(Scoring::Outcome, |it| it.scoring);
        let (calls, game) = game_of_file(&file, rules, scoring).map_err(game::failure)?;
        let table = AnyTable::with_rules(file, Box::new(game))?;
        Ok(RulesTable {
            table: Arc::new(if checked { table.checked() } else { table }),
            calls: Some(calls),
        })
    }

    /// Runs a probe on the position of a state.
    fn probe<T>(
        &self,
        state: Object<'_>,
        probe: impl FnOnce(Asked) -> Result<T, Error>,
    ) -> PyResult<T> {
        source::reading(self.table.file(), || {
            let asked = match &self.calls {
                Some(calls) => {
                    let position = game::position(calls, admitted(calls, state)?, None)?;
                    self.table.find(position).map(Asked::State)
                }
                None => self.table.parse(text_of(&state)?).map(Asked::Text),
            };
            asked.and_then(probe).map_err(Raise::raise)
        })
    }

    /// The value of a state whose key is stored. This saves asking the rules for its moves.
    fn stored_value(&self, state: &Object<'_>) -> PyResult<Option<Worth>> {
        let Some(calls) = &self.calls else {
            return Ok(None);
        };
        let State { key, mover, .. } = admitted(calls, state.clone())?;
        let found = source::reading(self.table.file(), || {
            Ok(self.table.by_key().and_then(|it| it.value(0, key)))
        })?;
        Ok(found.ok().map(|worth| match worth {
            Worth::Win { winner, plies } if mover == Side::Min => Worth::Win {
                winner: !winner,
                plies,
            },
            Worth::Sum(sum) => Worth::Sum(mover.orient(sum)),
            Worth::Expected(mean) if mover == Side::Min => Worth::Expected(0.0 - mean),
            _ => worth,
        }))
    }

    /// The fields of some moves of a state.
    fn moves_of<Moves: IntoIterator<Item = AnyMove<'static>>>(
        &self,
        state: Object<'_>,
        moves: impl FnOnce(Position) -> Result<Moves, Error>,
    ) -> PyResult<Vec<MoveFields>> {
        let py = state.py();
        self.probe(state, |asked| {
            let moves = moves(asked.position())?.into_iter();
            match asked {
                Asked::State(_) => moves.map(|each| state_fields(py, each)).collect(),
                Asked::Text(from) => {
                    let named = self.table.name_moves(&from, moves)?.into_iter();
                    named.map(|each| text_fields(py, each)).collect()
                }
            }
        })
    }

    /// A copy of the table whose game remembers every move, so that work on all cores need not call
    /// Python. The game comes with it.
    fn remembered(
        &self,
        calls: &Arc<Calls>,
        twins: Twins,
    ) -> Result<(AnyTable<'static>, PythonGame), Error> {
        let game = PythonGame::new(calls.clone(), self.table.rules().identity().clone());
        let game = game.remembering(Memo::new(twins, u32::MAX, None), false);
        let file = TableFile::from_vec(self.table.file().as_bytes().to_vec())?;
        let table = AnyTable::with_rules(file, Box::new(game.clone()))?;
        game.remember_all()?;
        Ok((table.checked(), game))
    }
}

/// The scoring that `solve` was given, or else the one that the rules' methods imply.
fn scoring_of(rules: &Object<'_>, name: Option<&str>) -> PyResult<Scoring> {
    let Some(name) = name else {
        return Ok(if has_method(rules, "chances")? {
            Scoring::Expected
        } else if has_method(rules, "is_goal")? && !has_method(rules, "result")? {
            Scoring::Puzzle
        } else {
            Scoring::Unstated
        });
    };
    let named = Scoring::ALL.into_iter().find(|it| it.name() == name);
    named.ok_or_else(|| {
        let all = Scoring::ALL.map(Scoring::name);
        PyValueError::new_err(format!(
            "expected one of {all:?} for scoring, found {name:?}"
        ))
    })
}

fn game_of_file(
    file: &TableFile<'_>,
    rules: &Object<'_>,
    scoring: Scoring,
) -> PyResult<(Arc<Calls>, PythonGame)> {
    let mut identity = game::identity(rules, scoring)?;
    // Some of OpenSpiel's games had other parameters in the tables of release 0.1.0.
    if let Some(former) = rules.getattr_opt("_former_parameters")? {
        let former: Vec<i64> = former.extract()?;
        if file.parameters().eq(former.iter().copied()) {
            identity.parameters = former;
        }
    }
    // A table of another game need not have the scoring that these rules have methods for.
    if file.game_name() != identity.name.as_str() {
        let (expected, found) = (identity.name, file.game_name());
        let message = format!("the table is of other rules: expected {expected}, found {found}");
        return Err(TableError::new_err(message));
    }
    let calls = Arc::new(Calls::new(rules, scoring)?);
    Ok((calls.clone(), PythonGame::new(calls, identity)))
}

/// A caller's state. OpenSpiel's rules first refuse one of another game.
fn admitted<'py>(calls: &Calls, state: Object<'py>) -> PyResult<State<'py>> {
    let py = state.py();
    if calls.has_admit {
        calls
            .rules
            .call_method1(py, intern!(py, "_admit_state"), (&state,))?;
    }
    calls.state(state)
}

fn text_of<'s>(state: &'s Object<'_>) -> PyResult<&'s str> {
    state.extract().map_err(|_| {
        let message =
            format!("without rules=, a position is a text such as \"start\"; found {state:?}");
        PyTypeError::new_err(message)
    })
}

#[pymethods]
impl RulesTable {
    #[staticmethod]
    fn solve(
        rules: Object<'_>,
        scoring: Option<&str>,
        limit: u32,
        record: bool,
        build: &Build,
    ) -> PyResult<Self> {
        let (py, scoring) = (rules.py(), scoring_of(&rules, scoring)?);
        let identity = game::identity(&rules, scoring)?;
        let mut memo = Memo::new(
            Twins::new(false),
            limit,
            build.progress().map(|it| it.clone_ref(py)),
        );
        if record {
            memo.refuse_past(MOST_RECORDED);
        }
        let game = PythonGame::new(Arc::new(Calls::new(&rules, scoring)?), identity);
        let game = game.remembering(memo, record);
        let source = py.detach(|| build.solve(&game as &dyn AnyGame))?;
        drop(game);
        source.open(|file| RulesTable::with_rules(file, &rules, true))
    }

    /// The rules may well refer to their table.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.calls.as_ref().map(|calls| &calls.rules))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        source::to_bytes(py, self.table.file())
    }

    #[getter]
    fn game(&self) -> &str {
        self.table.file().game_name()
    }

    #[getter]
    fn positions(&self) -> u64 {
        self.table.file().positions()
    }

    #[getter]
    fn scoring(&self) -> &'static str {
        self.table.scoring().name()
    }

    #[getter]
    fn error(&self) -> PyResult<f64> {
        Ok(self.table.by_key().map_err(Raise::raise)?.summary().error)
    }

    #[getter]
    fn start(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        match &self.calls {
            Some(calls) => calls.rules.call_method0(py, "start"),
            None => source::reading(self.table.file(), || {
                (self.table.parse("start").map_err(Raise::raise)?.text).into_py_any(py)
            }),
        }
    }

    fn to_move(&self, state: Object<'_>) -> PyResult<u8> {
        self.probe(state, |at| {
            Ok((at.position().node().mover == Side::Min).into())
        })
    }

    fn draw(&self, state: Object<'_>) -> PyResult<String> {
        self.probe(state, |at| self.table.rules().picture(&at.position()))
    }

    fn outcome(&self, state: Object<'_>) -> PyResult<(Value, Option<u32>)> {
        let worth = match self.stored_value(&state)? {
            Some(worth) => worth,
            None => self.probe(state, |at| self.table.value(at.position()))?,
        };
        Ok((worth.into(), worth.plies()))
    }

    fn moves(&self, state: Object<'_>) -> PyResult<Vec<MoveFields>> {
        self.moves_of(state, |at| self.table.moves(at))
    }

    fn best_move(&self, state: Object<'_>) -> PyResult<Option<MoveFields>> {
        Ok(self.moves_of(state, |at| self.table.best_move(at))?.pop())
    }

    fn choose(&self, opponent: &Opponent, state: Object<'_>) -> PyResult<Option<MoveFields>> {
        Ok(self
            .moves_of(state, |at| opponent.choose(&self.table, at))?
            .pop())
    }

    fn best_line(&self, state: Object<'_>) -> PyResult<Vec<MoveFields>> {
        let py = state.py();
        self.probe(state, |asked| match asked {
            Asked::State(at) => self
                .table
                .best_line(at)
                .map(|it| state_fields(py, it?))
                .collect(),
            Asked::Text(at) => self
                .table
                .named_line(&at)
                .map(|it| text_fields(py, it?))
                .collect(),
        })
    }

    fn keeps(&self, state: Object<'_>) -> PyResult<Vec<MoveFields>> {
        self.moves_of(state, |at| {
            let (value, moves) = (self.table.value(at.clone())?, self.table.moves(at)?);
            Ok(moves.filter(move |each| keeps(value, each.value, each.best)))
        })
    }

    fn questions(&self, start: Option<Object<'_>>) -> PyResult<Questions> {
        let read = || self.table.parse("start").map_err(Raise::raise);
        let (given, mut start) = (start, source::reading(self.table.file(), read)?);
        match given.map(|state| self.probe(state, Ok)).transpose()? {
            Some(Asked::Text(written)) => start = written,
            // Python gets states back, so the text is never used.
            Some(Asked::State(position)) => start.position = position,
            None => {}
        }
        let table = self.table.clone();
        Ok(Questions { table, start })
    }

    fn verify(&self, py: Python<'_>) -> PyResult<()> {
        source::verify(py, self.table.file())
    }

    fn verify_deep(&self, py: Python<'_>) -> PyResult<()> {
        let prove = |table: &AnyTable<'_>| py.detach(|| watched(None, |it| verify_deep(table, it)));
        source::reading(self.table.file(), || {
            let Some(calls) = &self.calls else {
                return prove(&self.table);
            };
            let remember = || self.remembered(calls, Twins::new(true));
            let (table, game) = py.detach(remember).map_err(Raise::raise)?;
            if game.memo().is_ok_and(|memo| memo.twins.is_cut_short) {
                let message = c"too many states share each key to check them all, as when states \
                    carry their history; every value is still proved from one state for each key";
                PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), message, 2)?;
            }
            prove(&table)
        })
    }
}
