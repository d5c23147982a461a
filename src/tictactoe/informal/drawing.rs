//! Reads a board that is drawn on several lines, telling its rows from rulers, padding and labels.

use super::found::{Found, Trait, first_of, is_unfinished};
use super::labels::{RowLabels, is_column_labels};
use super::reader::Reader;
use super::symbol::{is_bar, is_blank};
use super::{Result, nesting};
use crate::PositionError;

/// Whether a line opens or closes a block of code in Markdown.
pub fn is_fence(line: &str) -> bool {
    let line = line.trim();
    let language = line.trim_start_matches(['`', '~']).trim_start();
    let is_name = |symbol: char| symbol.is_ascii_alphanumeric() || "+-_#".contains(symbol);
    (line.starts_with("```") || line.starts_with("~~~"))
        && !language.starts_with(|symbol: char| !symbol.is_ascii_alphabetic())
        && language.chars().all(is_name)
}

/// The lines that are not empty. A list in brackets counts as one line, even if it runs over several.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = nesting::split(text, |symbol| matches!(symbol, '\n' | '\r'));
    lines.filter(|line| !line.is_empty() && !is_fence(line))
}

/// Whether a line is all strokes. It may still be a row of empty cells, as `-|-|-` is.
fn looks_ruled(line: &str) -> bool {
    let is_stroke = |symbol| "-_=~—".contains(symbol) || ('─'..='╿').contains(&symbol);
    let is_joint = |symbol: char| symbol.is_whitespace() || is_bar(symbol) || "+:".contains(symbol);
    !line.chars().all(is_joint) && line.chars().all(|it| is_stroke(it) || is_joint(it))
}

fn bars(line: &str) -> usize {
    line.matches(is_bar).count()
}

/// Whether a line has only the bars between cells, and not just a frame.
fn is_padding(line: &str) -> bool {
    let is_frame = line.starts_with(is_bar) && bars(line) == 2;
    bars(line) > 0 && !is_frame && line.split(is_bar).all(is_blank)
}

/// Whether a line has no label and no mark.
fn is_decoration(line: &str) -> bool {
    looks_ruled(line) || line.split(is_bar).all(is_blank)
}

/// The lines of a drawing. They are few, and are looked at many times.
type Lines<'a> = &'a [&'a str];

/// Four lines for each row of the tallest board, and a frame.
const MOST_LINES: usize = 4 * crate::tictactoe::MAX_CELLS + 1;

impl Reader {
    /// Reads a board that is laid out in lines, with or without labels.
    pub fn drawing(&self, text: &str) -> Result {
        let plain = self.unlabelled(lines(text));
        if plain.is_ok() {
            return plain;
        }
        let unheaded = lines(text).filter(|line| !is_column_labels(line, self.columns));
        let rows = unheaded.clone().filter(|line| !is_decoration(line));
        let count = rows.clone().count();
        if let Some(labels) = RowLabels::of(rows, self.rows) {
            return match self.without_row_labels(unheaded, labels) {
                whole if count == self.rows => whole,
                _ => first_of(plain, || {
                    let (expected, found) = (self.rows, count);
                    Err(PositionError::RowCount { expected, found })
                }),
            };
        }
        let mut below = lines(text).skip_while(|line| is_blank(line) || self.is_ruler(line));
        match below.next().is_some_and(|top| self.is_heading(top)) {
            true => first_of(plain, || self.unlabelled(below)),
            false => plain,
        }
    }

    /// Whether a line labels the columns, and cannot be a row of the given marks.
    fn is_heading(&self, line: &str) -> bool {
        is_column_labels(line, self.columns) && (self.marks.is_none() || self.row(line, 0).is_err())
    }

    fn without_row_labels<'a>(
        &self,
        lines: impl Iterator<Item = &'a str> + Clone,
        labels: RowLabels,
    ) -> Result {
        // A bar after the label may be the board's frame, or may only set the label off.
        let read = |drops_bar: bool| {
            let mut row = 0;
            self.unlabelled(lines.clone().map(move |line| {
                let Some(rest) = labels.strip(line, row) else {
                    return line;
                };
                row += 1;
                let unbarred = rest.trim_start().strip_prefix(is_bar);
                unbarred.filter(|_| drops_bar).unwrap_or(rest)
            }))
        };
        first_of(read(false), || read(true))
    }

    /// Whether a drawing that is a whole board could also be the top of a taller drawing. That is
    /// so if one of its first rows may really be padding, a ruler or the labels of the columns.
    pub fn may_go_on(&self, text: &str) -> bool {
        let top = || lines(text).take(2);
        let is_stroked_row = |line| looks_ruled(line) && self.row(line, 0).is_ok();
        let is_padded = top().next().is_some_and(is_padding);
        let is_tall = lines(text).count() >= 3 * self.rows - 1 && self.rows > 1;
        let is_headed = top().next().is_some_and(|line| self.is_heading(line));
        (is_padded && !is_tall || is_headed || top().any(is_stroked_row))
            && self.unlabelled(lines(text)).is_ok()
    }

    fn unlabelled<'a>(&self, lines: impl Iterator<Item = &'a str> + Clone) -> Result {
        let first_barred = lines.clone().find(|line| bars(line) > 0);
        let is_underlined = first_barred.is_some_and(|line| line.contains('_'));
        let reader = Reader {
            is_underlined,
            ..*self
        };
        // A line of spaces is a row only where spaces are the empty cells.
        let blank_rows = |line: &&str| !is_blank(line) || reader.row(line, 0).is_ok();
        first_of(
            reader.laid_out(&mut lines.clone().filter(blank_rows)),
            || {
                let found = reader.laid_out(&mut lines.filter(|line| !is_blank(line)))?;
                match found.has(Trait::Gap) && first_barred.is_none() {
                    true => Err(PositionError::Ambiguous),
                    false => Ok(found),
                }
            },
        )
    }

    fn laid_out(&self, lines: &mut dyn Iterator<Item = &str>) -> Result {
        let (mut kept, mut count) = ([""; MOST_LINES], 0);
        for line in lines.skip_while(|line| self.is_ruler(line)) {
            *kept.get_mut(count).ok_or(PositionError::BoardSize)? = line;
            count += 1;
        }
        match &kept[..count] {
            // Markdown's tables need a header, which people leave empty.
            [header, ruler, rows @ ..]
                if is_padding(header)
                    && ruler.starts_with('|')
                    && self.is_ruler(ruler)
                    && rows.len() == self.rows
                    && !rows.iter().any(|row| self.is_ruler(row)) =>
            {
                self.rows_of(&mut rows.iter().copied())
            }
            lines => match self.tall_period(lines) {
                Some(period) => self.ruled(lines, period),
                None => self.low(lines),
            },
        }
    }

    fn is_ruler(&self, line: &str) -> bool {
        looks_ruled(line) && self.row(line, 0).is_err()
    }

    /// The number of lines from one row to the next, if each row has padding above it.
    fn tall_period(&self, lines: Lines<'_>) -> Option<usize> {
        let height = lines.iter().position(|line| self.is_ruler(line))?;
        match lines[..height] {
            [above, _] if is_padding(above) && self.rows != 2 => Some(3),
            [above, _, below] if is_padding(above) && is_padding(below) => Some(4),
            _ => None,
        }
    }

    /// Each row is one line. A line such as `---` is a row, unless every second line is like it.
    fn low(&self, lines: Lines<'_>) -> Result {
        let rows = self.rows_of(&mut lines.iter().copied().filter(|line| !self.is_ruler(line)));
        if lines.get(1).is_none_or(|second| !looks_ruled(second)) {
            return rows;
        }
        let ruled = self.ruled(lines, 2);
        // Where other signs stand for the empty cells, the strokes were drawn as a ruler.
        let has_two_signs = rows.is_ok_and(|found| found.signs() > 1);
        match has_two_signs && !self.is_ruler(lines[1]) && ruled.is_err_and(is_unfinished) {
            true => ruled,
            false => first_of(rows, || ruled),
        }
    }

    /// Every `period`th line is a ruler. Between two rulers are a row and its padding.
    fn ruled(&self, lines: Lines<'_>, period: usize) -> Result {
        let (row_at, end) = (usize::from(period > 2), self.rows * period - 1);
        // Where the rulers are underscores, the last row often has a line of bare bars below it.
        let has_foot = lines[period - 1].contains('_');
        let is_in_place = |(at, line): (usize, &&str)| match at % period {
            place if place == row_at => at < end,
            place if place < period - 1 => at < end && is_padding(line),
            _ => looks_ruled(line) || at == end && has_foot && is_padding(line),
        };
        if !lines.iter().enumerate().all(is_in_place) {
            return Err(PositionError::UnevenDrawing);
        }
        let rows = lines.iter().copied().skip(row_at).step_by(period);
        self.rows_of(&mut rows.take((lines.len() + 1) / period))
    }

    fn rows_of(&self, lines: &mut dyn Iterator<Item = &str>) -> Result {
        let (mut count, mut bars_above) = (0, None);
        let rows = (&mut *lines).take(self.rows).map(|line| {
            count += 1;
            let found = self.row(line, count - 1)?;
            // Every row needs as many bars, or a framed row that lacks a cell would read as unframed.
            match *bars_above.get_or_insert(bars(line)) == bars(line) {
                true => Ok(found),
                false => Err(PositionError::UnevenDrawing),
            }
        });
        let board = Found::all(rows)?;
        match (self.rows, count + lines.count()) {
            (expected, found) if found != expected => {
                Err(PositionError::RowCount { expected, found })
            }
            _ => Ok(board),
        }
    }
}
