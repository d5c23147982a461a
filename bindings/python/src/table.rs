//! The class that holds an open table.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyBytes;
use retrotab::host::{AnyMove, AnyPosition, BuiltIn, Form, Grid, GridTable, Visitor};
use retrotab::{AnyTable, Cell, Side, Worth};
use retrotab_build::dataset::Tally;

use crate::batch::{Batch, Canonical, MoveArrays, MoveValues, Values};
use crate::dataset::{self, Arrays, Census, Listing, Sample, Selection, Stop};
use crate::errors::{Raise, in_batch};
use crate::integers::IntegerArray;
use crate::opponent::Opponent;
use crate::source::{self, Source};
use crate::watch::watched;

#[pyclass(frozen, module = "retrotab._native")]
pub struct Table {
    table: AnyTable<'static>,
    grid: Grid,
}

/// The fields of the Python class `Move`, in order.
#[derive(IntoPyObject)]
struct MoveFields(usize, usize, i64, bool, i64, String, Winner, Option<u32>);

type Int8s<'py> = Bound<'py, PyArray1<i8>>;
type Winner = Option<&'static str>;

impl Table {
    pub fn of(source: Source, checked: bool) -> PyResult<Table> {
        source.open(|file| {
            let table = AnyTable::new(file)?;
            let table = if checked { table.checked() } else { table };
            let grid = table.erased()?.grid();
            Ok(Table { table, grid })
        })
    }

    fn probes(&self) -> &dyn GridTable {
        self.table.erased().expect("`of` refuses any other game")
    }

    fn reading<T>(&self, read: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
        source::reading(self.table.file(), read)
    }

    /// Runs a probe on the position that a text names.
    fn probe<T, E: Raise>(
        &self,
        text: &str,
        probe: impl FnOnce(&dyn GridTable, AnyPosition) -> Result<T, E>,
    ) -> PyResult<T> {
        let position = self.probes().parse(text).map_err(Raise::raise)?;
        self.reading(|| probe(self.probes(), position).map_err(Raise::raise))
    }

    fn visit(&self, visitor: impl Visitor<Output = PyResult<()>>) -> PyResult<()> {
        self.reading(|| self.table.visit(visitor).map_err(Raise::raise)?)
    }

    fn arrays<'py>(
        &self,
        py: Python<'py>,
        visitor: impl Visitor<Output = Result<Arrays, Stop>> + Send,
    ) -> PyResult<(Int8s<'py>, Int8s<'py>)> {
        let arrays = self.reading(|| dataset::finish(py.detach(|| self.table.visit(visitor))))?;
        Ok((
            arrays.numbers.into_pyarray(py),
            arrays.to_move.into_pyarray(py),
        ))
    }

    fn outcome_fields(&self, worth: Worth) -> (i64, Winner, Option<u32>) {
        let winner = worth.winner().map(|side| self.probes().side_name(side));
        (worth.number(), winner, worth.plies())
    }

    fn move_fields(&self, each: AnyMove) -> MoveFields {
        let (Cell { row, column }, next) = (each.cell, each.next.to_string());
        let (value, winner, plies) = self.outcome_fields(each.value);
        MoveFields(
            row, column, value, each.best, each.score, next, winner, plies,
        )
    }
}

struct Proof;

impl Visitor for Proof {
    type Output = PyResult<()>;

    fn visit<G: BuiltIn>(self, table: &retrotab::Table<'_, G>) -> PyResult<()> {
        watched(None, |watcher| retrotab_build::verify_deep(table, watcher))
    }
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
    #[staticmethod]
    fn open(path: PathBuf, checked: bool) -> PyResult<Table> {
        Table::of(Source::Opened(path), checked)
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Table> {
        py.detach(|| Table::of(Source::Read(path), false))
    }

    #[staticmethod]
    fn from_bytes(data: &[u8], checked: bool) -> PyResult<Table> {
        Table::of(Source::Bytes(data.to_vec()), checked)
    }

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
        let matrix = |side| self.probes().matrix(side);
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
    fn start(&self) -> String {
        self.probes().start().to_string()
    }

    fn normalise(&self, position: &str) -> PyResult<String> {
        let position = self.probes().parse(position).map_err(Raise::raise)?;
        Ok(position.to_string())
    }

    fn to_move(&self, position: &str) -> PyResult<&'static str> {
        let side = self.probe(position, |table, at| table.to_move(at))?;
        Ok(self.probes().side_name(side))
    }

    fn play(&self, position: &str, row: isize, column: isize) -> PyResult<String> {
        // Cast, a negative index is outside any grid.
        let (row, column) = (row.cast_unsigned(), column.cast_unsigned());
        let next = self.probe(position, |table, at| table.play(at, Cell { row, column }))?;
        Ok(next.to_string())
    }

    fn position(&self, numbers: Vec<isize>, to_move: Option<isize>) -> PyResult<String> {
        let position = self.probes().read(&numbers, to_move);
        Ok(position.map_err(Raise::raise)?.to_string())
    }

    /// The numbers of all the texts' positions, and the sign of each one's mover.
    fn read_texts<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<PyBackedStr>,
    ) -> PyResult<(Int8s<'py>, Int8s<'py>)> {
        let (probes, mut numbers, mut sides) = (self.probes(), Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let position = probes.parse(text).map_err(|it| in_batch(index, it))?;
            numbers.extend(probes.numbers(position).map_err(Raise::raise)?);
            sides.push(probes.to_move(position).map_err(Raise::raise)?.orient(1) as i8);
        }
        Ok((numbers.into_pyarray(py), sides.into_pyarray(py)))
    }

    fn numbers(&self, position: &str) -> PyResult<Vec<i8>> {
        self.probe(position, |table, at| table.numbers(at))
    }

    fn outcome(&self, position: &str) -> PyResult<(i64, Winner, Option<u32>)> {
        Ok(self.outcome_fields(self.probe(position, |table, at| table.value(at))?))
    }

    fn moves(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        let moves = self.probe(position, |table, at| table.moves(at))?;
        Ok(moves.iter().map(|&each| self.move_fields(each)).collect())
    }

    fn best_move(&self, position: &str) -> PyResult<Option<MoveFields>> {
        let best = self.probe(position, |table, at| table.best_move(at))?;
        Ok(best.map(|best| self.move_fields(best)))
    }

    fn best_line(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        let line = self.probe(position, |table, at| table.best_line(at))?;
        Ok(line.iter().map(|&each| self.move_fields(each)).collect())
    }

    fn values(
        &self,
        py: Python<'_>,
        batch: BatchArrays<'_>,
        mut values: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        let values = values.as_slice_mut()?;
        batch.without_gil(py, |batch| self.visit(Values(batch, values)))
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
        batch.without_gil(py, |batch| self.visit(MoveValues(batch, arrays)))
    }

    fn canonical(
        &self,
        py: Python<'_>,
        batch: BatchArrays<'_>,
        mut images: PyReadwriteArray1<'_, i8>,
    ) -> PyResult<()> {
        let images = images.as_slice_mut()?;
        batch.without_gil(py, |batch| self.visit(Canonical(batch, images)))
    }

    fn reachable<'py>(
        &self,
        py: Python<'py>,
        selection: Selection,
    ) -> PyResult<(Int8s<'py>, Int8s<'py>)> {
        self.arrays(py, Listing(selection))
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        selection: Selection,
        count: usize,
        seed: u64,
    ) -> PyResult<(Int8s<'py>, Int8s<'py>)> {
        self.arrays(
            py,
            Sample {
                selection,
                count,
                seed,
            },
        )
    }

    /// The fields of the Python class `Tally`, in order, for each ply.
    fn census(&self, py: Python<'_>, selection: Selection) -> PyResult<Vec<[u64; 6]>> {
        let tallies =
            self.reading(|| dataset::finish(py.detach(|| self.table.visit(Census(selection)))))?;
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

    fn choose(&self, opponent: &mut Opponent, position: &str) -> PyResult<Option<MoveFields>> {
        let chosen = self.probe(position, |table, at| table.choose(&mut opponent.0, at))?;
        Ok(chosen.map(|chosen| self.move_fields(chosen)))
    }

    fn verify(&self, py: Python<'_>) -> PyResult<()> {
        source::verify(py, self.table.file())
    }

    fn verify_deep(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.visit(Proof))
    }
}
