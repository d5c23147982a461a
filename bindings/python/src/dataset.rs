//! Listing, drawing and counting positions. Nothing here needs the GIL.

use pyo3::pybacked::PyBackedStr;
use pyo3::{FromPyObject, PyErr, PyResult};
use retrotab::Table;
use retrotab::built_in::BuiltIn;
use retrotab::tictactoe::Convention;
use retrotab_build::analysis::{AnalysisError, Dataset, Tally, check_room};

use crate::errors::{Raise, in_batch};
use crate::watch::Watch;

/// A sample looks for Ctrl-C after so many draws.
const DRAWS_A_LOOK: usize = 1 << 8;

/// The ply, or all of them, and whether to keep one position of each symmetry class.
#[derive(Clone, Copy, FromPyObject)]
pub struct Selection(Option<usize>, bool);

/// Either kind of failure, so that `?` takes both.
pub struct Stop(pub PyErr);

impl From<AnalysisError> for Stop {
    fn from(error: AnalysisError) -> Stop {
        Stop(error.raise())
    }
}

impl From<PyErr> for Stop {
    fn from(error: PyErr) -> Stop {
        Stop(error)
    }
}

impl From<Stop> for PyErr {
    fn from(Stop(error): Stop) -> PyErr {
        error
    }
}

/// Positions as the batch probes take them.
#[derive(Default)]
pub struct Arrays {
    pub numbers: Vec<i8>,
    pub to_move: Vec<i8>,
}

impl Arrays {
    pub fn of_texts<G: BuiltIn>(game: &G, texts: &[PyBackedStr]) -> PyResult<Arrays> {
        let mut all = Arrays::with_room(game, texts.len());
        for (index, text) in texts.iter().enumerate() {
            let position = game.read_text(text, Convention::default());
            all.push(game, position.map_err(|refusal| in_batch(index, refusal))?);
        }
        Ok(all)
    }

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

impl Selection {
    fn of<G: BuiltIn>(self, game: &G) -> Result<Dataset<G>, Stop> {
        Ok(Dataset::new(game, self.0, self.1)?)
    }

    pub fn list<G: BuiltIn>(self, game: &G) -> Result<Arrays, Stop> {
        let (dataset, mut watch) = (self.of(game)?, Watch::start());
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

    pub fn sample<G: BuiltIn>(self, game: &G, count: usize, seed: u64) -> Result<Arrays, Stop> {
        check_room(count as u64, Arrays::width(game) + 1)?;
        let (mut all, mut watch) = (Arrays::with_room(game, count), Watch::start());
        let (dataset, mut slow_draw) = (self.of(game)?, watch);
        let draws = dataset.draws(seed, || slow_draw.check_signals().map_err(Stop));
        for (nth, position) in (0..count).zip(draws) {
            all.push(game, position?);
            if nth % DRAWS_A_LOOK == 0 {
                watch.check_signals()?;
            }
        }
        Ok(all)
    }

    pub fn census<G: BuiltIn>(self, table: &Table<'_, G>) -> Result<Vec<Tally>, Stop> {
        let mut watch = Watch::start();
        let go_on = || watch.check_signals().map_err(Stop);
        self.of(table.game())?.census(table, go_on)
    }
}
