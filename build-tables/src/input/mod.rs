//! Reading games from text.

mod text;

use std::io::Read;

use retrotab::staircase::Staircase;

pub use text::{decoded, normalized};

/// Text that does not describe a game.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

/// Reads a staircase in the contest's format: `n m`, matrix A, then matrix B.
pub fn staircase(text: impl Read) -> Result<Staircase<'static>, InputError> {
    let failed = |error: &dyn std::fmt::Display| InputError(error.to_string());
    let text = std::io::read_to_string(decoded(text)).map_err(|error| failed(&error))?;
    let numbers: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
    let numbers = numbers.map_err(|error| failed(&error))?;
    let [rows, columns, scores @ ..] = &numbers[..] else {
        return Err(failed(&"expected the rows and the columns"));
    };
    let (first, second) = scores.split_at(scores.len() / 2);
    Staircase::new(*rows as usize, *columns as usize, first, second).map_err(|error| failed(&error))
}

/// Whether the first row of a matrix file names the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// A first row of names is a header.
    #[default]
    Detect,
    /// The first row is a header.
    Present,
    /// The first row is scores.
    Absent,
}

/// One player's scores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    columns: usize,
    scores: Vec<i64>,
}

/// Reads one matrix, a row to a line.
pub fn matrix(text: impl Read, header: Header) -> Result<Matrix, InputError> {
    let failed = |error: &dyn std::fmt::Display| InputError(error.to_string());
    let text = std::io::read_to_string(decoded(text)).map_err(|error| failed(&error))?;
    let (mut columns, mut scores) = (1, Vec::new());
    for line in text.lines().skip(usize::from(header == Header::Present)) {
        columns = line.split([',', ' ']).count();
        for word in line.split([',', ' ']) {
            scores.push(word.parse().map_err(|error| failed(&error))?);
        }
    }
    Ok(Matrix { columns, scores })
}

/// The staircase in which the first player scores `first` and the second player `second`.
pub fn staircase_of(first: &Matrix, second: &Matrix) -> Result<Staircase<'static>, InputError> {
    let (rows, columns) = (first.scores.len() / first.columns, first.columns);
    Staircase::new(rows, columns, &first.scores, &second.scores)
        .map_err(|error| InputError(error.to_string()))
}
