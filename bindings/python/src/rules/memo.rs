//! What the rules have said about each key during a build.
//!
//! The solver asks for moves by key, and more than once. Python cannot make a state from a key, and
//! its calls are slow. So the first state with each key waits here until it is expanded, and from
//! then on its moves are remembered in its place.

use indexmap::IndexMap;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use retrotab::Side;
use retrotab::any::{Edge, Kind, Node};
use retrotab::internal::prefetch;
use retrotab_build::{ByteCount, available_memory};
use rustc_hash::FxBuildHasher;

use super::calls::{Calls, State, Step};
use super::twins::Twins;
use crate::errors::{Raise, RulesError};
use crate::watch::Watch;

/// Signals, progress and memory are looked at after so many states.
const STATES_A_LOOK: usize = 1 << 8;
/// What is yet to be allocated as the memo grows and the game is solved, for each key and move.
const BYTES_TO_COME: [u64; 2] = [160, 24];
/// The user's states may take this much between two looks.
const HEADROOM: u64 = 96 << 20;

struct Entry {
    stage: Stage,
    /// The place of the entry whose move first led here. A start has its own.
    parent: u32,
    /// What [`Twins::meet_first`] gave.
    hash: u16,
    mover: Side,
    is_transient: bool,
}

enum Stage {
    Waiting(Py<PyAny>),
    Finished { result: i64 },
    Expanded { kind: Kind, first: usize, len: u32 },
}

/// A move, with the place of the entry that it leads to.
#[derive(Clone, Copy)]
pub struct Link {
    pub score: i64,
    pub to: u32,
    /// Who moves in the state that it leads to, which may not be who moves in that entry's.
    pub mover: Side,
}

pub struct Memo {
    entries: IndexMap<u128, Entry, FxBuildHasher>,
    links: Vec<Link>,
    waiting: usize,
    /// No entry before this one is waiting.
    next_waiting: usize,
    states_met: usize,
    /// Whether the moves of any state have led to two different keys.
    has_choice: bool,
    pub twins: Twins,
    limit: u32,
    most_recorded: Option<usize>,
    progress: Option<Py<PyAny>>,
    watch: Watch,
}

impl Memo {
    /// `limit` is the most keys that the game may have.
    pub fn new(twins: Twins, limit: u32, progress: Option<Py<PyAny>>) -> Memo {
        Memo {
            entries: IndexMap::default(),
            links: Vec::new(),
            waiting: 0,
            next_waiting: 0,
            states_met: 0,
            has_choice: false,
            twins,
            limit,
            most_recorded: None,
            progress,
            watch: Watch::start(),
        }
    }

    /// Refuses a game that is too large to record as soon as its keys show that.
    pub fn refuse_past(&mut self, most_recorded: usize) {
        self.most_recorded = Some(most_recorded);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether every key that has been found has been expanded.
    pub fn is_complete(&self) -> bool {
        self.waiting == 0
    }

    pub fn has_choice(&self) -> bool {
        self.has_choice
    }

    pub fn place(&self, key: u128) -> Option<usize> {
        self.entries.get_index_of(&key)
    }

    /// The place of a state's key. A state with a new key waits to be expanded, and any other is a
    /// twin of the first.
    pub fn meet(
        &mut self,
        calls: &Calls,
        state: State<'_>,
        parent: Option<usize>,
    ) -> PyResult<u32> {
        self.look_now_and_then()?;
        let count = self.entries.len();
        let vacant = match self.entries.entry(state.key) {
            indexmap::map::Entry::Vacant(vacant) => vacant,
            indexmap::map::Entry::Occupied(first) => {
                self.twins.meet_twin(calls, state, first.get().hash)?;
                return Ok(first.index() as u32);
            }
        };
        if count == self.limit as usize {
            let message = format!("the game has more than the limit of {count} positions");
            return Err(PyMemoryError::new_err(message));
        }
        if Some(count) == self.most_recorded {
            let message =
                format!("a record holds at most {count} positions, and the game has more");
            return Err(retrotab::Error::Unrecordable(message).raise());
        }
        vacant.insert(Entry {
            parent: parent.unwrap_or(count) as u32,
            hash: self.twins.meet_first(calls, &state)?,
            mover: state.mover,
            is_transient: calls.is_transient(&state.object)?,
            stage: Stage::Waiting(state.object.unbind()),
        });
        self.waiting += 1;
        Ok(count as u32)
    }

    /// Asks the rules for the moves of an entry's state, unless they have been asked already.
    #[inline]
    fn expand(&mut self, calls: &Calls, place: usize) -> PyResult<()> {
        match self.entries[place].stage {
            Stage::Waiting(_) => Python::attach(|py| self.expand_waiting(py, calls, place)),
            _ => Ok(()),
        }
    }

    /// Expands the oldest entry that may be waiting. False if none is left.
    pub fn expand_next(&mut self, calls: &Calls) -> PyResult<bool> {
        if self.next_waiting == self.len() {
            return Ok(false);
        }
        self.next_waiting += 1;
        self.expand(calls, self.next_waiting - 1).map(|()| true)
    }

    fn expand_waiting(&mut self, py: Python<'_>, calls: &Calls, place: usize) -> PyResult<()> {
        let (state, mut steps) = (self.first_state(py, calls, place)?, Vec::with_capacity(16));
        let Node { kind, result, .. } = calls.expand(&state, &mut steps)?;
        let (first, len) = (self.links.len(), steps.len() as u32);
        (self.links.try_reserve(steps.len())).map_err(|_| self.too_big(0))?;
        for Step { score, next, .. } in steps {
            let (mover, to) = (next.mover, self.meet(calls, next, Some(place))?);
            self.links.push(Link { score, to, mover });
            self.has_choice |= to != self.links[first].to;
        }
        self.entries[place].stage = match kind {
            Kind::Finished => Stage::Finished { result },
            _ => Stage::Expanded { kind, first, len },
        };
        self.waiting -= 1;
        self.twins.note_expanded(calls, state)
    }

    /// The places of some keys. It starts to load their moves and the entries that those lead to,
    /// because waiting for each in turn would take a fifth of a large build's time.
    pub fn fetch(&self, keys: &[u128]) -> PyResult<Vec<usize>> {
        let places = keys.iter().map(|&key| self.known_place(key));
        let places = places.collect::<PyResult<Vec<_>>>()?;
        let links = |&place: &usize| match self.entries[place].stage {
            Stage::Expanded { first, len, .. } => &self.links[first..][..len as usize],
            _ => &[],
        };
        places.iter().for_each(|place| prefetch(links(place), 0));
        for link in places.iter().flat_map(links) {
            if let Some((key, entry)) = self.entries.get_index(link.to as usize) {
                prefetch(std::slice::from_ref(key), 0);
                prefetch(std::slice::from_ref(entry), 0);
            }
        }
        Ok(places)
    }

    /// The node of an entry's first state, whose moves are added to `edges`. Only with
    /// `looks_ahead` do their nodes have their true kinds and results.
    pub fn node_and_edges(
        &mut self,
        calls: &Calls,
        place: usize,
        looks_ahead: bool,
        edges: &mut Vec<Edge>,
    ) -> PyResult<Node> {
        self.expand(calls, place)?;
        if let Stage::Expanded { first, len, .. } = self.entries[place].stage {
            for link in first..first + len as usize {
                let Link { score, to, mover } = self.links[link];
                let to = match looks_ahead {
                    true => self.expanded_node(calls, to as usize, mover)?,
                    false => self.node(to as usize, mover),
                };
                edges.push(Edge { score, to });
            }
        }
        Ok(self.node(place, self.entries[place].mover))
    }

    /// The node of any state that has an entry's key and this mover.
    #[inline]
    pub fn expanded_node(&mut self, calls: &Calls, place: usize, mover: Side) -> PyResult<Node> {
        self.expand(calls, place)?;
        Ok(self.node(place, mover))
    }

    /// The moves of an expanded entry. With the other side as `mover`, the sides change places.
    pub fn links(&self, place: usize, mover: Side) -> impl Iterator<Item = Link> {
        let (kind, links) = match self.entries[place].stage {
            Stage::Expanded { kind, first, len } => (kind, &self.links[first..][..len as usize]),
            _ => (Kind::Finished, &[][..]),
        };
        let is_swapped = mover != self.mover(place);
        links.iter().map(move |&link| match is_swapped {
            true => Link {
                score: if kind == Kind::Chance {
                    link.score
                } else {
                    -link.score
                },
                mover: !link.mover,
                ..link
            },
            false => link,
        })
    }

    /// Who moves in an entry's first state.
    pub fn mover(&self, place: usize) -> Side {
        self.entries[place].mover
    }

    #[inline]
    pub fn node(&self, place: usize, mover: Side) -> Node {
        let (&key, entry) = self
            .entries
            .get_index(place)
            .expect("entries are never removed");
        let (kind, result) = match entry.stage {
            Stage::Waiting(_) => (Kind::Choice, 0),
            Stage::Finished { result } => {
                (Kind::Finished, mover.orient(entry.mover.orient(result)))
            }
            Stage::Expanded { kind, .. } => (kind, (kind == Kind::Goal).into()),
        };
        Node {
            key,
            tier: 0,
            result,
            mover,
            kind,
            is_transient: entry.is_transient,
        }
    }

    /// The first state that had an entry's key. Once expanded, it is found by playing to it again.
    pub fn first_state<'py>(
        &self,
        py: Python<'py>,
        calls: &Calls,
        place: usize,
    ) -> PyResult<State<'py>> {
        let key_at = |place| self.node(place, Side::Max).key;
        if let Stage::Waiting(object) = &self.entries[place].stage {
            return Ok(State {
                object: object.bind(py).clone(),
                key: key_at(place),
                mover: self.entries[place].mover,
            });
        }
        let parent = |&at: &usize| Some(self.entries[at].parent as usize).filter(|&it| it != at);
        let path = Vec::from_iter(std::iter::successors(Some(place), parent));
        let further = calls.starts(py)?.map(|start| calls.state(start?));
        let mut candidates: Box<dyn Iterator<Item = _>> =
            Box::new([calls.start(py)].into_iter().chain(further));
        for &at in path.iter().rev() {
            let is_next =
                |it: &PyResult<State<'_>>| it.as_ref().map_or(true, |it| it.key == key_at(at));
            let Some(state) = candidates.find(is_next).transpose()? else {
                break;
            };
            if at == place {
                return Ok(state);
            }
            let mut steps = Vec::new();
            calls.expand(&state, &mut steps)?;
            candidates = Box::new(steps.into_iter().map(|step| Ok(step.next)));
        }
        Err(RulesError::new_err(
            "the rules gave other moves when they were asked again; they must depend on the state \
             alone, and must not change it in place",
        ))
    }

    /// The place of a key that the solver was given.
    pub fn known_place(&self, key: u128) -> PyResult<usize> {
        (self.place(key)).ok_or_else(|| retrotab::PositionError::NotInGame.raise())
    }

    #[inline]
    pub fn look_now_and_then(&mut self) -> PyResult<()> {
        self.states_met += 1;
        match self.states_met % STATES_A_LOOK {
            1 => self.look(),
            _ => Ok(()),
        }
    }

    /// Runs the signal handlers, reports progress, and raises where growing would abort the process.
    fn look(&mut self) -> PyResult<()> {
        (self.entries.try_reserve(STATES_A_LOOK)).map_err(|_| self.too_big(0))?;
        let mut watch = self.watch;
        watch.look(false, |py| {
            let [keys, moves] = [self.entries.len(), self.links.len()].map(|len| len as u64);
            let needed = keys * BYTES_TO_COME[0] + moves * BYTES_TO_COME[1] + HEADROOM;
            if let Some(left) = available_memory().filter(|&left| left < needed) {
                return Err(self.too_big(left));
            }
            let counts = (self.entries.len() - self.waiting, self.entries.len());
            (self.progress.as_ref()).map_or(Ok(()), |it| it.call1(py, counts).map(drop))
        })?;
        self.watch = watch;
        Ok(())
    }

    fn too_big(&self, left: u64) -> PyErr {
        PyMemoryError::new_err(format!(
            "the game is too big for the memory: {} positions have been found, and {} is left; \
             give like positions one key, or write the rules in Rust",
            self.entries.len(),
            ByteCount(left)
        ))
    }
}
