//! Probing arrays of positions. Nothing here needs the GIL.

use pyo3::{PyErr, PyResult};
use retrotab::built_in::{BuiltIn, Refusal};
use retrotab::{Error, Table, Worth};

use crate::errors::{Raise, in_batch};
use crate::integers::Integers;
use crate::watch::Watch;

/// So many positions are read at a time, which keeps their widened numbers in cache.
const PIECE: usize = 512;
/// Where nothing is widened, so many are read between two looks for Ctrl-C.
const PIECE_IN_PLACE: usize = 4096;

/// `count` positions of `width` numbers each.
pub struct Batch<'a> {
    pub count: usize,
    pub width: usize,
    pub numbers: &'a dyn Integers,
    pub to_move: Option<&'a dyn Integers>,
}

/// Zeroed arrays with an entry for each [place](retrotab::built_in::Form::place) of each position.
pub struct MoveArrays<'a> {
    pub values: &'a mut [i64],
    pub legal: &'a mut [bool],
    pub best: &'a mut [bool],
    pub plies: Option<&'a mut [i64]>,
}

impl Batch<'_> {
    /// Fills an array with the value of each position.
    pub fn values<G: BuiltIn>(&self, table: &Table<'_, G>, values: &mut [i64]) -> PyResult<()> {
        if let (Some(numbers), None) = (self.numbers.as_int8(), self.to_move)
            && self.values_in_place(table, numbers, values)?
        {
            return Ok(());
        }
        self.for_each_piece(table.game(), |start, positions| {
            let found = (start..).zip(table.values(positions.iter().copied()));
            for (value, (index, found)) in values[start..].iter_mut().zip(found) {
                let worth: Worth = found.map_err(|error| raise_at(index, error))?.into();
                *value = worth.number();
            }
            Ok(())
        })
    }

    /// The same, with no copy of the numbers or the positions. It gives up if a position is refused,
    /// and leaves it to the slower way to say why. What it has filled in is then of no use.
    fn values_in_place<G: BuiltIn>(
        &self,
        table: &Table<'_, G>,
        numbers: &[i8],
        values: &mut [i64],
    ) -> PyResult<bool> {
        let (game, mut watch) = (table.game(), Watch::start());
        let pieces = numbers.chunks(PIECE_IN_PLACE * self.width);
        for (numbers, values) in pieces.zip(values.chunks_mut(PIECE_IN_PLACE)) {
            let rows = numbers.chunks_exact(self.width);
            let found = table.values(rows.map_while(|row| game.read(row, None).ok()));
            let filled = found.filter_map(Result::ok).fold(0, |filled, value| {
                values[filled] = value.into().number();
                filled + 1
            });
            if filled < values.len() {
                return Ok(false);
            }
            watch.check_signals()?;
        }
        Ok(true)
    }

    /// Fills arrays with the moves of each position.
    pub fn move_values<G: BuiltIn>(
        &self,
        table: &Table<'_, G>,
        mut arrays: MoveArrays<'_>,
    ) -> PyResult<()> {
        let game = table.game();
        let width = G::FORM.width(game.rows(), game.columns());
        let (mut steps, mut scores) = (Vec::new(), Vec::new());
        self.for_each_piece(game, |start, positions| {
            steps.clear();
            for (from, &position) in positions.iter().enumerate() {
                steps.extend(game.moves(position).map(|step| (from, step)));
            }
            scores.clear();
            for (index, score) in (start..).zip(table.scores(positions.iter().copied())) {
                scores.push(score.map_err(|error| raise_at(index, error))?);
            }
            let rests = table.scores(steps.iter().map(|(_, step)| step.next));
            for (&(from, step), rest) in steps.iter().zip(rests) {
                let score = step.score.wrapping_add(rest.map_err(Raise::raise)?);
                let worth: Worth = game.value(positions[from], score).into();
                let at = (start + from) * width + G::FORM.place(step.action, game.columns());
                arrays.values[at] = worth.number();
                arrays.legal[at] = true;
                arrays.best[at] = score == scores[from];
                if let (Some(array), Some(plies)) = (&mut arrays.plies, worth.plies()) {
                    array[at] = plies.into();
                }
            }
            Ok(())
        })
    }

    /// Fills an array with the numbers of each position's canonical image.
    pub fn canonical<G: BuiltIn>(&self, game: &G, images: &mut [i8]) -> PyResult<()> {
        let mut images = images.iter_mut();
        self.for_each_piece(game, |_, positions| {
            let numbers = positions
                .iter()
                .flat_map(|&it| G::numbers(game.canonical(it)));
            numbers
                .zip(&mut images)
                .for_each(|(number, slot)| *slot = number);
            Ok(())
        })
    }

    /// Passes `probe` each run of positions, with the index of its first.
    fn for_each_piece<G: BuiltIn>(
        &self,
        game: &G,
        mut probe: impl FnMut(usize, &[G::Position]) -> PyResult<()>,
    ) -> PyResult<()> {
        let (mut numbers, mut sides) = (Vec::new(), vec![0; PIECE]);
        let (mut positions, mut watch) = (Vec::with_capacity(PIECE), Watch::start());
        for start in (0..self.count).step_by(PIECE) {
            let end = self.count.min(start + PIECE);
            let entries = start * self.width..end * self.width;
            self.numbers.widen(entries, &mut numbers);
            if let Some(to_move) = self.to_move {
                to_move.widen(start..end, &mut sides);
            }
            positions.clear();
            for (numbers, &side) in numbers.chunks_exact(self.width).zip(&sides) {
                let refuse = |refusal| in_batch(start + positions.len(), refusal);
                let admit = |position| game.admit(position).map_err(Refusal::Illegal);
                let side = self.to_move.map(|_| side);
                positions.push(game.read(numbers, side).and_then(admit).map_err(refuse)?);
            }
            probe(start, &positions)?;
            watch.check_signals()?;
        }
        Ok(())
    }
}

#[cold]
fn raise_at(index: usize, error: Error) -> PyErr {
    match error {
        Error::Position(reason) => in_batch(index, reason),
        other => other.raise(),
    }
}
