//! A matrix file as rows of cells.
//!
//! Such a file does not state its size, so no count would catch `1,000` read as two numbers.
//! Instead one kind of separator holds for the whole file, and any other stays inside its cell.

use std::io::Read;

use retrotab::staircase::MAX_SPAN;

use super::error::quoted;
use super::lines::Lines;
use super::number::{is_separator, starts_like_number};
use super::{InputError, decoded};

/// This is forty times what NumPy writes for the largest grid.
const LARGEST_FILE: usize = 1 << 20;

pub(super) struct Sheet {
    pub separator: char,
    pub starts_with_comment: bool,
    /// The rows that have anything in them, without the empty margins to their left and right.
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub line: u64,
    /// There is at least one cell, and the last is not empty.
    pub cells: Vec<String>,
    /// The line of a row of empty cells, if one lies between this row and the one before.
    pub empty_row_above: Option<u64>,
}

impl Sheet {
    pub fn read(source: impl Read) -> Result<Sheet, InputError> {
        let text = plain_text(source)?;
        let starts_with_comment = is_comment(text.trim_start());
        let lines = text
            .lines()
            .map(|line| if is_comment(line) { "" } else { line });
        let text = lines.collect::<Vec<_>>().join("\n");
        let separator = separator_of(&text);
        let mut rows = split(&text, separator)?;
        let empty_cells = |row: &Row| row.cells.iter().take_while(|it| it.is_empty()).count();
        let margin = rows.iter().map(empty_cells).min().unwrap_or(0);
        for row in &mut rows {
            row.cells.drain(..margin);
        }
        Ok(Sheet {
            separator,
            starts_with_comment,
            rows,
        })
    }

    pub fn quoted(&self, row: &Row) -> String {
        quoted(&row.cells.join(&self.separator.to_string()))
    }
}

impl Row {
    pub fn numbers(&self) -> usize {
        let numbers = self.cells.iter().filter(|cell| starts_like_number(cell));
        numbers.count()
    }

    /// Whether a cell after the first is empty.
    pub fn has_gaps(&self) -> bool {
        self.cells[1..].iter().any(String::is_empty)
    }
}

/// Whether a line is one of NumPy's comments. The space after `#` tells it from `#N/A`.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ")
}

/// The text with line feeds for line ends.
fn plain_text(source: impl Read) -> Result<String, InputError> {
    let (mut lines, mut text) = (Lines::new(decoded(source)), String::new());
    while lines.advance()? {
        text += &lines.line;
        text.push('\n');
        if text.len() > LARGEST_FILE {
            return Err(InputError::whole(format_args!(
                "expected a matrix within the limit of rows + columns <= {MAX_SPAN}, \
                 found more than {} MiB of text",
                LARGEST_FILE >> 20
            )));
        }
    }
    Ok(text)
}

/// Finds the separator in the last row of numbers, since titles and names may have any punctuation.
fn separator_of(text: &str) -> char {
    let last_row = text.lines().rfind(|line| line.contains(char::is_numeric));
    let last_row = last_row.unwrap_or_default();
    let inside = last_row.trim_matches(is_separator);
    let is_between_cells = |separator: &char| {
        let mut unquoted = inside.split('"').step_by(2);
        unquoted.any(|part| part.contains(*separator))
    };
    // A row of one cell can still show the separator, in a margin.
    let is_in_margin = |separator: &char| !inside.contains(' ') && last_row.contains(*separator);
    let usual = || ['\t', ';', ','].into_iter();
    let found = usual().find(is_between_cells);
    found.or_else(|| usual().find(is_in_margin)).unwrap_or(' ')
}

fn split(text: &str, separator: char) -> Result<Vec<Row>, InputError> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(text.as_bytes());
    let (mut rows, mut empty_row) = (Vec::<Row>::new(), None);
    for record in reader.records() {
        let record = record.map_err(InputError::whole)?;
        let trimmed = |cell: &str| {
            cell.trim_matches(|it| is_separator(it) || it == '"')
                .to_owned()
        };
        let mut cells: Vec<String> = record.iter().map(trimmed).collect();
        if separator == ' ' {
            cells.retain(|cell| !cell.is_empty());
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let Some(start) = record.position() else {
            continue;
        };
        // A record's position is that of the blank lines before it.
        let ahead = &text[start.byte() as usize..];
        let written = ahead.trim_start_matches('\n');
        let line = start.line() + (ahead.len() - written.len()) as u64;
        // Stray spaces, or fewer tabs than a row has, still make a blank line.
        let width = rows.last().map_or(0, |row| row.cells.len());
        let spans_a_row = separator != ' ' && record.len() >= width.max(2);
        if !cells.is_empty() {
            rows.push(Row {
                line,
                cells,
                empty_row_above: empty_row.take(),
            });
        } else if spans_a_row || written.starts_with('"') {
            empty_row.get_or_insert(line);
        }
    }
    Ok(rows)
}
