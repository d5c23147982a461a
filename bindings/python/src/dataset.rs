//! Listing, drawing and counting positions. Nothing here needs the GIL.

use pyo3::{FromPyObject, PyErr, PyResult};
use retrotab::Table;
use retrotab::host::{BuiltIn, Visitor};
use retrotab_build::dataset::{Dataset, DatasetError, Tally, check_room};

use crate::errors::Raise;
use crate::watch::Watch;

/// A sample looks for Ctrl-C after so many draws.
const DRAWS_A_LOOK: usize = 1 << 8;

/// The ply, or all of them, and whether to keep one position of each symmetry class.
#[derive(Clone, Copy, FromPyObject)]
pub struct Selection(Option<usize>, bool);

impl Selection {
    fn of<'g, G: BuiltIn>(self, game: &'g G) -> Result<Dataset<'g, G>, Stop> {
        Ok(Dataset::new(game, self.0, self.1)?)
    }
}

/// Either kind of failure, so that `?` takes both.
pub struct Stop(pub PyErr);

impl From<DatasetError> for Stop {
    fn from(error: DatasetError) -> Stop {
        Stop(error.raise())
    }
}

impl From<PyErr> for Stop {
    fn from(error: PyErr) -> Stop {
        Stop(error)
    }
}

/// Positions as the batch probes take them.
#[derive(Default)]
pub struct Arrays {
    pub numbers: Vec<i8>,
    pub to_move: Vec<i8>,
}

impl Arrays {
    fn width<G: BuiltIn>(game: &G) -> usize {
        G::FORM.width(game.rows(), game.columns())
    }

    fn with_room<G: BuiltIn>(game: &G, positions: usize) -> Arrays {
        Arrays {
            numbers: Vec::with_capacity(positions * Arrays::width(game)),
            to_move: Vec::with_capacity(positions),
        }
    }

    #[inline]
    fn push<G: BuiltIn>(&mut self, game: &G, position: G::Position) {
        self.numbers.extend(G::numbers(position));
        self.to_move.push(game.to_move(position).orient(1) as i8);
    }
}

pub struct Listing(pub Selection);

impl Visitor for Listing {
    type Output = Result<Arrays, Stop>;

    fn visit<G: BuiltIn>(self, table: &Table<'_, G>) -> Self::Output {
        let (game, mut watch) = (table.game(), Watch::start());
        let dataset = self.0.of(game)?;
        let mut all =
            Arrays::with_room(game, dataset.check_room(Arrays::width(game) + 1)? as usize);
        let work = |_, positions: Vec<G::Position>| {
            let mut run = Arrays::with_room(game, positions.len());
            positions
                .into_iter()
                .for_each(|position| run.push(game, position));
            run
        };
        dataset.list(work, |run| {
            all.numbers.extend(run.numbers);
            all.to_move.extend(run.to_move);
            watch.check_signals()
        })?;
        Ok(all)
    }
}

pub struct Sample {
    pub selection: Selection,
    pub count: usize,
    pub seed: u64,
}

impl Visitor for Sample {
    type Output = Result<Arrays, Stop>;

    fn visit<G: BuiltIn>(self, table: &Table<'_, G>) -> Self::Output {
        let (game, mut watch) = (table.game(), Watch::start());
        check_room(self.count as u64, Arrays::width(game) + 1)?;
        let mut all = Arrays::with_room(game, self.count);
        for (nth, position) in (0..self.count).zip(self.selection.of(game)?.draws(self.seed)) {
            all.push(game, position?);
            if nth % DRAWS_A_LOOK == 0 {
                watch.check_signals()?;
            }
        }
        Ok(all)
    }
}

pub struct Census(pub Selection);

impl Visitor for Census {
    type Output = Result<Vec<Tally>, Stop>;

    fn visit<G: BuiltIn>(self, table: &Table<'_, G>) -> Self::Output {
        let mut watch = Watch::start();
        let go_on = || watch.check_signals().map_err(Stop);
        self.0.of(table.game())?.census(table, go_on)
    }
}

pub fn finish<T>(visited: Result<Result<T, Stop>, retrotab::Error>) -> PyResult<T> {
    visited.map_err(Raise::raise)?.map_err(|Stop(error)| error)
}
