//! What can be wrong with a module.

use alloc::boxed::Box;
use alloc::string::String;

use super::interface::{Question, VERSION};
use crate::Error;

/// Any text in one has been made printable, since it may be the module's own.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("expected a WebAssembly module, but the rules do not start with its signature")]
    NotAModule,
    #[error("the module is past the limit of {most} bytes")]
    TooLarge { most: usize },
    #[error("the module cannot be run: {0}")]
    Invalid(String),
    #[error(
        "the module imports {0}, but rules may import nothing; compile them for wasm32-unknown-unknown"
    )]
    Imports(String),
    #[error(
        "the module is no game: it must export `{0}` as the interface says, which `retrotab::export_rules!` or retrotab_game.h does"
    )]
    Export(&'static str),
    #[error(
        "the module has version {0} of the interface, and this release runs version {VERSION}: upgrade retrotab"
    )]
    Version(u32),
    #[error("the module has no parameter {name}; {known}")]
    NoSuchParameter { name: String, known: String },
    #[error("the module takes {expected} parameters, not {found}")]
    ParameterCount { expected: usize, found: usize },
    #[error("the rules refuse their parameters: {0}")]
    Refused(String),
    #[error("the module stopped as it was loaded: {0}")]
    Loading(Stop),
    #[error("the module stopped when asked for {}: {stop}", topic(*.question))]
    Stopped { question: Question, stop: Stop },
    #[error("the module was asked for {} and gave {what}", topic(*.question))]
    Nonsense { question: Question, what: String },
}

/// Why a call into a module did not return.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("it ran for more than {0} instructions, so it may be in an endless loop")]
    OutOfFuel(u64),
    #[error("it needs more than {0} MiB of memory")]
    OutOfMemory(usize),
    #[error("{0}")]
    Trap(String),
}

fn topic(question: Question) -> &'static str {
    match question {
        Question::Describe => "its name, scoring and parameters",
        Question::Configure => "the game that has these parameters",
        Question::Start => "the start",
        Question::Starts => "further starts",
        Question::Position => "the position of a key",
        Question::Successors => "the moves of a position",
        Question::Expand => "the moves of some keys",
        Question::Digest => "the hash of a position",
        Question::Parse => "the position of a text",
        Question::Print => "the text of a position",
        Question::Draw => "a drawing",
        Question::Labels => "the names of moves",
        Question::Diagram => "a diagram",
        Question::Failure => "the cause of a failure",
    }
}

impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Error {
        Error::Rules(Box::new(fault))
    }
}
