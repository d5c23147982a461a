//! Probing arrays of positions. Nothing here needs the GIL.

use pyo3::{PyErr, PyResult};
use retrotab::built_in::{BuiltIn, Refusal};
use retrotab::{Error, Table, Worth};

use crate::errors::{Raise, in_batch};
use crate::integers::Integers;
use crate::watch::Watch;

/// So many positions are read at a time, which keeps their widened numbers in cache.
const PIECE: usize = 512;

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
        self.for_each_piece(table.game(), |start, positions| {
            // `fold` is the quickest way through a batch, so this goes on past an error.
            let mut failure = None;
            table
                .values(positions.iter().copied())
                .fold(start, |index, found| {
                    match found {
                        Ok(value) => values[index] = value.into().number(),
                        Err(error) => _ = failure.get_or_insert((index, error)),
                    }
                    index + 1
                });
            failure.map_or(Ok(()), |(index, error)| Err(raise_at(index, error)))
        })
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
        let (mut numbers, mut sides) = (Vec::new(), Vec::new());
        let (mut positions, mut watch) = (Vec::with_capacity(PIECE), Watch::start());
        for start in (0..self.count).step_by(PIECE) {
            let end = self.count.min(start + PIECE);
            let entries = start * self.width..end * self.width;
            positions.clear();
            let read = match (self.numbers.as_int8(), self.to_move.map(Integers::as_int8)) {
                (Some(numbers), to_move @ (None | Some(Some(_)))) => {
                    let sides = to_move.flatten().map(|sides| &sides[start..end]);
                    self.read(game, &numbers[entries], sides, &mut positions)
                }
                _ => {
                    self.numbers.widen(entries, &mut numbers);
                    let to_move = self.to_move.inspect(|it| it.widen(start..end, &mut sides));
                    self.read(game, &numbers, to_move.map(|_| &sides[..]), &mut positions)
                }
            };
            read.map_err(|refusal| in_batch(start + positions.len(), refusal))?;
            probe(start, &positions)?;
            watch.check_signals()?;
        }
        Ok(())
    }

    /// Adds the position of each row, up to the first that is refused.
    #[inline(never)]
    fn read<G: BuiltIn, N: Copy + Into<isize>>(
        &self,
        game: &G,
        numbers: &[N],
        sides: Option<&[N]>,
        positions: &mut Vec<G::Position>,
    ) -> Result<(), Refusal> {
        for (nth, row) in numbers.chunks_exact(self.width).enumerate() {
            let position = game.read(row, sides.map(|sides| sides[nth]))?;
            positions.push(game.admit(position)?);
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
