//! Cells as the command reads and writes them. It counts from 1.

use retrotab::Cell;

/// Reads `2 3`, `2,3` or `r2c3`, given in lower case.
pub fn cell(text: &str) -> Option<Cell> {
    let (row, column) = match text.strip_prefix('r') {
        Some(rest) => rest.split_once('c')?,
        None => text
            .split_once(',')
            .or_else(|| text.split_once(char::is_whitespace))?,
    };
    let from_zero = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
    Some(Cell {
        row: from_zero(row)?,
        column: from_zero(column)?,
    })
}

/// A cell's row and column.
pub fn from_one(cell: Cell) -> [usize; 2] {
    [cell.row + 1, cell.column + 1]
}
