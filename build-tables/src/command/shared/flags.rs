//! Parsers of flags.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use retrotab::GameError;
use retrotab::rules::Scoring;

/// A parser that knows its choices, so that help and completions list them.
pub fn named<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = GameError> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|name| name.parse())
}

/// The names of the sides.
pub fn sides(has_boards: bool) -> Vec<&'static str> {
    ["o", "x", "first", "second"][if has_boards { 0 } else { 2 }..].to_vec()
}

/// The headings of the flags that only some games take.
pub const FOR_DICE: &str = "With dice";
pub const FOR_TWO: &str = "With two players";

/// Whether a game has a use for the flags under a heading.
pub fn suits(heading: Option<&str>, scoring: Scoring) -> bool {
    match heading {
        Some(FOR_DICE) => scoring == Scoring::Expected,
        Some(FOR_TWO) => scoring != Scoring::Puzzle,
        _ => true,
    }
}

/// Reads a size such as `800M` or `1.5GB`. The units are decimal, as those in messages are.
pub fn memory_size(text: &str) -> Result<u64, String> {
    const LEAST: f64 = 64e6;
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit.trim_end_matches('B') {
        "" => Some(1.0),
        "K" => Some(1e3),
        "M" => Some(1e6),
        "G" => Some(1e9),
        "T" => Some(1e12),
        "MI" => Some(1024f64.powi(2)),
        "GI" => Some(1024f64.powi(3)),
        _ => None,
    };
    match unit.zip(number.trim().parse::<f64>().ok()) {
        Some((unit, number)) if number * unit >= LEAST => Ok((number * unit) as u64),
        Some(_) => Err("expected at least 64M".into()),
        None => Err("expected a size such as 800M or 2G".into()),
    }
}
