//! Finds a board's score. It follows the rules as far as they decide, and then looks in the table.

use super::quad::Plain;
use super::{Finding, LEVELS, MAX_INNER, MAX_RIM, PARTS, Quad, Sides, StoredBoard, VALUES};
use super::{after, both, by_turn, examine, place, sides};
use crate::format::retrieval::{Key, mix, numbers, retrieve, share};
use crate::table::source::{Source, Span};
use crate::tictactoe::{Board, Table, TicTacToe};
use crate::{Error, Game, PositionError};

/// The score of a board, from the maximiser's side.
pub(in crate::tictactoe) fn score(
    game: &TicTacToe,
    source: Source<'_>,
    board: Board,
) -> Result<i64, Error> {
    // A structure without keys would answer any other board with noise.
    if !game.can_reach(board) {
        return Err(PositionError::Unreachable.into());
    }
    let marks = sides(board.mine, board.theirs);
    let score = Reader::new(game, source)?.movers_score(Plain::default(), marks)?;
    Ok(game.to_move(board).orient(score))
}

/// Reads a table's scores. It takes only the boards of real games, with the mover's marks first.
pub struct Reader<'t> {
    game: &'t TicTacToe,
    pub rim: u32,
    levels: Span<'t>,
    parts: Span<'t>,
    values: Span<'t>,
}

impl<'t> Reader<'t> {
    #[inline(always)]
    fn new(game: &'t TicTacToe, source: Source<'t>) -> Result<Self, Error> {
        let levels = source.section(LEVELS)?;
        Ok(Reader {
            game,
            rim: numbers::<1>(levels, 0)?[0],
            levels,
            parts: source.section(PARTS)?,
            values: source.section(VALUES)?,
        })
    }

    /// Also checks that the rim is within the limits, and that each symmetry maps it to itself.
    pub fn with_sound_rim(table: &'t Table<'_>) -> Result<Self, Error> {
        let reader = Reader::new(table.game(), table.source())?;
        let Reader {
            game, rim, levels, ..
        } = reader;
        let is_sound = rim & !game.all_cells() == 0
            && rim.count_ones() <= MAX_RIM
            && (game.all_cells() ^ rim).count_ones() <= MAX_INNER
            && game.symmetries().images(rim.into()) == [rim.into(); _];
        is_sound.then_some(reader).ok_or_else(|| levels.damaged())
    }

    #[inline(always)]
    pub fn movers_score(&self, four: impl Quad, mut board: Sides) -> Result<i64, Error> {
        let mut sign = 1;
        loop {
            match examine(four, self.game, board) {
                Finding::Score(score) => return Ok(sign * score),
                Finding::Forced(cell) => (sign, board) = (-sign, after(board, cell)),
                Finding::Stored(stored) => return Ok(sign * self.stored_score(board, stored)?),
            }
        }
    }

    #[inline(always)]
    pub fn stored_score(&self, board: Sides, stored: StoredBoard) -> Result<i64, Error> {
        let image = self.game.symmetries().least(by_turn(board), self.rim);
        let rim_marks = image & both(self.rim);
        let [first, count] = numbers(self.levels, 4 + 8 * u64::from(rim_marks.count_ones()))?;
        let (nth, place) = share(place(rim_marks), count);
        let entry = 8 * (u64::from(first) + u64::from(nth));
        let (start, end) = (self.parts.array(entry)?, self.parts.array(entry + 8)?);
        let part = self
            .values
            .part(u64::from_le_bytes(*start)..u64::from_le_bytes(*end))?;
        let (hash, features) = (mix(image), stored.features);
        Ok(stored.score(retrieve(
            part,
            Key {
                hash,
                place,
                features,
            },
        )?))
    }
}
