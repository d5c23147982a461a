//! Probing arrays of positions. Nothing here needs the GIL.

use pyo3::PyResult;
use retrotab::Table;
use retrotab::tictactoe::Outcome;

use crate::array_form::ArrayForm;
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

/// Zeroed arrays with an entry for each [place](ArrayForm::place) of each position.
pub struct MoveArrays<'a> {
    pub values: &'a mut [i64],
    pub legal: &'a mut [bool],
    pub best: &'a mut [bool],
    pub plies: Option<&'a mut [i64]>,
}

impl Batch<'_> {
    pub fn values<G: ArrayForm>(&self, table: &Table<'_, G>, values: &mut [i64]) -> PyResult<()> {
        self.for_each_piece(table.game(), |start, positions| {
            let found = table.values(positions.iter().copied());
            for (value, found) in values[start..].iter_mut().zip(found) {
                *value = found.map_err(Raise::raise)?.into().number();
            }
            Ok(())
        })
    }

    pub fn move_values<G: ArrayForm>(
        &self,
        table: &Table<'_, G>,
        mut arrays: MoveArrays<'_>,
    ) -> PyResult<()> {
        let game = table.game();
        let (mut steps, mut outcomes) = (Vec::new(), Vec::<Outcome>::new());
        self.for_each_piece(game, |start, positions| {
            steps.clear();
            for (from, &position) in positions.iter().enumerate() {
                steps.extend(game.moves(position).map(|step| (from, step)));
            }
            outcomes.clear();
            let successors = steps.iter().map(|(_, step)| step.next);
            for value in table.values(positions.iter().copied().chain(successors)) {
                outcomes.push(value.map_err(Raise::raise)?.into());
            }
            let (before, after) = outcomes.split_at(positions.len());
            for (&(from, step), after) in steps.iter().zip(after) {
                let at = (start + from) * game.width() + game.place(step.action);
                let value = step.score.wrapping_add(after.number());
                let plies = after.plies().map(|plies| plies + 1);
                arrays.values[at] = value;
                arrays.legal[at] = true;
                // The best moves are those that keep the position's outcome.
                arrays.best[at] = (value, plies) == (before[from].number(), before[from].plies());
                if let (Some(array), Some(plies)) = (&mut arrays.plies, plies) {
                    array[at] = plies.into();
                }
            }
            Ok(())
        })
    }

    /// Passes `probe` each run of positions, with the index of its first.
    fn for_each_piece<G: ArrayForm>(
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
                positions.push(game.read(numbers, side).map_err(refuse)?);
            }
            probe(start, &positions)?;
            watch.check_signals()?;
        }
        Ok(())
    }
}
