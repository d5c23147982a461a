//! Tells a matrix file's index columns, which name its rows, from its scores.

use super::InputError;
use super::error::Doubt;
use super::header::{Outline, is_index_name, is_name, is_unnamed};
use super::number::whole;

/// How many columns at the left are not scores. `said` is whether the user says that there is one.
///
/// The first column is treated as the first row is: names are an index, and a count that might
/// also be scores is asked about.
pub(super) fn columns(outline: &Outline<'_>, said: Option<bool>) -> Result<usize, InputError> {
    let Outline { names, rows, .. } = *outline;
    let width = rows[0].cells.len();
    let name = |column: usize| Some(names?.cells.get(column)?.as_str());
    let cells = |column: usize| rows.iter().filter_map(move |row| row.cells.get(column));
    let counts = |column: usize, start: i64| {
        cells(column)
            .zip(start..)
            .all(|(cell, number)| whole(cell) == Ok(number))
    };
    let is_named_count = |&column: &usize| {
        let is_count = counts(column, 0) || counts(column, 1);
        said != Some(false) && is_count && name(column).is_some_and(is_index_name)
    };
    // pandas adds another index each time that a frame is reset or read back, and saved again.
    let is_marked =
        |column: &usize| name(*column).is_some_and(is_unnamed) || is_named_count(column);
    let marked = (0..width - 1).take_while(is_marked).count();
    if let Some(column) = (marked..width).find(is_named_count) {
        let doubt = format_args!("column {} numbers the rows", column + 1);
        let hint = "an index must stand to the left of the scores";
        return Err(InputError::at(rows[0].line, doubt).with_hint(Some(hint)));
    }
    if marked > 0 || width == 1 {
        return Ok(marked);
    }
    if let Some(said) = said.or(outline.has_index) {
        return Ok(said.into());
    }
    if (names.is_some() || rows.len() > 1) && cells(0).all(|cell| is_name(cell)) {
        return Ok(1);
    }
    // A single row that starts with 1 is too common to be worth a question.
    if counts(0, 0) || counts(0, 1) && rows.len() > 1 || name(0).is_some_and(is_index_name) {
        let doubt = "the first column may number the rows or be scores";
        return Err(InputError::at(rows[0].line, doubt).with_doubt(Doubt::Index));
    }
    Ok(0)
}
