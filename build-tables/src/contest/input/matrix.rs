//! One matrix, as a spreadsheet, NumPy, pandas or R saves it: labels, a header, then the scores.

use std::io::Read;

use retrotab::staircase::Staircase;

use super::error::{Doubt, counted, quoted};
use super::header::{Header, Outline, is_over_unnamed_index};
use super::number::{is_separator, score, starts_like_number, whole};
use super::sheet::{Row, Sheet};
use super::{InputError, index};

/// One player's scores, within the limits of a staircase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    scores: Vec<i64>,
}

/// What the caller knows about the first row and the first column of a matrix file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// Whether the first row names the columns.
    pub header: Header,
    /// Whether the first column names the rows. With `None` the text decides, and a column that
    /// counts the rows but may also be scores is refused.
    pub index: Option<bool>,
}

impl From<Header> for Labels {
    fn from(header: Header) -> Labels {
        let index = None;
        Labels { header, index }
    }
}

/// The staircase in which the first player scores `first` and the second player `second`.
pub fn staircase_of(first: &Matrix, second: &Matrix) -> Result<Staircase<'static>, InputError> {
    let Matrix { rows, columns, .. } = *first;
    if (second.rows, second.columns) != (rows, columns) {
        let error = InputError::whole(format_args!(
            "expected two matrices of one shape, found {rows}x{columns} and {}x{}",
            second.rows, second.columns
        ));
        let is_transposed = (second.columns, second.rows) == (rows, columns);
        return Err(error.with_hint(is_transposed.then_some("one of them is transposed")));
    }
    Staircase::new(rows, columns, &first.scores, &second.scores).map_err(InputError::whole)
}

/// Reads one matrix, a row to a line, with tabs, semicolons, commas or spaces between its cells.
pub fn matrix(text: impl Read, labels: impl Into<Labels>) -> Result<Matrix, InputError> {
    let Labels { header, index } = labels.into();
    let sheet = Sheet::read(text)?;
    let outline = Outline::of(&sheet, header)?;
    let Outline { names, rows, .. } = outline;
    let Some(first) = rows.first() else {
        return Err(match sheet.rows.last() {
            Some(last) => InputError::expected(last.line, "rows of scores", sheet.quoted(last))
                .with_hint(Some("that was taken for a label or a header")),
            None => InputError::expected(1, "rows of scores", "an empty input"),
        });
    };
    let (index, model) = match names {
        Some(names) if is_over_unnamed_index(names, rows) => (Ok(1), first),
        _ => (index::columns(&outline, index), names.unwrap_or(first)),
    };
    // A fault in the scores is reported before a question about the index.
    let skipped = *index.as_ref().unwrap_or(&0);
    let thousands = Thousands::of(&sheet);
    let mut scores = Vec::new();
    for row in rows {
        let is_top = names.is_none() && row.line == first.line;
        if let Some(line) = row.empty_row_above.filter(|_| !is_top) {
            return Err(InputError::expected(line, "a row of scores", "empty cells"));
        }
        let may_be_header = header == Header::Detect && is_top;
        for (column, cell) in row.cells.iter().enumerate().skip(skipped) {
            let score = read_cell(&thousands, cell, row.line, column + 1, may_be_header)?;
            scores.push(score);
        }
        if row.cells.len() != model.cells.len() {
            let wanted = counted(model.cells.len(), "cell");
            let wanted = format_args!("{wanted} as on line {}", model.line);
            let is_short = row.cells.len() < model.cells.len();
            return Err(InputError::expected(row.line, wanted, row.cells.len())
                .with_hint(is_short.then_some("the rest are missing or empty")));
        }
    }
    let (rows, columns) = (rows.len(), first.cells.len() - index?);
    Staircase::check_size(rows, columns).map_err(InputError::whole)?;
    Ok(Matrix {
        rows,
        columns,
        scores,
    })
}

fn read_cell(
    thousands: &Thousands,
    cell: &str,
    line: u64,
    column: usize,
    may_be_header: bool,
) -> Result<i64, InputError> {
    const UNGROUP: &str = "save the numbers without thousands separators or decimal commas";
    let place = format_args!("column {column}");
    if thousands.may_be_in(cell, column) {
        let doubt = format_args!("{} in {place} may be units or thousands", quoted(cell));
        return Err(InputError::at(line, doubt).with_hint(Some(UNGROUP)));
    }
    score(cell, line, place).map_err(|error| {
        let is_grouped = cell.contains(is_separator) || cell.matches('.').count() > 1;
        match starts_like_number(cell) {
            true => error.with_hint(is_grouped.then_some(UNGROUP)),
            false if may_be_header => error
                .with_hint(Some("this row may be a header or faulty scores"))
                .with_doubt(Doubt::Header),
            false => error,
        }
    })
}

/// The marks that may group thousands in a sheet, going by how it writes its other numbers.
struct Thousands {
    /// `7.000` is seven thousand where spreadsheets save with semicolons. Tabs do not give the
    /// locale away, but a program that writes 7 in that way gives every number its decimals.
    by_point: bool,
    /// Commas split an unquoted `1,050` in two. Only a file that pads every number writes 50 as `050`.
    by_comma: bool,
}

impl Thousands {
    fn of(sheet: &Sheet) -> Thousands {
        let is_plain = |cell: &String| cell.parse::<i64>().is_ok();
        let has_plain_score = |row: &Row| row.cells[1..].iter().any(is_plain);
        let is_unpadded = |cell: &String| cell.len() < 3 && starts_like_number(cell);
        let has_unpadded = |row: &Row| row.cells.iter().any(is_unpadded);
        Thousands {
            by_point: match sheet.separator {
                ';' => true,
                '\t' => sheet.rows.iter().skip(1).any(has_plain_score),
                _ => false,
            },
            by_comma: sheet.separator == ',' && sheet.rows.iter().any(has_unpadded),
        }
    }

    fn may_be_in(&self, cell: &str, column: usize) -> bool {
        let units = cell
            .strip_suffix(".000")
            .and_then(|units| whole(units).ok());
        let has_point = units.is_some_and(|units| (1..1000).contains(&units.unsigned_abs()));
        let is_padded = matches!(cell.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9']);
        self.by_point && has_point || self.by_comma && column > 1 && is_padded
    }
}
