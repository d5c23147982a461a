//! A table in WebAssembly's memory, which `lib/table.ts` holds by a handle.

use js_sys::Uint8Array;
use retrotab::host::{AnyPosition, BuiltIn, GridTable, Visitor};
use retrotab::{AnyTable, Cell, Opponent, Table, TableFile};
use retrotab_build::ByteCount;
use wasm_bindgen::prelude::*;

use crate::error::{Code, Failure, Result};
use crate::records::{self, to_js};

#[wasm_bindgen]
pub struct Handle(AnyTable<'static>);

impl Handle {
    pub fn of(bytes: Vec<u8>) -> Result<Handle> {
        let table = AnyTable::new(TableFile::from_vec(bytes)?)?;
        Ok(Handle(table.checked()))
    }

    fn at(&self, position: &str) -> Result<(&dyn GridTable, AnyPosition)> {
        let table = self.0.erased()?;
        Ok((table, table.parse(position)?))
    }
}

#[wasm_bindgen]
pub struct Player(Opponent);

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    pub fn new(level: &str, seed: u64) -> Result<Player> {
        Ok(Player(Opponent::new(level.parse()?, seed)))
    }
}

struct Batch(Vec<String>);

impl Visitor for Batch {
    type Output = Result<Vec<f64>>;

    fn visit<G: BuiltIn>(self, table: &Table<'_, G>) -> Self::Output {
        let at = |index: usize, failure: Failure| failure.at(format_args!("positions[{index}]"));
        let texts = self.0.iter().enumerate();
        let parse = |text| table.game().read_text(text, Default::default());
        let parsed = texts.map(|(index, text)| parse(text).map_err(|it| at(index, it.into())));
        let values = table
            .values(parsed.collect::<Result<Vec<_>>>()?)
            .enumerate();
        let numbers = values.map(|(index, value)| match value {
            Ok(value) => Ok(records::number(value.into())),
            Err(error) => Err(at(index, error.into())),
        });
        numbers.collect()
    }
}

/// In place of wasm-bindgen's copy, which traps when memory runs out. The length comes as a float,
/// as it may be past 32 bits.
pub fn copied(source: &Uint8Array, len: f64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len as usize).map_err(|_| {
        let size = ByteCount(len as u64);
        Code::TooLarge.because(format_args!(
            "a table of {size} does not fit in WebAssembly's memory"
        ))
    })?;
    bytes.resize(len as usize, 0);
    source.copy_to(&mut bytes);
    Ok(bytes)
}

#[wasm_bindgen]
impl Handle {
    pub fn open(source: &Uint8Array, len: f64) -> Result<Handle> {
        let handle = Handle::of(copied(source, len)?)?;
        handle.0.erased()?;
        Ok(handle)
    }

    pub fn bytes(&self) -> Uint8Array {
        self.0.file().as_bytes().into()
    }

    pub fn verify(&self) -> Result<()> {
        Ok(self.0.file().verify()?)
    }

    pub fn description(&self) -> Result<JsValue> {
        records::description(self.0.erased()?, self.0.file())
    }

    pub fn start(&self) -> Result<String> {
        Ok(self.0.erased()?.start().to_string())
    }

    pub fn value(&self, position: &str) -> Result<f64> {
        let (table, position) = self.at(position)?;
        Ok(records::number(table.value(position)?))
    }

    pub fn values(&self, positions: Vec<String>) -> Result<Vec<f64>> {
        self.0.visit(Batch(positions))?
    }

    pub fn state(&self, position: &str) -> Result<JsValue> {
        let (table, position) = self.at(position)?;
        records::state(table, position)
    }

    pub fn moves(&self, position: &str) -> Result<JsValue> {
        let (table, position) = self.at(position)?;
        records::legal_moves(table, table.moves(position)?)
    }

    #[wasm_bindgen(js_name = bestMove)]
    pub fn best_move(&self, position: &str) -> Result<JsValue> {
        let (table, position) = self.at(position)?;
        let best = table.best_move(position)?;
        to_js(best.map(|best| records::legal_move(table, best)))
    }

    #[wasm_bindgen(js_name = bestLine)]
    pub fn best_line(&self, position: &str) -> Result<JsValue> {
        let (table, position) = self.at(position)?;
        records::legal_moves(table, table.best_line(position)?)
    }

    pub fn choose(&self, opponent: &mut Player, position: &str) -> Result<JsValue> {
        let (table, position) = self.at(position)?;
        let chosen = table.choose(&mut opponent.0, position)?;
        to_js(chosen.map(|chosen| records::legal_move(table, chosen)))
    }

    #[wasm_bindgen(js_name = inLines)]
    pub fn in_lines(&self, position: &str) -> Result<JsValue> {
        let (table, position) = self.at(position)?;
        records::cells(table.in_lines(position)?)
    }

    pub fn play(&self, position: &str, row: usize, column: usize) -> Result<String> {
        let (table, position) = self.at(position)?;
        Ok(table.play(position, Cell { row, column })?.to_string())
    }
}
