//! A position of the staircase game, and its notation.

use core::fmt;
use core::str::FromStr;

use super::MAX_SPAN;
use crate::bits::low_ones;
use crate::{Cell, PositionError, Side};

/// The bit at each place. It is indexed by a byte plus a row's place among four, and is long enough
/// that this needs no test of bounds.
static BITS: [u64; 259] = {
    let (mut bits, mut place) = ([0; _], 0);
    while place < MAX_SPAN {
        bits[place] = 1 << place;
        place += 1;
    }
    bits
};

/// The taken cells of a staircase: a non-increasing list of row lengths, written `3,1,0`.
///
/// A table pads a profile with empty rows to the height of its grid.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Profile {
    /// Counting rows from the bottom, row `i` is a one at bit `i` + its length.
    pub(super) outline: u64,
    pub(super) rows: u32,
    pub(super) taken: u32,
}

impl Profile {
    /// The profile with these row lengths, from the top.
    pub fn new(lengths: &[usize]) -> Result<Profile, PositionError> {
        let rows = lengths.len();
        let widest = *lengths.first().ok_or(PositionError::Empty)?;
        if rows >= MAX_SPAN || widest > MAX_SPAN - rows {
            return Err(PositionError::ProfileSize);
        }
        Profile::fitted(lengths, rows, widest)
    }

    /// The profile with these row lengths in a grid within the limits.
    #[inline]
    pub(super) fn fitted(
        lengths: &[usize],
        rows: usize,
        columns: usize,
    ) -> Result<Profile, PositionError> {
        Profile::fitted_by(lengths, |length| length, rows, columns)
    }

    /// The same, from any type of number.
    #[inline(always)]
    pub(crate) fn fitted_by<N: Copy>(
        lengths: &[N],
        widen: impl Fn(N) -> usize,
        rows: usize,
        columns: usize,
    ) -> Result<Profile, PositionError> {
        let (lengths, excess) = lengths.split_at(rows.min(lengths.len()));
        let (mut outline, mut above, mut taken) = (0, columns, 0);
        let mut add = |next_rows: &[N]| {
            outline <<= next_rows.len();
            for (&length, below) in next_rows.iter().zip((0..next_rows.len()).rev()) {
                let length = Some(widen(length)).filter(|&length| length <= above)?;
                outline |= BITS[length as u8 as usize + below];
                (above, taken) = (length, taken + length);
            }
            Some(())
        };
        // A loop of a fixed length is unrolled, which saves a batch from Python 4 ns a position.
        let (fours, rest) = lengths.as_chunks::<4>();
        let fours_fit = fours.iter().all(|four| add(four).is_some());
        let all_fit = fours_fit && rest.chunks(1).all(|row| add(row).is_some());
        if !all_fit {
            return Err(misfit(lengths.iter().map(|&length| widen(length)), columns));
        }
        let empty_rows = (rows - lengths.len()) as u32;
        if excess.iter().any(|&length| widen(length) > 0) {
            return Err(PositionError::TooTall { rows });
        }
        Ok(Profile {
            outline: outline << empty_rows | low_ones(empty_rows),
            rows: rows as u32,
            taken: taken as u32,
        })
    }

    #[inline(always)]
    pub(super) fn from_outline(outline: u64) -> Profile {
        // The sum of the ones' places, a bit of the place at a time.
        let with_bit = |bit: u32| outline & (u64::MAX / ((1 << (1 << bit)) + 1)) << (1 << bit);
        let places: u32 = (0..6).map(|bit| with_bit(bit).count_ones() << bit).sum();
        let rows = outline.count_ones();
        Profile {
            outline,
            rows,
            taken: places - rows * rows.saturating_sub(1) / 2,
        }
    }

    /// The length of each row, from the top.
    pub fn lengths(self) -> impl ExactSizeIterator<Item = usize> {
        let mut rest = self.outline;
        (0..self.rows as usize).rev().map(move |below| {
            let place = rest.ilog2();
            rest ^= 1 << place;
            place as usize - below
        })
    }

    /// The number of taken cells.
    pub fn taken(self) -> usize {
        self.taken as usize
    }

    /// The first player, [`Side::Max`], moves when the number of taken cells is even.
    #[inline]
    pub fn to_move(self) -> Side {
        match self.taken % 2 {
            0 => Side::Max,
            _ => Side::Min,
        }
    }

    /// The profile after `cell` is taken. A profile does not know the width of its grid;
    /// [`GridGame::play`](crate::GridGame::play) checks that too.
    pub fn play(self, cell: Cell) -> Result<Profile, PositionError> {
        let length = self
            .lengths()
            .nth(cell.row)
            .ok_or(PositionError::CellOutside)?;
        if cell.column < length {
            return Err(PositionError::CellTaken);
        }
        let place = (self.rows as usize - 1 - cell.row + length) as u32;
        if place as usize + 1 == MAX_SPAN {
            return Err(PositionError::ProfileSize);
        }
        if cell.column > length || self.outline >> (place + 1) & 1 == 1 {
            return Err(PositionError::CellBlocked);
        }
        Ok(self.advance(place))
    }

    /// Shifts the one at `place` up into a free bit.
    #[inline]
    pub(super) fn advance(self, place: u32) -> Profile {
        Profile {
            outline: self.outline + (1 << place),
            rows: self.rows,
            taken: self.taken + 1,
        }
    }
}

/// The error for the first row that is longer than the one above it, or than the grid is wide.
#[cold]
fn misfit(lengths: impl Iterator<Item = usize>, columns: usize) -> PositionError {
    let mut above = columns;
    let fitting = lengths.take_while(|&length| length <= core::mem::replace(&mut above, length));
    match fitting.count() {
        0 => PositionError::TooWide { columns },
        row => PositionError::RowLongerThanAbove { row: row + 1 },
    }
}

/// Passes the row lengths written in `text` to `make`. Commas or white space separate them.
pub(super) fn with_lengths(
    text: &str,
    make: impl FnOnce(&[usize]) -> Result<Profile, PositionError>,
) -> Result<Profile, PositionError> {
    let text = text.trim();
    if text.is_empty() {
        return Err(PositionError::Empty);
    }
    let (mut lengths, mut rows) = ([0; MAX_SPAN], 0);
    for field in text.strip_suffix(',').unwrap_or(text).split(',') {
        let mut words = field.split_whitespace();
        // Nothing between two commas is a missing length, not a wider separator.
        let first = words.next().unwrap_or_default();
        for word in core::iter::once(first).chain(words) {
            let length = lengths.get_mut(rows).ok_or(PositionError::ProfileSize)?;
            rows += 1;
            *length = word
                .parse()
                .map_err(|_| PositionError::BadLength { row: rows })?;
        }
    }
    make(&lengths[..rows])
}

impl FromStr for Profile {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Profile, PositionError> {
        with_lengths(text, Profile::new)
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The text is built in one buffer, because an export writes millions of these a second.
        let (mut text, mut len) = ([b','; 3 * MAX_SPAN], 0);
        for length in self.lengths() {
            if length >= 10 {
                text[len] = b'0' + (length / 10) as u8;
                len += 1;
            }
            text[len] = b'0' + (length % 10) as u8;
            len += 2;
        }
        f.pad(core::str::from_utf8(&text[..len - 1]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
