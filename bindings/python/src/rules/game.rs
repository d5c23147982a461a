//! Rules in Python, as an [`AnyGame`].

use std::sync::{Arc, Mutex, MutexGuard};

use pyo3::prelude::*;
use retrotab::any::{
    AnyGame, Carried, Code, Expansion, Identity, Label, Position, Successor, digest,
};
use retrotab::rules::Scoring;
use retrotab::{Diagram, Error, GameName, Look, Point, PositionError, Side};

use super::Object;
use super::calls::{Calls, State, Step, has_method};
use super::checks;
use super::memo::Memo;
use crate::errors::RulesError;

/// The most keys that one call expands, which are few enough for their moves to stay in the cache.
const KEYS_A_FILL: usize = 64;

/// A position's state, and the action of the move that led to it.
pub struct Held {
    pub state: Py<PyAny>,
    pub action: Option<Py<PyAny>>,
}

/// A position that stands for the memo's entry at this place. Its moves need no call into Python,
/// so any thread may ask for them.
struct Remembered(usize);

#[derive(Clone)]
pub struct PythonGame {
    calls: Arc<Calls>,
    identity: Identity,
    /// Only a build or a proof has one, so probes leave nothing behind. It is locked before the
    /// thread attaches to Python, and never after.
    memo: Option<Arc<Mutex<Memo>>>,
    /// Whether the table is to carry a record of the game.
    is_recorded: bool,
}

/// Runs some calls into Python, whose exception passes through the library as [`Error::Rules`].
fn attached<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Error> {
    let checked = |py: Python<'_>| py.check_signals().and_then(|()| work(py));
    Python::attach(checked).map_err(failure)
}

pub fn failure(exception: PyErr) -> Error {
    Error::Rules(Box::new(exception))
}

/// The name and the parameters of some rules.
pub fn identity(rules: &Object<'_>, scoring: Scoring) -> PyResult<Identity> {
    let name = rules.getattr_opt("name")?.and_then(|it| it.extract().ok());
    let name: String = name.ok_or_else(|| RulesError::new_err("the rules need a str as `name`"))?;
    let bad_name = || RulesError::new_err(Error::BadName(name.clone()).to_string());
    let parameters = rules.getattr_opt("parameters")?;
    Ok(Identity {
        name: GameName::new(&name).ok_or_else(bad_name)?,
        parameters: parameters.map_or(Ok(Vec::new()), |it| it.extract())?,
        scoring,
        has_wide_keys: true,
        code: Code::Unknown,
    })
}

/// The position of a state. `action` is that of the move which led there.
pub fn position(calls: &Calls, state: State<'_>, action: Option<Object<'_>>) -> PyResult<Position> {
    let node = calls.peek(&state)?;
    let (state, action) = (state.object.unbind(), action.map(Bound::unbind));
    Ok(Position::new(node, Held { state, action }))
}

fn remembered(memo: &Memo, place: usize, mover: Side) -> Position {
    Position::new(memo.node(place, mover), Remembered(place))
}

impl PythonGame {
    /// The game for probing a table.
    pub fn new(calls: Arc<Calls>, identity: Identity) -> PythonGame {
        PythonGame {
            calls,
            identity,
            memo: None,
            is_recorded: false,
        }
    }

    /// The same game for solving or proving.
    pub fn remembering(self, memo: Memo, is_recorded: bool) -> PythonGame {
        PythonGame {
            memo: Some(Arc::new(Mutex::new(memo))),
            is_recorded,
            ..self
        }
    }

    pub fn memo(&self) -> Result<MutexGuard<'_, Memo>, Error> {
        let memo = self.memo.as_ref().ok_or(PositionError::NotInGame)?;
        Ok(memo.lock().expect("a panic ends the build"))
    }

    /// Asks the rules about every key, and checks the twins. From then on, positions are remembered.
    pub fn remember_all(&self) -> Result<(), Error> {
        self.start()?;
        self.starts().try_for_each(|start| start.map(drop))?;
        let memo = &mut *self.memo()?;
        attached(|py| {
            while memo.expand_next(&self.calls)? {
                checks::check_twins(py, &self.calls, memo)?;
            }
            Ok(())
        })
    }

    /// The position of a start, which the solver may ask for by its key.
    fn started(
        &self,
        start: impl FnOnce(Python<'_>) -> PyResult<Option<State<'_>>>,
    ) -> Result<Option<Position>, Error> {
        let mut memo = self.memo().ok();
        attached(|py| {
            let Some(start) = start(py)? else {
                return Ok(None);
            };
            if let Some(memo) = &mut memo {
                let place = memo.meet(&self.calls, start.clone(), None)? as usize;
                if memo.is_complete() {
                    return Ok(Some(remembered(memo, place, start.mover)));
                }
            }
            position(&self.calls, start, None).map(Some)
        })
    }

    /// Asks the rules something about a position's state.
    fn ask<T>(
        &self,
        position: &Position,
        question: impl FnOnce(State<'_>) -> PyResult<T>,
    ) -> Result<T, Error> {
        if let Ok(&Remembered(place)) = position.state() {
            let memo = self.memo()?;
            return attached(|py| question(memo.first_state(py, &self.calls, place)?));
        }
        let (held, node) = (position.state::<Held>()?, position.node());
        attached(|py| {
            question(State {
                object: held.state.bind(py).clone(),
                key: node.key,
                mover: node.mover,
            })
        })
    }

    fn steps<'py>(&self, state: &State<'py>) -> PyResult<Vec<Step<'py>>> {
        let mut steps = Vec::new();
        self.calls.expand(state, &mut steps).map(|_| steps)
    }

    fn fill(&self, memo: &mut Memo, keys: &[u128], out: &mut Expansion) -> PyResult<()> {
        out.clear();
        for place in memo.fetch(&keys[..keys.len().min(KEYS_A_FILL)])? {
            let before = out.edges.len();
            let node = memo.node_and_edges(&self.calls, place, out.looks_ahead, &mut out.edges)?;
            out.nodes.push((node, out.edges.len() - before));
            if out.edges.len() >= Expansion::FULL {
                break;
            }
        }
        Ok(())
    }
}

impl AnyGame for PythonGame {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn start(&self) -> Result<Position, Error> {
        let start = self.started(|py| self.calls.start(py).map(Some))?;
        Ok(start.expect("the start was given"))
    }

    fn starts(&self) -> Box<dyn Iterator<Item = Result<Position, Error>> + '_> {
        let starts = match attached(|py| Ok(self.calls.starts(py)?.unbind())) {
            Ok(starts) => starts,
            Err(error) => return Box::new(std::iter::once(Err(error))),
        };
        Box::new(std::iter::from_fn(move || {
            let next = self.started(|py| {
                let next = starts.bind(py).clone().next();
                next.map(|start| self.calls.state(start?)).transpose()
            });
            next.transpose()
        }))
    }

    fn successors(&self, position: &Position) -> Result<Vec<Successor>, Error> {
        if let Ok(&Remembered(place)) = position.state() {
            let memo = self.memo()?;
            let links = memo.links(place, position.node().mover);
            return Ok(Vec::from_iter(links.map(|link| Successor {
                score: link.score,
                next: remembered(&memo, link.to as usize, link.mover),
            })));
        }
        self.ask(position, |state| {
            let successor = |Step {
                                 action,
                                 score,
                                 next,
                             }| {
                let next = self::position(&self.calls, next, Some(action))?;
                Ok(Successor { score, next })
            };
            self.steps(&state)?.into_iter().map(successor).collect()
        })
    }

    fn digest(&self, position: &Position) -> Result<u128, Error> {
        self.ask(position, |state| {
            let contents = self.calls.contents(&state.object)?;
            Ok(digest(&(state.key, state.mover, contents.digest)))
        })
    }

    fn position(&self, key: u128) -> Result<Position, Error> {
        let memo = self.memo()?;
        let place = memo.known_place(key).map_err(failure)?;
        if memo.is_complete() {
            return Ok(remembered(&memo, place, memo.mover(place)));
        }
        attached(|py| position(&self.calls, memo.first_state(py, &self.calls, place)?, None))
    }

    fn expand(&self, keys: &[u128], out: &mut Expansion) -> Result<(), Error> {
        let memo = &mut *self.memo()?;
        if memo.is_complete() && memo.twins.is_empty() {
            return self.fill(memo, keys, out).map_err(failure);
        }
        attached(|py| {
            self.fill(memo, keys, out)?;
            checks::check_twins(py, &self.calls, memo)?;
            match memo.is_complete() && !memo.has_choice() {
                true => checks::check_choice(py, &self.calls),
                false => Ok(()),
            }
        })
    }

    fn parse(&self, _: &str) -> Result<Position, Error> {
        Err(Error::Text(String::new()))
    }

    fn print(&self, position: &Position) -> Result<String, Error> {
        self.ask(position, |state| self.calls.print(&state.object))
    }

    fn draw(&self, position: &Position) -> Result<String, Error> {
        self.ask(position, |state| self.calls.draw(&state.object))
    }

    fn labels(&self, position: &Position) -> Result<Vec<Label>, Error> {
        self.ask(position, |state| {
            let rules = self.calls.rules.bind(state.object.py());
            let has_touches = has_method(rules, "touches")?;
            let label = |Step { action, .. }| {
                let name = action.str()?.to_string();
                let points = match has_touches {
                    true => rules
                        .call_method1("touches", (&state.object, action))?
                        .extract()?,
                    false => Vec::new(),
                };
                Ok(Label { name, points })
            };
            self.steps(&state)?.into_iter().map(label).collect()
        })
    }

    fn diagram(&self, position: &Position) -> Result<Option<Diagram>, Error> {
        self.ask(position, |state| {
            let rules = self.calls.rules.bind(state.object.py());
            if !has_method(rules, "diagram")? {
                return Ok(None);
            }
            let points = rules
                .call_method1("diagram", (&state.object,))?
                .try_iter()?;
            Ok(Some(Diagram {
                look: Look::Squares,
                points: points.map(|it| point(&it?)).collect::<PyResult<_>>()?,
                lines: Vec::new(),
            }))
        })
    }

    fn decodes_keys(&self) -> bool {
        false
    }

    fn carried(&self) -> Result<Option<Carried>, Error> {
        let game = PythonGame::new(self.calls.clone(), self.identity.clone());
        let record = self.is_recorded.then(|| retrotab::any::record(&game));
        record.transpose()
    }
}

fn point(point: &Object<'_>) -> PyResult<Point> {
    let Ok((x, y, owner @ (None | Some(0 | 1)), label)) = point.extract::<(_, _, Option<u8>, _)>()
    else {
        return Err(RulesError::new_err(format!(
            "expected (x, y, owner, label) for each point of diagram, with x and y from 0 to 255, an \
             owner of 0, 1 or None, and a str; found {point:?}"
        )));
    };
    let owner = owner.map(|owner| if owner == 0 { Side::Max } else { Side::Min });
    Ok(Point { x, y, owner, label })
}
