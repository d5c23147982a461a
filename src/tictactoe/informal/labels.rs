//! The numbers or letters that name the rows and columns of a drawing.

use super::symbol::is_bar;

/// A way to count rows or columns.
#[derive(Clone, Copy)]
enum Counting {
    FromZero,
    FromOne,
    Letters,
}

const COUNTINGS: [Counting; 3] = [Counting::FromZero, Counting::FromOne, Counting::Letters];

impl Counting {
    /// The rest of `text`, if it starts with the label of the row or column at `place`.
    fn strip(self, text: &str, place: usize) -> Option<&str> {
        let number = match self {
            Counting::FromZero => place,
            Counting::FromOne => place + 1,
            Counting::Letters => {
                let letter = char::from(b'a' + place as u8);
                return text.strip_prefix([letter, letter.to_ascii_uppercase()]);
            }
        };
        let (digits, rest) = text.split_at_checked(if number < 10 { 1 } else { 2 })?;
        (digits.parse() == Ok(number)).then_some(rest)
    }
}

fn is_margin(symbol: char) -> bool {
    symbol.is_whitespace() || is_bar(symbol) || matches!(symbol, ',' | ';')
}

/// Whether a line is the labels of `columns` columns and nothing else.
pub fn is_column_labels(line: &str, columns: usize) -> bool {
    COUNTINGS.into_iter().any(|counting| {
        let rest = (0..columns).try_fold(line, |rest, column| {
            counting.strip(rest.trim_start_matches(is_margin), column)
        });
        rest.is_some_and(|rest| rest.chars().all(is_margin))
    })
}

/// One way to label the rows of a board.
#[derive(Clone, Copy)]
pub struct RowLabels {
    counting: Counting,
    rows: usize,
    /// Whether the count starts at the bottom, as on a chessboard.
    is_upward: bool,
}

impl RowLabels {
    /// The way in which these lines are labelled. They may be only the first of the `rows` rows.
    pub fn of<'a>(lines: impl Iterator<Item = &'a str> + Clone, rows: usize) -> Option<RowLabels> {
        lines.clone().next()?;
        let both_ways = |counting| {
            [false, true].map(|is_upward| RowLabels {
                counting,
                rows,
                is_upward,
            })
        };
        COUNTINGS.into_iter().flat_map(both_ways).find(|labels| {
            let mut lines = lines.clone().enumerate();
            lines.all(|(row, line)| labels.strip(line, row).is_some())
        })
    }

    /// The line of `row` without its label and the sign that sets the label off.
    pub fn strip(self, line: &str, row: usize) -> Option<&str> {
        let from_bottom = self.rows.checked_sub(row + 1)?;
        let place = if self.is_upward { from_bottom } else { row };
        let line = line.trim_start_matches(is_margin);
        let rest = self.counting.strip(line, place)?;
        let rest = rest.strip_prefix([':', ')']).unwrap_or(rest);
        Some(rest.strip_prefix([' ', '\t', ',', ';']).unwrap_or(rest))
    }
}
