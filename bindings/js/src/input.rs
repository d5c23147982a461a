//! Reading a staircase's matrices from text.

use retrotab::GridGame;
use retrotab::built_in::BuiltIn;
use retrotab::staircase::Staircase;
use retrotab_build::input::{self, Doubt, Header, InputError, Labels};
use wasm_bindgen::prelude::*;

use crate::error::{Code, Failure, Result};
use crate::records::{Matrices, to_js};

#[wasm_bindgen(js_name = readContest)]
pub fn read_contest(text: &[u8]) -> Result<JsValue> {
    to_js(matrices(&input::staircase(text)?))
}

#[wasm_bindgen(js_name = readMatrices)]
pub fn read_matrices(
    first: &[u8],
    second: &[u8],
    header: Option<bool>,
    index: Option<bool>,
) -> Result<JsValue> {
    let header = match header {
        None => Header::Detect,
        Some(true) => Header::Present,
        Some(false) => Header::Absent,
    };
    let labels = Labels { header, index };
    let read =
        |text, name| input::matrix(text, labels).map_err(|error| Failure::from(error).at(name));
    let (first, second) = (read(first, "first matrix")?, read(second, "second matrix")?);
    to_js(matrices(&input::staircase_of(&first, &second)?))
}

fn matrices(game: &Staircase<'_>) -> Option<Matrices> {
    Matrices::new(game.columns(), |side| game.matrix(side))
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Failure {
        let option = match error.doubt() {
            Some(Doubt::Header) => "header",
            Some(Doubt::Index) => "index",
            None => return Code::Input.because(error),
        };
        Code::Input.because(format_args!("{error}; say which with the option {option}"))
    }
}
