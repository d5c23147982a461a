//! The staircase contest's format: `n m`, matrix A, then matrix B.
//!
//! The numbers may be laid out in any way, because their count is checked exactly. Lines matter
//! only for labels, for catching a swapped `n m`, and for pointing at the likely fault.

use std::io::Read;

use retrotab::staircase::{MAX_SPAN, Staircase};

use super::error::{counted, quoted};
use super::lines::Lines;
use super::number::{score, starts_like_number, whole, words};
use super::{InputError, decoded};

/// Reads a staircase in the contest's format: `n m`, matrix A, then matrix B.
pub fn staircase(text: impl Read) -> Result<Staircase<'static>, InputError> {
    let (mut lines, mut reader) = (Lines::new(decoded(text)), Reader::default());
    while lines.advance()? {
        reader.read_line(&lines.line, lines.number)?;
    }
    let &[rows, columns] = &reader.size[..] else {
        return Err(lines
            .ended(reader.next_place())
            .with_hint(reader.suspect_label));
    };
    if reader.scores.len() < 2 * rows * columns {
        let found = format!(
            "only {}, with nothing for {}",
            reader.scores.len(),
            reader.next_place()
        );
        return Err(reader.miscounted(lines.number, found));
    }
    reader.check_not_transposed(rows, columns)?;
    let (first, second) = reader.scores.split_at(rows * columns);
    Staircase::new(rows, columns, first, second).map_err(InputError::whole)
}

#[derive(Default)]
struct Reader {
    /// The rows and the columns, as far as they have been read.
    size: Vec<usize>,
    scores: Vec<i64>,
    /// The number of each line that has numbers, and how many it has. The first has the size.
    layout: Vec<(u64, usize)>,
    /// A note on the last label that may have been meant as numbers.
    suspect_label: Option<String>,
    /// The line of a label that calls the first matrix B.
    early_b: Option<u64>,
}

impl Reader {
    fn read_line(&mut self, text: &str, line: u64) -> Result<(), InputError> {
        let Some(first) = words(text).next() else {
            return Ok(());
        };
        if !starts_like_number(first) && self.may_have_label() {
            if text.contains(char::is_numeric) || self.size.is_empty() {
                let label = quoted(text);
                self.suspect_label = Some(format!("line {line}, {label}, was taken for a label"));
            }
            return self.check_order(text, line);
        }
        self.layout.push((line, words(text).count()));
        words(text).try_for_each(|word| self.read_word(word, line))
    }

    /// A label does not choose the matrix, so labels that call them B and then A are refused.
    fn check_order(&mut self, label: &str, line: u64) -> Result<(), InputError> {
        let mut words = label.split(|symbol: char| !symbol.is_ascii_alphanumeric());
        let name = words.rfind(|word| !word.is_empty());
        match (name, self.scores.is_empty(), self.early_b) {
            (Some("B" | "b"), true, _) => self.early_b = Some(line),
            (Some("A" | "a"), true, _) => self.early_b = None,
            (Some("A" | "a"), false, Some(early)) => {
                let found = format_args!("B, with A after it on line {line}");
                return Err(InputError::expected(early, "matrix A first", found));
            }
            _ => {}
        }
        Ok(())
    }

    fn may_have_label(&self) -> bool {
        match self.size[..] {
            [] => true,
            [rows, columns] => [0, rows * columns].contains(&self.scores.len()),
            _ => false,
        }
    }

    fn read_word(&mut self, word: &str, line: u64) -> Result<(), InputError> {
        let &[rows, columns] = &self.size[..] else {
            return self.read_size(word, line);
        };
        if self.scores.len() == 2 * rows * columns {
            return Err(self.miscounted(line, format!("{} after the last", quoted(word))));
        }
        let place = std::fmt::from_fn(|f| f.write_str(&self.next_place()));
        let score = score(word, line, place)?;
        self.scores.push(score);
        Ok(())
    }

    fn read_size(&mut self, word: &str, line: u64) -> Result<(), InputError> {
        let size = whole(word).ok().and_then(|size| size.try_into().ok());
        self.size.push(size.ok_or_else(|| {
            let place = self.next_place();
            let wanted = format_args!("{place}, a whole number from 1 to {}", MAX_SPAN - 1);
            InputError::expected(line, wanted, quoted(word))
        })?);
        match self.size[..] {
            [rows, columns] => {
                Staircase::check_size(rows, columns).map_err(|error| InputError::at(line, error))
            }
            _ => Ok(()),
        }
    }

    /// What the next number stands for.
    fn next_place(&self) -> String {
        match self.size[..] {
            [] => "the number of rows".into(),
            [rows, columns] => {
                let at = self.scores.len();
                let matrix = if at < rows * columns { 'A' } else { 'B' };
                let (row, column) = (at / columns % rows + 1, at % columns + 1);
                format!("row {row}, column {column} of matrix {matrix}")
            }
            _ => "the number of columns".into(),
        }
    }

    /// The lines of scores, if the size has a line to itself.
    fn score_lines(&self) -> &[(u64, usize)] {
        match &self.layout[..] {
            [(_, 2), rest @ ..] => rest,
            _ => &[],
        }
    }

    fn miscounted(&self, line: u64, found: String) -> InputError {
        let (rows, columns) = (self.size[0], self.size[1]);
        let is_row = |(_, count): &&(u64, usize)| *count == columns;
        let lines = self.score_lines();
        let ragged = lines.iter().find(|line| !is_row(line));
        let ragged = ragged
            .filter(|_| 2 * lines.iter().filter(is_row).count() >= lines.len())
            .map(|&(line, count)| {
                format!(
                    "line {line} has {}, not {columns}",
                    counted(count, "number")
                )
            });
        let scores = 2 * rows * columns;
        let wanted = format_args!("{scores} scores for two {rows}x{columns} matrices");
        InputError::expected(line, wanted, found).with_hint(ragged.or(self.suspect_label.clone()))
    }

    /// Swapping `n` and `m` keeps the count, so only the lines can show it.
    fn check_not_transposed(&self, rows: usize, columns: usize) -> Result<(), InputError> {
        let lines = self.score_lines();
        if rows == columns || lines.is_empty() || lines.iter().any(|&(_, count)| count != rows) {
            return Ok(());
        }
        let shape = |rows, columns| format!("{} of {columns}", counted(rows, "row"));
        let wanted = format_args!("matrices with {}", shape(rows, columns));
        let hint = format!(
            "they are transposed, or the size is swapped and should be \"{columns} {rows}\""
        );
        let error = InputError::expected(self.layout[0].0, wanted, shape(columns, rows));
        Err(error.with_hint(Some(hint)))
    }
}
