//! Splits a board, or one row of it, into its cells.

use super::found::{Found, Trait, either};
use super::symbol::{Marks, Symbol, is_bar, is_blank};
use super::{Result, nesting};
use crate::tictactoe::TicTacToe;
use crate::{GridGame, PositionError};

/// More brackets and quotes than any board needs, and few enough for a small stack.
const DEEPEST: usize = 8;

#[derive(Clone, Copy)]
pub struct Reader {
    pub rows: usize,
    pub columns: usize,
    pub marks: Option<Marks>,
    /// Whether underscores are the floor of each cell, as in `_X_|___|_O_`.
    pub is_underlined: bool,
}

/// The cells that a piece of text must hold: the board's, a row's, or one.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    len: usize,
    depth: usize,
}

impl Span {
    fn part(self, number: usize, len: usize) -> Span {
        Span {
            first: self.first + number * len,
            len,
            depth: self.depth + 1,
        }
    }

    fn miscounted(self, found: usize) -> PositionError {
        let expected = self.len;
        PositionError::CellCount { expected, found }
    }
}

const TOP: Span = Span {
    first: 0,
    len: 0,
    depth: 0,
};

impl Reader {
    pub fn new(game: &TicTacToe, marks: Option<Marks>) -> Reader {
        Reader {
            rows: game.rows(),
            columns: game.columns(),
            marks,
            is_underlined: false,
        }
    }

    /// Reads a whole board that is not laid out in lines.
    pub fn flat(&self, text: &str) -> Result {
        self.span(text, TOP.part(0, self.rows * self.columns))
    }

    /// Reads row `row`, counted from 0.
    pub fn row(&self, text: &str, row: usize) -> Result {
        self.row_of(TOP, text, row)
    }

    fn row_of(&self, board: Span, text: &str, row: usize) -> Result {
        let read = self.span(text, board.part(row, self.columns));
        read.map_err(|error| match error {
            PositionError::CellCount { expected, found } => PositionError::RowLength {
                row: row + 1,
                expected,
                found,
            },
            other => other,
        })
    }

    fn span(&self, text: &str, span: Span) -> Result {
        if span.depth > DEEPEST {
            return Err(PositionError::TooDeep);
        }
        if let Some(inner) = nesting::enclosed(text) {
            return self.enclosed(inner, span.part(0, span.len));
        }
        match span.len {
            1 => (self.cell(text, span.first))
                .or_else(|error| self.separated(text, span).and_then(Result::ok).ok_or(error)),
            _ => (self.separated(text, span)).unwrap_or_else(|| self.unseparated(text, span)),
        }
    }

    fn enclosed(&self, inner: &str, span: Span) -> Result {
        if span.len == 1 && inner.trim().is_empty() {
            // Empty quotes or brackets are deliberate, so they count as a sign and not as a gap.
            return self
                .cell(inner, span.first)
                .and(Ok(Found::empty(Trait::Sign)));
        }
        // Where a list quotes its cells, there is no cell after its last comma.
        let has_quotes = inner.contains(nesting::opens_quote);
        let before_comma = inner.trim_end().strip_suffix(',').filter(|_| has_quotes);
        self.span(before_comma.unwrap_or(inner), span)
    }

    /// `None` if the text has no separator but white space.
    fn separated(&self, text: &str, span: Span) -> Option<Result> {
        let is_cut_by = |separator| nesting::split(text, separator).nth(1).is_some();
        let listed: [fn(char) -> bool; 3] = [|it| it == '/', |it| it == ';', |it| it == ','];
        let listed = listed.into_iter().filter(|&separator| is_cut_by(separator));
        let readings = listed.map(|separator| self.listed(text, separator, span));
        let barred = is_cut_by(is_bar).then(|| self.barred(text, span));
        let read = readings.chain(barred).reduce(either)?;
        // White space may still part the rows, as in `x,o,b b,x,b b,b,o`.
        let mut words = nesting::words(text);
        Some(
            match span.len > self.columns && words.clone().count() == self.rows {
                true => either(read, self.pieces(&mut words, self.rows, span)),
                false => read,
            },
        )
    }

    /// The last piece may be an empty cell, or just what follows a closing separator.
    fn listed(&self, text: &str, separator: fn(char) -> bool, span: Span) -> Result {
        let pieces = || nesting::split(text, separator);
        let count = pieces().count();
        let all = self.pieces(&mut pieces(), count, span);
        match pieces().last().is_some_and(is_blank) {
            true => either(all, self.pieces(&mut pieces(), count - 1, span)),
            false => all,
        }
    }

    /// Bars stand between the cells, and perhaps also after them, or both before and after.
    fn barred(&self, text: &str, span: Span) -> Result {
        let pieces = || nesting::split(text, is_bar);
        let (count, last) = (pieces().count(), pieces().last().unwrap_or_default());
        let mut read = self.pieces(&mut pieces(), count, span);
        if last.is_empty() && !text.starts_with(is_bar) {
            read = either(read, self.pieces(&mut pieces(), count - 1, span));
        }
        if !(pieces().next().is_some_and(is_blank) && is_blank(last)) {
            return read;
        }
        if let (3, Some(framed)) = (count, pieces().nth(1)) {
            // `| X . O |`, where the spaces next to the frame may be a margin or cells.
            let unpadded = framed.strip_prefix(' ').and_then(|it| it.strip_suffix(' '));
            let within = |text| self.span(text, span.part(0, span.len));
            let framed = within(framed).or_else(|error| unpadded.map_or(Err(error), within));
            return match text.starts_with(is_bar) {
                true => framed.or(read),
                false => either(read, framed),
            };
        }
        either(self.pieces(&mut pieces().skip(1), count - 2, span), read)
    }

    /// Reads text in which spaces separate the cells, are empty cells, or alternate between the two.
    fn unseparated(&self, text: &str, span: Span) -> Result {
        let packed = self.run(text, 1, span).map(|it| it.with(Trait::Packed));
        let words = || nesting::words(text);
        if words().next() == Some(text) {
            return packed;
        }
        let count = words().count();
        let spacing = if count == 1 {
            Trait::Packed
        } else {
            Trait::Spaced
        };
        let worded = self.pieces(&mut words(), count, span);
        let worded = worded.map(|it| it.with(spacing));
        if nesting::split(text, |it| it == '\t').nth(1).is_some() {
            return either(worded, self.listed(text, |it| it == '\t', span));
        }
        let spaced = self.run(text, 2, span).map(|it| it.with(Trait::Spaced));
        // With no sign for an empty cell, the spaces were meant to be counted.
        match count < span.len && text.chars().all(|symbol| "XOxo ".contains(symbol)) {
            true => either(either(packed, spaced), worded),
            false => either(either(worded, packed), spaced),
        }
    }

    /// Reads every `step`th character as a cell. The others must be blank.
    fn run(&self, text: &str, step: usize, span: Span) -> Result {
        let is_minus = |symbol, rest: &str| {
            symbol == '-'
                && self.marks.is_some()
                && rest.starts_with(|it: char| it.is_ascii_digit())
        };
        let mut rest = text;
        let characters = text.split_inclusive(move |symbol: char| {
            rest = &rest[symbol.len_utf8()..];
            !is_minus(symbol, rest) && !rest.starts_with('\u{fe0f}')
        });
        let cells = characters.clone().step_by(step);
        let read = cells.take(span.len).zip(span.first..);
        let found = Found::all(read.map(|(cell, at)| self.cell(cell, at)))?;
        let count = characters.clone().count();
        let mut between = characters.enumerate().filter(|(at, _)| at % step != 0);
        match count == step * (span.len - 1) + 1 && between.all(|(_, it)| is_blank(it)) {
            true => Ok(found),
            false => Err(span.miscounted(count.div_ceil(step))),
        }
    }

    /// Reads the first `count` pieces as the span's cells, as its rows, or as all of it.
    fn pieces(&self, pieces: &mut dyn Iterator<Item = &str>, count: usize, span: Span) -> Result {
        let has_rows = span.len > self.columns;
        let mut pieces = pieces.take(count).enumerate();
        if count == span.len || count == 1 {
            let part = |at| span.part(at, span.len / count);
            return Found::all(pieces.map(|(at, piece)| self.span(piece, part(at))));
        }
        if has_rows && count == self.rows {
            return Found::all(pieces.map(|(row, piece)| self.row_of(span, piece, row)));
        }
        let (expected, found) = (self.rows, count);
        let first = pieces.next().map_or("", |(_, first)| first);
        let is_cell = |piece| self.span(piece, span.part(0, 1)).is_ok();
        Err(match pieces.nth(span.len - 1) {
            _ if has_rows && !is_blank(first) && self.row_of(span, first, 0).is_ok() => {
                PositionError::RowCount { expected, found }
            }
            Some((_, extra)) if has_rows && !is_cell(extra) && Symbol::of(extra).is_none() => {
                PositionError::TextAfterBoard { cells: span.len }
            }
            _ => span.miscounted(count),
        })
    }

    fn cell(&self, text: &str, at: usize) -> Result {
        let word =
            text.trim_matches(|it: char| it.is_whitespace() || self.is_underlined && it == '_');
        let symbol = Symbol::of(word);
        let cell = at + 1;
        if let Some(marks) = self.marks {
            let meaning = symbol.and_then(|symbol| marks.meaning(symbol, at));
            return meaning.ok_or(PositionError::NotAMark { cell });
        }
        let mut characters = word.chars();
        let meaning = symbol.and_then(|symbol| symbol.meaning(at));
        meaning.ok_or_else(|| match (symbol, characters.next()) {
            // A zero is more likely meant for an O.
            (Some(Symbol::Number(number)), _) if number != 0 => {
                PositionError::StrayNumber { cell, number }
            }
            (Some(_), Some(found)) => PositionError::BadCell { found },
            _ => PositionError::LongCell { cell },
        })
    }
}
