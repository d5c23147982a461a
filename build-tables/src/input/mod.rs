//! Reading games from text.

use std::io::Read;

use retrotab::staircase::Staircase;

/// Text that does not describe a game.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

/// Reads a staircase in the contest's format: `n m`, matrix A, then matrix B.
pub fn staircase(text: impl Read) -> Result<Staircase<'static>, InputError> {
    let failed = |error: &dyn std::fmt::Display| InputError(error.to_string());
    let text = std::io::read_to_string(text).map_err(|error| failed(&error))?;
    let numbers: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
    let numbers = numbers.map_err(|error| failed(&error))?;
    let [rows, columns, scores @ ..] = &numbers[..] else {
        return Err(failed(&"expected the rows and the columns"));
    };
    let (first, second) = scores.split_at(scores.len() / 2);
    Staircase::new(*rows as usize, *columns as usize, first, second).map_err(|error| failed(&error))
}
