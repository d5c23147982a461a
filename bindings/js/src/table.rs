//! A table in WebAssembly's memory, which `lib/table.ts` holds by a handle.

use js_sys::Uint8Array;
use retrotab::{AnyTable, Cell, TableFile};
use retrotab_build::ByteCount;
use wasm_bindgen::prelude::*;

use crate::error::{Code, Result};
use crate::probes::Probes;

#[wasm_bindgen]
pub struct Handle(Box<dyn Probes>);

impl Handle {
    pub fn of(bytes: Vec<u8>) -> Result<Handle> {
        match AnyTable::new(TableFile::from_vec(bytes)?)?.checked() {
            AnyTable::TicTacToe(table) => Ok(Handle(Box::new(table))),
            AnyTable::Staircase(table) => Ok(Handle(Box::new(table))),
            other => Err(Code::Table.because(format_args!(
                "the table is of {}, and only that game's own Rust code can probe it",
                other.file().game_name()
            ))),
        }
    }
}

#[wasm_bindgen]
impl Handle {
    /// Copies the bytes itself, because wasm-bindgen's copy traps when memory runs out.
    /// The length comes as a float, as it may be past 32 bits.
    pub fn open(source: &Uint8Array, len: f64) -> Result<Handle> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len as usize).map_err(|_| {
            let size = ByteCount(len as u64);
            Code::TooLarge.because(format_args!(
                "a table of {size} does not fit in WebAssembly's memory"
            ))
        })?;
        bytes.resize(len as usize, 0);
        source.copy_to(&mut bytes);
        Handle::of(bytes)
    }

    pub fn bytes(&self) -> Uint8Array {
        self.0.file().as_bytes().into()
    }

    pub fn verify(&self) -> Result<()> {
        Ok(self.0.file().verify()?)
    }

    pub fn description(&self) -> Result<JsValue> {
        self.0.description()
    }

    pub fn start(&self) -> String {
        self.0.start()
    }

    pub fn value(&self, position: &str) -> Result<f64> {
        self.0.value(position)
    }

    pub fn values(&self, positions: Vec<String>) -> Result<Vec<f64>> {
        self.0.values(&positions)
    }

    pub fn state(&self, position: &str) -> Result<JsValue> {
        self.0.state(position)
    }

    pub fn moves(&self, position: &str) -> Result<JsValue> {
        self.0.moves(position)
    }

    #[wasm_bindgen(js_name = bestMove)]
    pub fn best_move(&self, position: &str) -> Result<JsValue> {
        self.0.best_move(position)
    }

    #[wasm_bindgen(js_name = bestLine)]
    pub fn best_line(&self, position: &str) -> Result<JsValue> {
        self.0.best_line(position)
    }

    pub fn play(&self, position: &str, row: usize, column: usize) -> Result<String> {
        self.0.play(position, Cell { row, column })
    }
}
