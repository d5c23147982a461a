//! What a table says of itself.

use std::ffi::{CString, c_char};
use std::ptr::null;

use retrotab::{AnyTable, Side};

/// A table's game and file. The table owns it, and all that it points to.
#[repr(C)]
pub struct Description {
    /// "tictactoe", "staircase", or the name of a game that is not built in.
    pub game: *const c_char,
    /// "difference", "classic" or "misere"; empty unless the game is tic-tac-toe.
    pub rule: *const c_char,
    /// "fast", "small" or "tiny". Later releases may add others.
    pub encoding: *const c_char,
    /// A staircase's matrix A, row by row; null for any other game.
    pub first_scores: *const i64,
    /// A staircase's matrix B, row by row; null for any other game.
    pub second_scores: *const i64,
    /// The number of positions that the index covers.
    pub positions: u64,
    /// The length of the file.
    pub bytes: u64,
    /// The height of the grid; 0 if the game is not built in.
    pub rows: u32,
    /// The width of the grid; 0 if the game is not built in.
    pub columns: u32,
    /// The cells in a line; 0 unless the game is tic-tac-toe.
    pub line: u32,
    /// The version of the file's format.
    pub format_version: u32,
    /// "outcome", "sum", "puzzle" or "expected"; empty unless the game was solved from its rules.
    pub scoring: *const c_char,
    /// A proven bound on the error of every value. It is 0 unless the scoring is "expected".
    pub error: f64,
}

/// A description, with the heap memory that it points to.
pub(crate) struct OwnedDescription {
    pub(crate) description: Description,
    _names: [CString; 4],
    _scores: [Option<Vec<i64>>; 2],
}

impl OwnedDescription {
    pub(crate) fn of(table: &AnyTable<'_>) -> OwnedDescription {
        let (file, built_in) = (table.file(), table.built_in().ok());
        let grid = built_in.map(|game| game.grid());
        let summary = table.by_key().ok().map(|table| table.summary());
        let scoring = summary.map_or("", |summary| summary.scoring.name());
        let scores = [Side::Max, Side::Min].map(|side| built_in?.matrix(side));
        let rule = grid.and_then(|grid| grid.rule).unwrap_or_default();
        let names = [file.game_name(), rule, file.encoding().name(), scoring];
        let names = names.map(|name| CString::new(name).unwrap_or_default());
        let [game, rule, encoding, scoring] = names.each_ref().map(|name| name.as_ptr());
        let start = |matrix: &Option<Vec<i64>>| matrix.as_ref().map_or(null(), Vec::as_ptr);
        let [first_scores, second_scores] = scores.each_ref().map(start);
        OwnedDescription {
            description: Description {
                game,
                rule,
                encoding,
                first_scores,
                second_scores,
                positions: file.positions(),
                bytes: file.as_bytes().len() as u64,
                rows: grid.map_or(0, |grid| grid.rows as u32),
                columns: grid.map_or(0, |grid| grid.columns as u32),
                line: grid.and_then(|grid| grid.line).unwrap_or(0) as u32,
                format_version: file.format_version(),
                scoring,
                error: summary.map_or(0.0, |summary| summary.error),
            },
            _names: names,
            _scores: scores,
        }
    }
}
