//! The probes, written once over both games, with positions as text.

use retrotab::{Cell, GridGame, Move, Table, TableFile};
use wasm_bindgen::JsValue;

use crate::error::{Failure, Result};
use crate::records::{self, Particulars, to_js};

pub trait Probes {
    fn file(&self) -> &TableFile<'static>;
    fn description(&self) -> Result<JsValue>;
    fn start(&self) -> String;
    fn value(&self, position: &str) -> Result<f64>;
    fn values(&self, positions: &[String]) -> Result<Vec<f64>>;
    fn state(&self, position: &str) -> Result<JsValue>;
    fn moves(&self, position: &str) -> Result<JsValue>;
    fn best_move(&self, position: &str) -> Result<JsValue>;
    fn best_line(&self, position: &str) -> Result<JsValue>;
    fn play(&self, position: &str, cell: Cell) -> Result<String>;
}

impl<G: Particulars> Probes for Table<'static, G> {
    fn file(&self) -> &TableFile<'static> {
        self.file()
    }

    fn description(&self) -> Result<JsValue> {
        to_js(records::description(self))
    }

    fn start(&self) -> String {
        self.start().to_string()
    }

    fn value(&self, position: &str) -> Result<f64> {
        Ok(number::<G>(self.value(self.parse(position)?)?))
    }

    fn values(&self, positions: &[String]) -> Result<Vec<f64>> {
        let parse = |(index, text): (usize, &String)| {
            let refuse = |error| Failure::from(error).at(format_args!("positions[{index}]"));
            self.parse(text).map_err(refuse)
        };
        let positions: Result<Vec<_>> = positions.iter().enumerate().map(parse).collect();
        let values = self.values(positions?);
        values.map(|value| Ok(number::<G>(value?))).collect()
    }

    fn state(&self, position: &str) -> Result<JsValue> {
        let position = self.parse(position)?;
        to_js(records::state(self.game(), position, self.value(position)?))
    }

    fn moves(&self, position: &str) -> Result<JsValue> {
        list(self.game(), self.moves(self.parse(position)?)?)
    }

    fn best_move(&self, position: &str) -> Result<JsValue> {
        let best = self.best_move(self.parse(position)?)?;
        to_js(best.map(|best| records::legal_move(self.game(), best)))
    }

    fn best_line(&self, position: &str) -> Result<JsValue> {
        let line = self.best_line(self.parse(position)?);
        let line: Result<Vec<_>> = line.map(|step| Ok(step?)).collect();
        list(self.game(), line?)
    }

    fn play(&self, position: &str, cell: Cell) -> Result<String> {
        Ok(self.game().play(self.parse(position)?, cell)?.to_string())
    }
}

/// Exact, as no value is past [`retrotab::MAX_VALUE`].
fn number<G: GridGame>(value: G::Value) -> f64 {
    value.into().number() as f64
}

fn list<G: GridGame>(game: &G, moves: impl IntoIterator<Item = Move<G>>) -> Result<JsValue> {
    let record = |each| records::legal_move(game, each);
    to_js(moves.into_iter().map(record).collect::<Vec<_>>())
}
