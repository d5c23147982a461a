//! The probes of either game behind one trait object, with positions as text.

use pyo3::prelude::*;
use retrotab::tictactoe::Outcome;
use retrotab::{Cell, GridGame, Move, Table, TableFile};

use crate::array_form::ArrayForm;
use crate::batch::{Batch, MoveArrays};
use crate::errors::{PositionError, Raise};
use crate::watch::watched;

/// The fields of the Python class `Move`, in order.
#[derive(IntoPyObject)]
pub struct MoveFields(usize, usize, i64, bool, i64, String, Winner, Option<u32>);

pub type Winner = Option<&'static str>;

pub trait Probes: Send + Sync {
    fn file(&self) -> &TableFile<'_>;
    fn shape(&self) -> (usize, usize);
    fn start(&self) -> String;
    fn normalise(&self, position: &str) -> PyResult<String>;
    fn to_move(&self, position: &str) -> PyResult<&'static str>;
    fn play(&self, position: &str, cell: Cell) -> PyResult<String>;
    fn position(&self, numbers: &[isize], to_move: isize) -> PyResult<String>;
    fn numbers(&self, position: &str) -> PyResult<Vec<i64>>;
    fn outcome(&self, position: &str) -> PyResult<(i64, Winner, Option<u32>)>;
    fn moves(&self, position: &str) -> PyResult<Vec<MoveFields>>;
    fn best_move(&self, position: &str) -> PyResult<Option<MoveFields>>;
    fn best_line(&self, position: &str) -> PyResult<Vec<MoveFields>>;
    fn values(&self, batch: &Batch<'_>, values: &mut [i64]) -> PyResult<()>;
    fn move_values(&self, batch: &Batch<'_>, arrays: MoveArrays<'_>) -> PyResult<()>;
    fn verify_deep(&self) -> PyResult<()>;
}

impl<G: ArrayForm + Send> Probes for Table<'_, G> {
    fn file(&self) -> &TableFile<'_> {
        self.file()
    }

    fn shape(&self) -> (usize, usize) {
        (self.game().rows(), self.game().columns())
    }

    fn start(&self) -> String {
        self.start().to_string()
    }

    fn normalise(&self, position: &str) -> PyResult<String> {
        Ok(parse(self, position)?.to_string())
    }

    fn to_move(&self, position: &str) -> PyResult<&'static str> {
        let game = self.game();
        Ok(game.side_name(game.to_move(parse(self, position)?)))
    }

    fn play(&self, position: &str, cell: Cell) -> PyResult<String> {
        let next = self.game().play(parse(self, position)?, cell);
        Ok(next.map_err(Raise::raise)?.to_string())
    }

    fn position(&self, numbers: &[isize], to_move: isize) -> PyResult<String> {
        match self.game().read(numbers, to_move) {
            Ok(position) => Ok(position.to_string()),
            Err(refusal) => Err(PositionError::new_err(refusal.to_string())),
        }
    }

    fn numbers(&self, position: &str) -> PyResult<Vec<i64>> {
        Ok(self.game().write(parse(self, position)?))
    }

    fn outcome(&self, position: &str) -> PyResult<(i64, Winner, Option<u32>)> {
        let value = self.value(parse(self, position)?).map_err(Raise::raise)?;
        Ok(outcome_fields(self.game(), value))
    }

    fn moves(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        let moves = self.moves(parse(self, position)?).map_err(Raise::raise)?;
        Ok(moves.map(|each| move_fields(self.game(), each)).collect())
    }

    fn best_move(&self, position: &str) -> PyResult<Option<MoveFields>> {
        let best = self.best_move(parse(self, position)?);
        let best = best.map_err(Raise::raise)?;
        Ok(best.map(|best| move_fields(self.game(), best)))
    }

    fn best_line(&self, position: &str) -> PyResult<Vec<MoveFields>> {
        self.best_line(parse(self, position)?)
            .map(|step| Ok(move_fields(self.game(), step.map_err(Raise::raise)?)))
            .collect()
    }

    fn values(&self, batch: &Batch<'_>, values: &mut [i64]) -> PyResult<()> {
        batch.values(self, values)
    }

    fn move_values(&self, batch: &Batch<'_>, arrays: MoveArrays<'_>) -> PyResult<()> {
        batch.move_values(self, arrays)
    }

    fn verify_deep(&self) -> PyResult<()> {
        watched(None, |watcher| retrotab_build::verify_deep(self, watcher))
    }
}

fn parse<G: GridGame>(table: &Table<'_, G>, text: &str) -> PyResult<G::Position> {
    table.parse(text).map_err(Raise::raise)
}

fn outcome_fields<G: GridGame>(game: &G, value: G::Value) -> (i64, Winner, Option<u32>) {
    let outcome: Outcome = value.into();
    let winner = outcome.winner().map(|mark| game.side_name(mark.side()));
    (outcome.number(), winner, outcome.plies())
}

fn move_fields<G: GridGame>(game: &G, each: Move<G>) -> MoveFields {
    let (Cell { row, column }, next) = (each.action, each.next.to_string());
    let (value, winner, plies) = outcome_fields(game, each.value);
    MoveFields(
        row, column, value, each.best, each.score, next, winner, plies,
    )
}
