//! Numbered lines of plain text, whichever way they end.

use std::borrow::Cow;
use std::io::BufRead;

use retrotab::tictactoe::is_fence;

use super::{InputError, normalized};

/// Enough for a million cases on one line, and a quick end for an endless stream that has none.
const LONGEST_LINE: usize = 16 << 20;

pub(super) struct Lines<R> {
    text: R,
    /// The current line, [normalized], without its end. A Markdown fence counts as blank.
    pub line: String,
    /// The number of the current line, from 1.
    pub number: u64,
    after_carriage_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(text: R) -> Self {
        Lines {
            text,
            line: String::new(),
            number: 0,
            after_carriage_return: false,
        }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool, InputError> {
        let mut line = std::mem::take(&mut self.line).into_bytes();
        line.clear();
        if self.after_carriage_return && self.ahead()?.starts_with(b"\n") {
            self.text.consume(1);
        }
        if self.ahead()?.is_empty() {
            return Ok(false);
        }
        self.number += 1;
        self.after_carriage_return = self.read_through_end(&mut line)? == Some(b'\r');
        self.line = String::from_utf8(line).map_err(|error| InputError::at(self.number, error))?;
        if let Cow::Owned(plain) = normalized(&self.line) {
            self.line = plain;
        }
        if is_fence(&self.line) {
            self.line.clear();
        }
        Ok(true)
    }

    /// Returns the byte that ended the line.
    fn read_through_end(&mut self, line: &mut Vec<u8>) -> Result<Option<u8>, InputError> {
        while line.len() <= LONGEST_LINE {
            let ahead = self.ahead()?;
            let len = ahead.iter().position(|byte| b"\r\n".contains(byte));
            let (part, rest) = ahead.split_at(len.unwrap_or(ahead.len()));
            let (len, end) = (part.len(), rest.first().copied());
            line.extend_from_slice(part);
            self.text.consume(len + usize::from(end.is_some()));
            if end.is_some() || len == 0 {
                return Ok(end);
            }
        }
        let wanted = format_args!("a line of at most {} MiB", LONGEST_LINE >> 20);
        Err(InputError::expected(self.number, wanted, "a longer one"))
    }

    fn ahead(&mut self) -> Result<&[u8], InputError> {
        self.text.fill_buf().map_err(InputError::unreadable)
    }

    /// The error for an input that ends too soon.
    pub fn ended(&self, expected: impl std::fmt::Display) -> InputError {
        match self.number {
            0 => InputError::expected(1, expected, "an empty input"),
            last => InputError::expected(last, expected, "the end of the input"),
        }
    }
}
