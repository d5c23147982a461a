//! Why a text was refused.

use std::{fmt, io};

/// Text that is broken or ambiguous. The message gives the line, what was expected and what was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    line: Option<u64>,
    message: String,
    doubt: Option<Doubt>,
}

/// What a matrix file leaves open, and the caller can settle with [`Labels`](super::Labels).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Whether the first row is a header.
    Header,
    /// Whether the first column is an index.
    Index,
}

impl InputError {
    /// The line at fault, counted from 1, unless the fault is with the input as a whole.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The question whose answer may make the text readable. The message does not say how to give
    /// the answer, because that differs between a command, a function and a page.
    pub fn doubt(&self) -> Option<Doubt> {
        self.doubt
    }

    pub(super) fn with_doubt(self, doubt: Doubt) -> InputError {
        let doubt = Some(doubt);
        InputError { doubt, ..self }
    }

    pub(super) fn whole(message: impl fmt::Display) -> InputError {
        InputError {
            line: None,
            message: message.to_string(),
            doubt: None,
        }
    }

    pub(super) fn at(line: u64, message: impl fmt::Display) -> InputError {
        InputError {
            line: Some(line),
            ..InputError::whole(message)
        }
    }

    pub(super) fn expected(
        line: u64,
        expected: impl fmt::Display,
        found: impl fmt::Display,
    ) -> InputError {
        InputError::at(line, format_args!("expected {expected}, found {found}"))
    }

    pub(super) fn unreadable(error: io::Error) -> InputError {
        InputError::whole(error)
    }

    /// Adds the likely cause, or the way out.
    pub(super) fn with_hint(mut self, hint: Option<impl fmt::Display>) -> InputError {
        if let Some(hint) = hint {
            self.message = format!("{}; {hint}", self.message);
        }
        self
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for InputError {}

/// Quotes the start of a user's text for a message, with its control characters escaped.
pub(super) fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(40)];
    let cut = if shown == text { "" } else { "..." };
    match shown.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        true => format!("{shown:?}{cut} (not UTF-8 text: save the file as UTF-8 text or CSV)"),
        false => format!("{shown:?}{cut}"),
    }
}

/// `1 row` or `2 rows`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
