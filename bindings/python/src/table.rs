//! The class that holds an open table of a built-in game.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use retrotab::any::{AnyMove, Position};
use retrotab::built_in::{BuiltInGame, Form, Grid, Refusal};
use retrotab::tictactoe::Convention;
use retrotab::{AnyTable, Cell, Error, Side, Worth, with_built_in};
use retrotab_build::analysis::Tally;
use retrotab_build::verify_deep;

use crate::batch::{Batch, MoveArrays};
use crate::dataset::{Arrays, Selection};
use crate::errors::Raise;
use crate::integers::IntegerArray;
use crate::opponent::Opponent;
use crate::questions::Questions;
use crate::source;
use crate::watch::watched;

#[pyclass(frozen, module = "retrotab._native")]
pub struct Table {
    table: Arc<AnyTable<'static>>,
    grid: Grid,
}

/// The fields of the Python class `Move`, in order.
#[derive(IntoPyObject)]
struct MoveFields(usize, usize, i64, bool, i64, String, Winner, Option<u32>);

type Int8s<'py> = Bound<'py, PyArray1<i8>>;
type Winner = Option<&'static str>;

/// Evaluates `$work` with `$typed` as the table in its game's own types, which a batch needs to be
/// quick.
macro_rules! with_typed {
    ($table:expr, $typed:ident => $work:expr) => {
        $table.reading(|| {
            with_built_in!($table.built_in().clone(), game => {
                let $typed = &$table.table.typed(game).map_err(Raise::raise)?;
                $work
            })
        })
    };
}

impl Table {
    pub fn new(table: AnyTable<'static>) -> Result<Table, Error> {
        let grid = table.built_in()?.grid();
        let table = Arc::new(table);
        Ok(Table { table, grid })
    }

    fn built_in(&self) -> &BuiltInGame<'static> {
        self.table.built_in().expect("`new` refuses any other game")
    }

    fn reading<T>(&self, read: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
        source::reading(self.table.file(), read)
    }

    fn parse(&self, text: &str) -> Result<Position, Refusal> {
        self.built_in().parse(text, Convention::default())
    }

    fn print(&self, position: &Position) -> PyResult<String> {
        self.table.rules().print(position).map_err(Raise::raise)
    }

    /// Runs a probe on the position that a text names.
    fn probe<T, E: Raise>(
        &self,
        text: &str,
        probe: impl FnOnce(Position) -> Result<T, E>,
    ) -> PyResult<T> {
        let position = self.parse(text).map_err(Raise::raise)?;
        self.reading(|| probe(position).map_err(Raise::raise))
    }

    /// The fields of some moves of the position that a text names.
    fn moves_of<Moves: IntoIterator<Item = AnyMove<'static>>>(
        &self,
        text: &str,
        moves: impl FnOnce(Position) -> Result<Moves, Error>,
    ) -> PyResult<Vec<MoveFields>> {
        self.probe(text, |from| {
            let cells = self.built_in().cells(&from)?;
            let moves = moves(from)?.into_iter();
            moves.map(|each| self.move_fields(&cells, &each)).collect()
        })
    }

    fn outcome_fields(&self, worth: Worth) -> (i64, Winner, Option<u32>) {
        let winner = worth.winner().map(|side| self.built_in().side_name(side));
        (worth.number(), winner, worth.plies())
    }

    /// `cells` are those of all the moves of the position.
    fn move_fields(&self, cells: &[Cell], each: &AnyMove<'_>) -> Result<MoveFields, Error> {
        let (Cell { row, column }, next) =
            (cells[each.action], self.table.rules().print(&each.next)?);
        let (value, winner, plies) = self.outcome_fields(each.value);
        Ok(MoveFields(
            row, column, value, each.best, each.score, next, winner, plies,
        ))
    }
}

fn into_numpy(py: Python<'_>, arrays: Arrays) -> (Int8s<'_>, Int8s<'_>) {
    (
        arrays.numbers.into_pyarray(py),
        arrays.to_move.into_pyarray(py),
    )
}

/// The count of positions, the numbers in each, all those numbers, and the sides to move.
#[derive(FromPyObject)]
struct BatchArrays<'py>(usize, usize, IntegerArray<'py>, Option<IntegerArray<'py>>);

impl BatchArrays<'_> {
    fn without_gil(
        &self,
        py: Python<'_>,
        probe: impl FnOnce(&Batch<'_>) -> PyResult<()> + Send,
    ) -> PyResult<()> {
        let BatchArrays(count, width, numbers, to_move) = self;
        let numbers = numbers.view()?;
        let to_move = to_move.as_ref().map(IntegerArray::view).transpose()?;
        let batch = Batch {
            count: *count,
            width: *width,
            numbers: &*numbers,
            to_move: to_move.as_deref(),
        };
        py.detach(|| probe(&batch))
    }
}

#[pymethods]
impl Table {
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        source::to_bytes(py, self.table.file())
    }

    #[getter]
    fn game(&self) -> &str {
        self.table.file().game_name()
    }

    #[getter]
    fn parameters(&self) -> PyResult<Vec<i64>> {
        self.reading(|| Ok(self.table.file().parameters().collect()))
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.grid.rows, self.grid.columns)
    }

    /// What the numbers of a position are, and their shape in full.
    #[getter]
    fn form(&self) -> (&'static str, Vec<usize>) {
        match self.grid.form {
            Form::Cells => ("cells", vec![self.grid.rows, self.grid.columns]),
            Form::RowLengths => ("row lengths", vec![self.grid.rows]),
        }
    }

    #[getter]
    fn has_to_move(&self) -> bool {
        self.grid.form.has_to_move()
    }

    #[getter]
    fn rule(&self) -> Option<&'static str> {
        self.grid.rule
    }

    #[getter]
    fn line(&self) -> Option<usize> {
        self.grid.line
    }

    #[getter]
    fn has_plies(&self) -> bool {
        self.grid.has_plies
    }

    /// Matrix A and then matrix B, in reading order.
    #[getter]
    fn scores(&self) -> Option<Vec<i64>> {
        let matrix = |side| self.built_in().matrix(side);
        Some([matrix(Side::Max)?, matrix(Side::Min)?].concat())
    }

    #[getter]
    fn positions(&self) -> u64 {
        self.table.file().positions()
    }

    #[getter]
    fn encoding(&self) -> &'static str {
        self.table.file().encoding().name()
    }

    #[getter]
    fn nbytes(&self) -> u64 {
        self.table.file().as_bytes().len() as u64
    }

    #[getter]
    fn format_version(&self) -> u32 {
        self.table.file().format_version()
    }

    #[getter]
    fn start(&self) -> PyResult<String> {
        self.print(&self.built_in().start(Convention::default()))
    }

    fn normalise(&self, position: &str) -> PyResult<String> {
        self.print(&self.parse(position).map_err(Raise::raise)?)
    }

    fn to_move(&self, position: &str) -> PyResult<&'static str> {
        let position = self.parse(position).map_err(Raise::raise)?;
        Ok(self.built_in().side_name(position.node().mover))
    }

    fn play(&self, position: &str, row: isize, column: isize) -> PyResult<String> {
        // Cast, a negative index is outside any grid.
        let (row, column) = (row.cast_unsigned(), column.cast_unsigned());
        self.print(&self.probe(position, |at| {
            self.built_in().play(&at, Cell { row, column })
        })?)
    }

    fn position(&self, numbers: Vec<isize>, to_move: Option<isize>) -> PyResult<String> {
        self.print(
            &self
                .built_in()
                .read(&numbers, to_move)
                .map_err(Raise::raise)?,
        )
    }

    /// The numbers of all the texts' positions, and the sign of each one's mover.
    fn read_texts<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<PyBackedStr>,
    ) -> PyResult<(Int8s<'py>, Int8s<'py>)> {
        let arrays = with_built_in!(self.built_in(), game => Arrays::of_texts(game, &texts));
        Ok(into_numpy(py, arrays?))
    }

    fn numbers(&self, position: &str) -> PyResult<Vec<i8>> {
        self.probe(position, |at| self.built_in().numbers(&at))
    }

    fn outcome(&self, position: &str) -> PyResult<(i64, Winner, Option<u32>)> {
        Ok(self.outcome_fields(self.probe(position, |at| self.table.value(at))?))
    }

    fn moves(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        self.moves_of(position, |at| self.table.moves(at))
    }

    fn best_move(&self, position: &str) -> PyResult<Option<MoveFields>> {
        Ok(self
            .moves_of(position, |at| self.table.best_move(at))?
            .pop())
    }

    fn best_line(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        self.probe(position, |mut from| {
            let line = self.table.best_line(from.clone()).map(|each| {
                let (each, cells) = (each?, self.built_in().cells(&from)?);
                from = each.next.clone();
                self.move_fields(&cells, &each)
            });
            line.collect::<Result<_, Error>>()
        })
    }

    fn values(
        &self,
        py: Python<'_>,
        batch: BatchArrays<'_>,
        mut values: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        let values = values.as_slice_mut()?;
        batch.without_gil(
            py,
            |batch| with_typed!(self, table => batch.values(table, values)),
        )
    }

    fn move_values(
        &self,
        py: Python<'_>,
        batch: BatchArrays<'_>,
        mut values: PyReadwriteArray1<'_, i64>,
        mut legal: PyReadwriteArray1<'_, bool>,
        mut best: PyReadwriteArray1<'_, bool>,
        mut plies: Option<PyReadwriteArray1<'_, i64>>,
    ) -> PyResult<()> {
        let plies = plies.as_mut().map(|plies| plies.as_slice_mut());
        let arrays = MoveArrays {
            values: values.as_slice_mut()?,
            legal: legal.as_slice_mut()?,
            best: best.as_slice_mut()?,
            plies: plies.transpose()?,
        };
        batch.without_gil(
            py,
            |batch| with_typed!(self, table => batch.move_values(table, arrays)),
        )
    }

    fn canonical(
        &self,
        py: Python<'_>,
        batch: BatchArrays<'_>,
        mut images: PyReadwriteArray1<'_, i8>,
    ) -> PyResult<()> {
        let images = images.as_slice_mut()?;
        batch.without_gil(
            py,
            |batch| with_typed!(self, table => batch.canonical(table.game(), images)),
        )
    }

    fn reachable<'py>(
        &self,
        py: Python<'py>,
        selection: Selection,
    ) -> PyResult<(Int8s<'py>, Int8s<'py>)> {
        let list = || with_typed!(self, table => Ok(selection.list(table.game())?));
        Ok(into_numpy(py, py.detach(list)?))
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        selection: Selection,
        count: usize,
        seed: u64,
    ) -> PyResult<(Int8s<'py>, Int8s<'py>)> {
        let draw = || with_typed!(self, table => Ok(selection.sample(table.game(), count, seed)?));
        Ok(into_numpy(py, py.detach(draw)?))
    }

    /// The fields of the Python class `Tally`, in order, for each ply.
    fn census(&self, py: Python<'_>, selection: Selection) -> PyResult<Vec<[u64; 6]>> {
        let tallies = py.detach(|| with_typed!(self, table => Ok(selection.census(table)?)))?;
        let fields = |Tally {
                          ply,
                          finished,
                          by_sign: [losses, draws, wins],
                      }| {
            [
                ply as u64,
                wins + draws + losses,
                finished,
                wins,
                draws,
                losses,
            ]
        };
        Ok(tallies.into_iter().map(fields).collect())
    }

    fn choose(&self, opponent: &Opponent, position: &str) -> PyResult<Option<MoveFields>> {
        Ok(self
            .moves_of(position, |at| opponent.choose(&self.table, at))?
            .pop())
    }

    fn questions(&self, start: Option<&str>) -> PyResult<Questions> {
        let start = || (self.table.parse(start.unwrap_or("start"))).map_err(Raise::raise);
        Ok(Questions {
            start: self.reading(start)?,
            table: self.table.clone(),
        })
    }

    fn verify(&self, py: Python<'_>) -> PyResult<()> {
        source::verify(py, self.table.file())
    }

    fn verify_deep(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| with_typed!(self, table => watched(None, |it| verify_deep(table, it))))
    }
}
