//! The rules of the staircase game.

use super::layout::{Layout, Split, movable};
use super::profile::with_lengths;
use super::tiny::Reader;
use super::{MAX_SCORE, MAX_SPAN, Profile};
use crate::bit_patterns::BitPatterns;
use crate::bits::low_ones;
use crate::bytes::Bytes;
use crate::format::header::decode_parameters;
use crate::grid::Sealed;
use crate::table::source::Source;
use crate::{Cell, Error, Game, GameError, GridGame, Index, PositionError, Side, Step, TableFile};

/// Rows, columns, and the kind and size of the split come before the matrices.
const LEADING_PARAMETERS: usize = 4;

/// A grid and its two score matrices.
#[derive(Clone, Debug)]
pub struct Staircase<'a> {
    rows: usize,
    columns: usize,
    layout: Layout,
    /// A and then B, as a file holds them, so that a borrowed table needs no copy.
    scores: Bytes<'a>,
}

impl<'a> Staircase<'a> {
    /// The game in which the first player scores `first` (matrix A) and the second player scores
    /// `second` (matrix B). Each lists its rows from the top.
    #[cfg(feature = "alloc")]
    pub fn new(
        rows: usize,
        columns: usize,
        first: &[i64],
        second: &[i64],
    ) -> Result<Self, GameError> {
        Self::check_size(rows, columns)?;
        for (matrix, scores) in [('A', first), ('B', second)] {
            let (expected, found) = (rows * columns, scores.len());
            if found != expected {
                return Err(GameError::ScoreCount {
                    matrix,
                    expected,
                    found,
                });
            }
        }
        let scores = first.iter().chain(second).copied();
        let scores = Bytes::Owned(crate::format::header::encode_parameters(scores).collect());
        Self::with_scores(rows, columns, scores)
    }

    /// Checks a size against the limits, for a caller that has yet to read the scores.
    pub fn check_size(rows: usize, columns: usize) -> Result<(), GameError> {
        if rows == 0 || columns == 0 {
            Err(GameError::NoCells { rows, columns })
        } else if rows.saturating_add(columns) > MAX_SPAN {
            Err(GameError::GridTooLarge { rows, columns })
        } else {
            Ok(())
        }
    }

    fn with_scores(rows: usize, columns: usize, scores: Bytes<'a>) -> Result<Self, GameError> {
        let too_large = |(_, score): &(usize, i64)| !(-MAX_SCORE..=MAX_SCORE).contains(score);
        if let Some((at, score)) = decode_parameters(&scores).enumerate().find(too_large) {
            return Err(GameError::ScoreTooLarge {
                matrix: if at < rows * columns { 'A' } else { 'B' },
                row: at / columns % rows + 1,
                column: at % columns + 1,
                score,
            });
        }
        Ok(Staircase {
            rows,
            columns,
            layout: Layout::for_grid(rows as u32, columns as u32),
            scores,
        })
    }

    pub(crate) fn of_file(file: &TableFile<'a>) -> Result<Self, Error> {
        file.expect_game::<Self>()?;
        let damaged = || file.regions.damaged_parameters();
        let [rows, columns, kind, size] = file.leading_parameters::<LEADING_PARAMETERS>()?;
        let size = size.try_into().map_err(|_| damaged())?;
        let split = match kind {
            0 => Split::Bits(size),
            1 => Split::Ones(size),
            _ => return Err(Error::Unsupported),
        };
        Self::check_size(rows, columns).map_err(|_| damaged())?;
        let mut matrices = file.regions.parameters.clone();
        matrices.start += 8 * LEADING_PARAMETERS;
        if matrices.len() != 2 * 8 * rows * columns {
            return Err(damaged());
        }
        let game = Self::with_scores(rows, columns, file.bytes.detach(matrices));
        game.ok()
            .and_then(|game| game.with_split(split))
            .ok_or_else(damaged)
    }

    /// What `side` scores by taking `cell`: its entry in A for [`Side::Max`], in B for [`Side::Min`].
    #[inline]
    pub fn score(&self, side: Side, cell: Cell) -> Option<i64> {
        self.contains(cell).then(|| self.score_within(side, cell))
    }

    #[inline]
    pub(super) fn score_within(&self, side: Side, cell: Cell) -> i64 {
        let at = (side as usize * self.rows + cell.row) * self.columns + cell.column;
        i64::from_le_bytes(self.scores.as_chunks().0[at])
    }

    #[inline]
    fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// The position with these row lengths, from the top. Trailing zeros may be left out.
    #[inline]
    pub fn profile(&self, lengths: &[usize]) -> Result<Profile, PositionError> {
        Profile::fitted(lengths, self.rows, self.columns)
    }

    /// Whether a profile has the grid's height and lies within its width.
    #[inline(always)]
    fn fits(&self, profile: Profile) -> bool {
        let full = low_ones(self.rows as u32) << self.columns;
        profile.rows as usize == self.rows && profile.outline <= full
    }

    #[cold]
    fn refit(&self, profile: Profile) -> Result<Profile, PositionError> {
        let mut lengths = [0; MAX_SPAN];
        for (slot, length) in lengths.iter_mut().zip(profile.lengths()) {
            *slot = length;
        }
        self.profile(&lengths)
    }

    #[doc(hidden)]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    #[doc(hidden)]
    pub fn with_split(self, split: Split) -> Option<Self> {
        let layout = self.layout.with_split(split)?;
        Some(Staircase { layout, ..self })
    }
}

impl Game for Staircase<'_> {
    type Position = Profile;
    type Action = Cell;
    type Value = i64;

    const NAME: &'static str = "staircase";
    const HAS_QUICK_INDEX: bool = true;
    const HAS_TINY: bool = true;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        let (kind, size) = match self.layout.split {
            Split::Bits(width) => (0, width),
            Split::Ones(ones) => (1, ones),
        };
        let leading: [i64; LEADING_PARAMETERS] =
            [self.rows as i64, self.columns as i64, kind, size.into()];
        leading.into_iter().chain(decode_parameters(&self.scores))
    }

    #[inline]
    fn to_move(&self, profile: Profile) -> Side {
        profile.to_move()
    }

    #[inline]
    fn moves(&self, profile: Profile) -> impl Iterator<Item = Step<Cell, Profile>> {
        let (outline, mover) = (profile.outline, profile.to_move());
        let mut free = self.open_places(profile);
        core::iter::from_fn(move || {
            // The highest one is the top row.
            let place = free.checked_ilog2()?;
            free ^= 1 << place;
            let row = (outline >> place).count_ones() as usize - 1;
            let column = place as usize + row + 1 - self.rows;
            let cell = Cell { row, column };
            Some(Step {
                action: cell,
                score: mover.orient(self.score_within(mover, cell)),
                next: profile.advance(place),
            })
        })
    }

    #[inline]
    fn final_score(&self, _: Profile) -> i64 {
        0
    }

    #[inline]
    fn value(&self, _: Profile, score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        self.layout.levels()
    }

    fn block_len(&self, block: u64) -> u64 {
        let block = self.layout.block(block);
        block.map_or(0, |(band, mover)| self.layout.block_len(band, mover))
    }

    #[inline(always)]
    fn index(&self, profile: Profile) -> Index {
        self.layout.index(profile.outline, profile.to_move())
    }

    fn position(&self, index: Index) -> Profile {
        self.layout
            .outline(index)
            .map_or_else(|| self.start(), Profile::from_outline)
    }

    #[inline(always)]
    fn following(&self, profile: Profile, _: Index) -> Profile {
        Profile::from_outline(self.layout.following(profile.outline))
    }

    fn blocks(&self) -> u64 {
        2 * self.layout.bands()
    }

    fn level_of(&self, block: u64) -> u64 {
        self.layout
            .block(block)
            .map_or(0, |(band, _)| self.layout.level(band.high))
    }

    fn positions(&self) -> u64 {
        self.layout.positions()
    }

    #[inline(always)]
    fn admit(&self, profile: Profile) -> Result<Profile, PositionError> {
        if self.fits(profile) {
            return Ok(profile);
        }
        // This is built field by field, because otherwise every probe copies its profile through
        // memory.
        Ok(Profile {
            outline: self.refit(profile)?.outline,
            rows: self.rows as u32,
            ..profile
        })
    }

    #[inline(always)]
    fn quick_index(&self, profile: Profile) -> Option<Index> {
        let index = self.layout.quick_index(profile.outline, profile.to_move());
        index.filter(|_| self.fits(profile))
    }

    fn tiny_score(&self, source: Source<'_>, profile: Profile) -> Result<i64, Error> {
        Reader::new(self, source)?.score(profile)
    }

    fn tiny_scores(
        &self,
        source: Source<'_>,
        profiles: &[Option<Profile>],
        scores: &mut [Option<i64>],
    ) {
        if let Ok(reader) = Reader::new(self, source) {
            reader.scores(profiles, scores);
        }
    }

    fn tiny_best_action(
        &self,
        source: Source<'_>,
        profile: Profile,
    ) -> Result<Option<Cell>, Error> {
        Reader::new(self, source)?.best_cell(profile)
    }
}

impl BitPatterns for Staircase<'_> {
    #[inline(always)]
    fn pattern(&self, profile: Profile) -> u64 {
        profile.outline
    }

    #[inline(always)]
    fn with_pattern(&self, outline: u64) -> Option<Profile> {
        Some(Profile::from_outline(outline)).filter(|&profile| self.fits(profile))
    }

    #[inline(always)]
    fn open_places(&self, profile: Profile) -> u64 {
        movable(profile.outline, self.layout.bits)
    }

    #[inline(always)]
    fn pass_turn(outline: u64) -> u64 {
        outline
    }
}

impl Sealed for Staircase<'_> {}

impl GridGame for Staircase<'_> {
    fn rows(&self) -> usize {
        self.rows
    }

    fn columns(&self) -> usize {
        self.columns
    }

    fn start(&self) -> Profile {
        Profile::from_outline(low_ones(self.rows as u32))
    }

    fn parse(&self, text: &str) -> Result<Profile, PositionError> {
        with_lengths(text, |lengths| self.profile(lengths))
    }

    fn play(&self, profile: Profile, cell: Cell) -> Result<Profile, PositionError> {
        let profile = self.admit(profile)?;
        if !self.contains(cell) {
            return Err(PositionError::CellOutside);
        }
        profile.play(cell)
    }

    fn side_name(&self, side: Side) -> &'static str {
        match side {
            Side::Max => "first",
            Side::Min => "second",
        }
    }
}
