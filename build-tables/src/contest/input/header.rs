//! Tells a matrix file's titles and header from its scores.
//!
//! Scores that were mistaken for names would change the game unnoticed. So a row that looks like
//! faulty scores is read as scores and refused, and a row that could be either is asked about.

use super::InputError;
use super::error::Doubt;
use super::sheet::{Row, Sheet};

/// Whether the first row of a matrix file names the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// A first row of names is a header. A first row of `0,1,2,...` with no index column may be
    /// pandas' header or scores, and is refused.
    #[default]
    Detect,
    /// The first row is a header.
    Present,
    /// The first row is scores.
    Absent,
}

/// The parts of a sheet that come after its labels.
pub(super) struct Outline<'a> {
    pub names: Option<&'a Row>,
    pub rows: &'a [Row],
    /// Whether there is an index column, where the answer about the header has settled that too.
    pub has_index: Option<bool>,
}

impl<'a> Outline<'a> {
    pub fn of(sheet: &'a Sheet, header: Header) -> Result<Self, InputError> {
        let last_numbers = sheet.rows.iter().rfind(|row| row.numbers() > 0);
        let width = last_numbers.map_or(0, |row| row.cells.len());
        let labels = sheet.rows.iter().take_while(|row| is_label(row, width));
        let (labels, rows) = sheet.rows.split_at(labels.count());
        let is_index_settled = header == Header::Absent
            && (labels.last()).is_some_and(|label| is_over_unnamed_index(label, rows));
        let has_index = is_index_settled.then_some(false);
        let outline = |names, rows| {
            Ok(Outline {
                names,
                rows,
                has_index,
            })
        };
        let ask = |row: &Row, choice: &str| {
            let doubt = format_args!("{} may be {choice}", sheet.quoted(row));
            Err(InputError::at(row.line, doubt).with_doubt(Doubt::Header))
        };
        let Some((first, rest)) = rows.split_first() else {
            return outline(None, rows);
        };

        if let Some(label) = labels.last().filter(|label| !label.has_gaps()) {
            // Spaces split a title into words too, so there only the width makes it a header.
            let is_header =
                label.cells.len() == width || label.cells.len() > 1 && sheet.separator != ' ';
            match (header, is_over_unnamed_index(label, rows)) {
                (Header::Detect, true) => {
                    return ask(
                        label,
                        "a title, or a header that leaves out an index column",
                    );
                }
                (Header::Present, true) => return outline(Some(label), rows),
                (Header::Absent, false) if is_header => {
                    let wanted = "scores, as there is said to be no header";
                    return Err(InputError::expected(
                        label.line,
                        wanted,
                        sheet.quoted(label),
                    ));
                }
                (_, false) if is_header => return outline(Some(label), rows),
                _ => {}
            }
        }

        let has_index = marks_index(first) || is_over_unnamed_index(first, rest);
        let numbering = &first.cells[usize::from(marks_index(first))..];
        let is_pandas = counts_from(0, numbering);
        let is_numbered = is_pandas || counts_from(1, numbering) && has_row_names(rest);
        let is_scores = first.numbers() == first.cells.len() && !is_pandas;
        match header {
            // The header that the user means is the label or the comment above these scores.
            Header::Present if is_scores && (sheet.starts_with_comment || !labels.is_empty()) => {
                outline(None, rows)
            }
            Header::Present => outline(Some(first), rest),
            Header::Detect if has_index && is_numbered => outline(Some(first), rest),
            Header::Detect if is_pandas => ask(first, "pandas' header or a row of scores"),
            Header::Detect | Header::Absent => outline(None, rows),
        }
    }
}

/// Whether a row is a title or names, and not a row of `width` scores with a fault in it.
fn is_label(row: &Row, width: usize) -> bool {
    let filled = || row.cells.iter().filter(|cell| !cell.is_empty());
    let is_unlike_scores = filled().count() != width && row.numbers() < width.max(2) - 1;
    let words = if is_unlike_scores { 1 } else { usize::MAX };
    filled().take(words).all(|cell| is_name(cell))
}

pub(super) fn is_name(cell: &str) -> bool {
    const MISSING_VALUES: [&str; 8] = [
        "nan", "inf", "infinity", "na", "n/a", "null", "none", "<na>",
    ];
    let is_missing = |word: &&str| {
        cell.trim_start_matches(['+', '-'])
            .eq_ignore_ascii_case(word)
    };
    let is_formula_error = cell.starts_with('#') && !cell.contains(char::is_lowercase);
    let first = cell.chars().find(|symbol| symbol.is_alphanumeric());
    first.is_some_and(|symbol| !symbol.is_numeric())
        && !MISSING_VALUES.iter().any(is_missing)
        && !is_formula_error
}

/// pandas calls a column with no name `Unnamed: 0` once it has read it back.
pub(super) fn is_unnamed(name: &str) -> bool {
    name.is_empty() || name.starts_with("Unnamed: 0")
}

/// Whether a column's name is one that pandas or a person gives to an index.
pub(super) fn is_index_name(name: &str) -> bool {
    const NAMES: [&str; 7] = ["index", "level_0", "idx", "id", "row", "no", "no."];
    NAMES.iter().any(|it| it.eq_ignore_ascii_case(name))
}

fn marks_index(names: &Row) -> bool {
    is_unnamed(&names.cells[0]) || is_index_name(&names.cells[0])
}

/// Where spaces separate, and in R, the header has no cell at all for the index column.
pub(super) fn is_over_unnamed_index(names: &Row, rows: &[Row]) -> bool {
    let is_wider = |row: &Row| row.cells.len() == names.cells.len() + 1;
    let is_title = names.cells.last().is_some_and(|last| last.ends_with(':'));
    !is_title && rows.iter().all(is_wider) && has_row_names(rows)
}

fn has_row_names(rows: &[Row]) -> bool {
    let column = || rows.iter().map(|row| &row.cells[0]);
    let is_counted = counts_from(0, column()) || counts_from(1, column());
    !rows.is_empty() && (is_counted || column().all(|cell| is_name(cell)))
}

fn counts_from<'a>(start: usize, cells: impl IntoIterator<Item = &'a String>) -> bool {
    let mut numbered = cells.into_iter().zip(start..);
    numbered.all(|(cell, number)| *cell == number.to_string())
}
