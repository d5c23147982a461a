//! The libraries' errors, thrown as the `RetrotabError` of `lib/error.ts`.

use std::fmt::Display;

use retrotab::{Error, GameError, PositionError};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    type RetrotabError;

    #[wasm_bindgen(constructor)]
    fn new(code: &str, message: &str) -> RetrotabError;
}

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    Refused(Code, String),
    /// What JavaScript threw, passed on as it is.
    Thrown(JsValue),
}

#[derive(Clone, Copy)]
pub enum Code {
    Table,
    Position,
    Game,
    #[cfg(feature = "solver")]
    Input,
    TooLarge,
}

impl Code {
    pub fn because(self, reason: impl Display) -> Failure {
        Failure::Refused(self, reason.to_string())
    }

    fn name(self) -> &'static str {
        match self {
            Code::Table => "table",
            Code::Position => "position",
            Code::Game => "game",
            #[cfg(feature = "solver")]
            Code::Input => "input",
            Code::TooLarge => "too-large",
        }
    }
}

impl Failure {
    /// Puts the place of the fault before the message.
    pub fn at(self, place: impl Display) -> Failure {
        match self {
            Failure::Refused(code, message) => code.because(format_args!("{place}: {message}")),
            thrown => thrown,
        }
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> JsValue {
        match failure {
            Failure::Refused(code, message) => RetrotabError::new(code.name(), &message).into(),
            Failure::Thrown(value) => value,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Position(error) => error.into(),
            Error::NoKeys | Error::Text(_) => Code::Position.because(error),
            other => Code::Table.because(other),
        }
    }
}

impl From<PositionError> for Failure {
    fn from(error: PositionError) -> Failure {
        Code::Position.because(error)
    }
}

impl From<GameError> for Failure {
    fn from(error: GameError) -> Failure {
        Code::Game.because(error)
    }
}
