//! The class that holds an open table.

use std::path::{Path, PathBuf};

use numpy::PyReadwriteArray1;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use retrotab::staircase::Staircase;
use retrotab::{AnyTable, Cell, Error, GridGame, Side, TableFile};

use crate::batch::{Batch, MoveArrays};
use crate::errors::{Raise, in_file};
use crate::integers::IntegerArray;
use crate::probes::{MoveFields, Probes, Winner};
use crate::watch::Watch;

/// `verify` looks for Ctrl-C after so many bytes.
const VERIFIED_AT_ONCE: u64 = 1 << 20;

#[pyclass(frozen, module = "retrotab._native")]
pub struct Table {
    probes: Box<dyn Probes>,
    #[pyo3(get)]
    rule: Option<&'static str>,
    #[pyo3(get)]
    line: Option<usize>,
    #[pyo3(get)]
    has_plies: bool,
    #[pyo3(get)]
    scores: Option<Vec<i64>>,
}

impl Table {
    pub fn in_memory(bytes: Vec<u8>, checked: bool) -> PyResult<Table> {
        let table = TableFile::from_vec(bytes).and_then(|file| Table::new(file, checked));
        table.map_err(Raise::raise)
    }

    #[allow(unsafe_code)]
    pub fn mapped(path: &Path, checked: bool) -> PyResult<Table> {
        // SAFETY: `retrotab.open` asks its caller not to change the file in place.
        let file = unsafe { TableFile::map(path) };
        let table = file.and_then(|file| Table::new(file, checked));
        table.map_err(|error| in_file(path, error))
    }

    fn new(file: TableFile<'static>, checked: bool) -> Result<Table, Error> {
        let table = AnyTable::new(file)?;
        match if checked { table.checked() } else { table } {
            AnyTable::TicTacToe(table) => Ok(Table {
                rule: Some(table.game().rule().name()),
                line: Some(table.game().line()),
                has_plies: table.game().rule().ends_at_first_line(),
                scores: None,
                probes: Box::new(table),
            }),
            AnyTable::Staircase(table) => Ok(Table {
                rule: None,
                line: None,
                has_plies: false,
                scores: Some(scores(table.game())),
                probes: Box::new(table),
            }),
            other => Err(not_built_in(other.file())),
        }
    }
}

/// Matrix A and then matrix B, in reading order.
fn scores(game: &Staircase<'_>) -> Vec<i64> {
    let row = |row| (0..game.columns()).map(move |column| Cell { row, column });
    let cells = || (0..game.rows()).flat_map(row);
    let matrix = |side| cells().filter_map(move |cell| game.score(side, cell));
    matrix(Side::Max).chain(matrix(Side::Min)).collect()
}

/// The library's own refusal, which names the game that it found.
fn not_built_in(file: &TableFile<'_>) -> Error {
    match retrotab::staircase::Table::from_bytes(file.as_bytes()) {
        Err(Error::WrongGame { found, .. }) => Error::WrongGame {
            expected: "a built-in game",
            found,
        },
        _ => Error::Unsupported,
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
        Table::mapped(&path, checked)
    }

    #[staticmethod]
    fn from_bytes(data: &[u8], checked: bool) -> PyResult<Table> {
        Table::in_memory(data.to_vec(), checked)
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let bytes = self.probes.file().as_bytes();
        // `PyBytes::new` would panic where this raises `MemoryError`.
        PyBytes::new_with(py, bytes.len(), |copy| {
            copy.copy_from_slice(bytes);
            Ok(())
        })
    }

    #[getter]
    fn game(&self) -> &str {
        self.probes.file().game_name()
    }

    #[getter]
    fn parameters(&self) -> Vec<i64> {
        self.probes.file().parameters().collect()
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.probes.shape()
    }

    #[getter]
    fn positions(&self) -> u64 {
        self.probes.file().positions()
    }

    #[getter]
    fn encoding(&self) -> &'static str {
        self.probes.file().encoding().name()
    }

    #[getter]
    fn nbytes(&self) -> u64 {
        self.probes.file().as_bytes().len() as u64
    }

    #[getter]
    fn format_version(&self) -> u32 {
        self.probes.file().format_version()
    }

    #[getter]
    fn start(&self) -> String {
        self.probes.start()
    }

    fn normalise(&self, position: &str) -> PyResult<String> {
        self.probes.normalise(position)
    }

    fn to_move(&self, position: &str) -> PyResult<&'static str> {
        self.probes.to_move(position)
    }

    fn play(&self, position: &str, row: isize, column: isize) -> PyResult<String> {
        // Cast, a negative index is outside any grid.
        let (row, column) = (row.cast_unsigned(), column.cast_unsigned());
        self.probes.play(position, Cell { row, column })
    }

    fn position(&self, numbers: Vec<isize>, to_move: isize) -> PyResult<String> {
        self.probes.position(&numbers, to_move)
    }

    fn numbers(&self, position: &str) -> PyResult<Vec<i64>> {
        self.probes.numbers(position)
    }

    fn outcome(&self, position: &str) -> PyResult<(i64, Winner, Option<u32>)> {
        self.probes.outcome(position)
    }

    fn moves(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        self.probes.moves(position)
    }

    fn best_move(&self, position: &str) -> PyResult<Option<MoveFields>> {
        self.probes.best_move(position)
    }

    fn best_line(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        self.probes.best_line(position)
    }

    fn values(
        &self,
        py: Python<'_>,
        batch: BatchArrays<'_>,
        mut values: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        let values = values.as_slice_mut()?;
        batch.without_gil(py, |batch| self.probes.values(batch, values))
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
        batch.without_gil(py, |batch| self.probes.move_values(batch, arrays))
    }

    fn verify(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| {
            let (file, mut watch) = (self.probes.file(), Watch::start());
            for start in (0..self.nbytes()).step_by(VERIFIED_AT_ONCE as usize) {
                let verified = file.verify_range(start..start + VERIFIED_AT_ONCE);
                verified.map_err(Raise::raise)?;
                watch.check_signals()?;
            }
            Ok(())
        })
    }

    fn verify_deep(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.probes.verify_deep())
    }
}
