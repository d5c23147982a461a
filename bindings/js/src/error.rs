//! The libraries' errors, thrown as the `RetrotabError` of `lib/error.ts`.

use std::fmt::Display;

use retrotab::host::Refusal;
use retrotab::{Error, GameError, PositionError};
use retrotab_build::BuildError;
use retrotab_build::input::{Doubt, InputError};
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
            Error::NoKeys => Code::Position.because(error),
            other => Code::Table.because(other),
        }
    }
}

impl From<PositionError> for Failure {
    fn from(error: PositionError) -> Failure {
        Code::Position.because(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Code::Position.because(refusal)
    }
}

impl From<GameError> for Failure {
    fn from(error: GameError) -> Failure {
        Code::Game.because(error)
    }
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Failure {
        match error {
            BuildError::AllocationFailed { .. } => Code::TooLarge.because(error),
            other => Code::Game.because(other),
        }
    }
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
