//! The table of a game that was solved from its rules, which `lib/by-key.ts` holds by a handle.

use js_sys::Uint8Array;
use retrotab::TableFile;
use retrotab::rules::KeyTable;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::bytes::copied;
use crate::error::{Code, Result};
use crate::records::to_js;

#[wasm_bindgen]
pub struct KeyHandle(KeyTable<'static>);

#[wasm_bindgen]
impl KeyHandle {
    pub fn open(
        source: &Uint8Array,
        len: f64,
        name: &str,
        parameters: &[i64],
    ) -> Result<KeyHandle> {
        let table = KeyTable::new(TableFile::from_vec(copied(source, len)?)?)?;
        table.expect_rules(name, parameters).map_err(|_| {
            let (file, found) = (table.file(), Vec::from_iter(table.file().parameters()));
            Code::Table.because(format_args!(
                "the table is of other rules: expected {name:?} with the parameters \
                 {parameters:?}, found {:?} with {found:?}",
                file.game_name()
            ))
        })?;
        Ok(KeyHandle(table.checked()))
    }

    pub fn verify(&self) -> Result<()> {
        Ok(self.0.file().verify()?)
    }

    pub fn description(&self) -> Result<JsValue> {
        #[derive(Serialize)]
        struct Description {
            scoring: &'static str,
            positions: f64,
            encoding: &'static str,
            bytes: usize,
        }
        let file = self.0.file();
        to_js(Description {
            scoring: self.0.summary().scoring.name(),
            positions: file.positions() as f64,
            encoding: file.encoding().name(),
            bytes: file.as_bytes().len(),
        })
    }

    pub fn outcome(&self, tier: u64, key: u128, is_reached: bool) -> Result<JsValue> {
        #[derive(Serialize)]
        struct Outcome {
            value: f64,
            plies: Option<u32>,
        }
        let worth = match is_reached {
            true => self.0.value_of_reached(tier, key)?,
            false => self.0.value(tier, key)?,
        };
        to_js(Outcome {
            value: worth.real(),
            plies: worth.plies(),
        })
    }
}
