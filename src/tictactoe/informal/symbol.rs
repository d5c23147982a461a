//! The signs that can stand in a cell or between two cells.

use core::str::FromStr;

use super::Result;
use super::found::{Found, Trait};
use crate::PositionError;
use crate::tictactoe::Mark;

pub fn is_bar(symbol: char) -> bool {
    matches!(symbol, '|' | '│' | '┃' | '║')
}

pub fn is_separator(symbol: char) -> bool {
    is_bar(symbol) || matches!(symbol, '/' | ';' | ',')
}

pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Blank,
    /// A word such as `None` or `null`.
    Null,
    Number(i32),
    /// A letter is kept in lower case.
    Character(char),
}

impl Symbol {
    pub fn of(word: &str) -> Option<Symbol> {
        const NULLS: [&str; 5] = ["none", "null", "nil", "undefined", "nan"];
        // The selector only asks for an emoji to be drawn in colour.
        let word = word.trim().trim_end_matches('\u{fe0f}');
        let whole = match word.split_once('.') {
            Some((units, decimals)) if decimals.bytes().all(|digit| digit == b'0') => units,
            _ => word,
        };
        let mut symbols = word.chars();
        match (whole.parse(), symbols.next(), symbols.next()) {
            (Ok(number), ..) => Some(Symbol::Number(number)),
            (_, None, _) => Some(Symbol::Blank),
            (_, Some(symbol), None) => Some(Symbol::Character(symbol.to_ascii_lowercase())),
            _ => (NULLS.iter().any(|null| null.eq_ignore_ascii_case(word))).then_some(Symbol::Null),
        }
    }

    /// What the symbol means in cell `at` of a board that is written in X and O.
    pub fn meaning(self, at: usize) -> Option<Found> {
        let empty = match self {
            Symbol::Character('x' | '×' | '✕' | '✖' | '✗' | '❌') => {
                return Some(Found::mark(Mark::X, at));
            }
            Symbol::Character('o' | '○' | '◯' | '⭕') => {
                return Some(Found::mark(Mark::O, at));
            }
            Symbol::Character('.' | '·') | Symbol::Null => Trait::Sign,
            Symbol::Character('b') => Trait::Letter,
            Symbol::Character('*') => Trait::Star,
            Symbol::Character('□' | '⬜') => Trait::Square,
            Symbol::Character('-') => Trait::Dash,
            Symbol::Character('_') => Trait::Underscore,
            Symbol::Blank => Trait::Gap,
            Symbol::Number(number) if number == at as i32 => Trait::FromZero,
            Symbol::Number(number) if number == at as i32 + 1 => Trait::FromOne,
            _ => return None,
        };
        Some(Found::empty(empty))
    }
}

/// The symbols of a board that is not written in X and O. It is read from `EMPTY,X,O`, as in
/// `0,1,2` or `0,1,-1`. Each is a whole number or one character; EMPTY may also be `null` or blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks {
    empty: Symbol,
    x: Symbol,
    o: Symbol,
}

impl Marks {
    pub(super) fn meaning(self, symbol: Symbol, at: usize) -> Option<Found> {
        match symbol {
            _ if symbol == self.x => Some(Found::mark(Mark::X, at)),
            _ if symbol == self.o => Some(Found::mark(Mark::O, at)),
            _ if symbol != self.empty => None,
            Symbol::Blank => Some(Found::empty(Trait::Gap)),
            _ => Some(Found::empty(Trait::Sign)),
        }
    }
}

impl FromStr for Marks {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Marks> {
        let symbol = |word: &str| Symbol::of(word).filter(|_| !word.contains(is_separator));
        let mut symbols = text.split(',').map(symbol);
        match core::array::from_fn(|_| symbols.next()) {
            [Some(Some(empty)), Some(Some(x)), Some(Some(o)), None]
                if x != o && [x, o].iter().all(|it| ![empty, Symbol::Blank].contains(it)) =>
            {
                Ok(Marks { empty, x, o })
            }
            _ => Err(PositionError::BadMarks),
        }
    }
}
