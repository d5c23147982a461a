//! The contest formats to the byte and within the contests' limits, for problem setters.
//!
//! Numbers are plain digits with one space between them, marks are capitals, and every line ends
//! in one line feed. A whole file is checked before any of it is used.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::RangeInclusive;

use retrotab::staircase::Staircase;
use retrotab::tictactoe::Board;

use super::InputError;
use super::boards::SIDE;
use super::error::quoted;

const CASES: RangeInclusive<u32> = 1..=40_000;
const GRID_SIDES: RangeInclusive<u32> = 1..=10;
const SCORES: RangeInclusive<u32> = 0..=100_000;
/// Longer than any valid file, so a file that is cut here has a fault before the cut.
const ENOUGH_BYTES: u64 = 1 << 20;

/// Like [`staircase`](super::staircase()), for at most 10×10 and scores from 0 to 100,000.
pub fn staircase(text: impl Read) -> Result<Staircase<'static>, InputError> {
    let bytes = checked(text, |file| {
        let rows = file.number("the number of rows", GRID_SIDES)?;
        file.space()?;
        let columns = file.number("the number of columns", GRID_SIDES)?;
        file.line_end()?;
        for _ in 0..2 * rows {
            file.number("a score", SCORES)?;
            for _ in 1..columns {
                file.space()?;
                file.number("a score", SCORES)?;
            }
            file.line_end()?;
        }
        Ok(())
    })?;
    super::staircase(bytes.as_slice())
}

/// Like [`boards`](super::boards()), for 1 to 40,000 cases.
pub fn boards(text: impl Read) -> Result<Vec<Board>, InputError> {
    let bytes = checked(text, |file| {
        let cases = file.number("the number of cases", CASES)?;
        file.line_end()?;
        for _ in 0..cases {
            file.number("a flag", 0..=1)?;
            file.line_end()?;
            for _ in 0..SIDE {
                (0..SIDE).try_for_each(|_| file.one_of(b"OX.", "O, X or ."))?;
                file.line_end()?;
            }
        }
        Ok(())
    })?;
    super::boards(bytes.as_slice()).collect()
}

/// The bytes of `text`, if `layout` accounts for every one of them.
fn checked(
    text: impl Read,
    layout: impl FnOnce(&mut Cursor<'_>) -> Result<(), InputError>,
) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    io::copy(&mut text.take(ENOUGH_BYTES), &mut bytes).map_err(InputError::unreadable)?;
    let mut file = Cursor {
        rest: &bytes,
        line: 1,
    };
    layout(&mut file)?;
    match file.rest {
        [] => Ok(bytes),
        _ => Err(file.unexpected("the end of the input")),
    }
}

struct Cursor<'a> {
    rest: &'a [u8],
    line: u64,
}

impl Cursor<'_> {
    fn number(&mut self, name: &str, range: RangeInclusive<u32>) -> Result<u32, InputError> {
        let word = self.word();
        let number = match word {
            [b'0'] | [b'1'..=b'9', ..] => str::from_utf8(word).ok().and_then(|it| it.parse().ok()),
            _ => None,
        };
        let Some(number) = number.filter(|number| range.contains(number)) else {
            let (least, most) = range.into_inner();
            return Err(self.unexpected(format_args!(
                "{name} from {least} to {most} in plain digits"
            )));
        };
        self.rest = &self.rest[word.len()..];
        Ok(number)
    }

    fn space(&mut self) -> Result<(), InputError> {
        self.one_of(b" ", "a space and another number")
    }

    fn line_end(&mut self) -> Result<(), InputError> {
        self.one_of(b"\n", "a line feed")?;
        self.line += 1;
        Ok(())
    }

    fn one_of(&mut self, allowed: &[u8], name: &str) -> Result<(), InputError> {
        match self.rest {
            [byte, rest @ ..] if allowed.contains(byte) => self.rest = rest,
            _ => return Err(self.unexpected(name)),
        }
        Ok(())
    }

    fn word(&self) -> &[u8] {
        let mut words = self.rest.split(u8::is_ascii_whitespace);
        words.next().unwrap_or_default()
    }

    fn unexpected(&self, wanted: impl Display) -> InputError {
        let found = match self.rest {
            [] => "the end of the input",
            [b' ', ..] => "a space",
            [b'\t', ..] => "a tab",
            [b'\n', ..] => "a line feed",
            [b'\x0c', ..] => "a form feed",
            [b'\r', ..] => "a carriage return",
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a byte-order mark",
            _ => &quoted(&String::from_utf8_lossy(self.word())),
        };
        InputError::expected(self.line, wanted, found)
    }
}
