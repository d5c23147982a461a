//! What a module and its host agree on. `docs/modules.md` specifies it.
//!
//! The host writes a question's input into the module's memory and calls it. The module answers
//! with a run of 64-bit words.

use crate::rules::Scoring;

/// The version of the interface.
pub const VERSION: u32 = 1;

/// The bytes that a module sets aside for a question's input.
pub const INPUT_LEN: usize = 1 << 16;

/// The scorings, in the order of their numbers.
pub const SCORINGS: [Scoring; 5] = [
    Scoring::Unstated,
    Scoring::Outcome,
    Scoring::Sum,
    Scoring::Puzzle,
    Scoring::Expected,
];

/// The bits of a node's last word that lie above its kind.
pub const SECOND_MOVES: u64 = 4;
pub const IS_TRANSIENT: u64 = 8;

/// What a host can ask. Most are the methods of [`AnyGame`](crate::any::AnyGame).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Describe = 0,
    Configure = 1,
    Start = 2,
    Starts = 3,
    Position = 4,
    Successors = 5,
    Expand = 6,
    Digest = 7,
    Parse = 8,
    Print = 9,
    Draw = 10,
    Labels = 11,
    Diagram = 12,
    Failure = 13,
}

impl Question {
    /// The question that has this number, unless it is of a later release.
    #[cfg(target_family = "wasm")]
    pub fn numbered(number: u32) -> Option<Question> {
        use Question::*;
        let all = [
            Describe, Configure, Start, Starts, Position, Successors, Expand, Digest, Parse, Print,
            Draw, Labels, Diagram, Failure,
        ];
        all.get(number as usize).copied()
    }
}
