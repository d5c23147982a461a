//! Parsers of flags.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use retrotab::GameError;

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
