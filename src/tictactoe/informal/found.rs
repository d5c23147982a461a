//! The cells that were read from a piece of text, and the choice between two readings of it.

use super::Result;
use crate::PositionError;
use crate::tictactoe::Mark;

/// Some cells, and how they were written.
#[derive(Clone, Copy, Default)]
pub struct Found {
    /// A bit for each cell of the board, in reading order.
    x: u32,
    o: u32,
    traits: u16,
}

/// A way of writing that may be at odds with another in the same board.
#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    /// An empty cell that is white space or nothing at all.
    Gap,
    /// Empty cells that are strokes, as a ruler is.
    Dash,
    Underscore,
    /// An empty cell that is a dot, a word such as `null`, or empty quotes.
    Sign,
    /// Empty cells that are `b`, `*` or a square. Other people write stones in these signs.
    Letter,
    Star,
    Square,
    /// Empty cells that hold their own number.
    FromZero,
    FromOne,
    /// Cells with nothing between them, and with spaces between them.
    Packed,
    Spaced,
}

const MAY_BE_STONES: [(Trait, char); 3] = [
    (Trait::Star, '*'),
    (Trait::Letter, 'B'),
    (Trait::Square, '□'),
];

impl Found {
    pub fn mark(mark: Mark, at: usize) -> Found {
        Found {
            x: u32::from(mark == Mark::X) << at,
            o: u32::from(mark == Mark::O) << at,
            traits: 0,
        }
    }

    pub fn empty(kind: Trait) -> Found {
        Found::default().with(kind)
    }

    pub fn with(self, added: Trait) -> Found {
        let traits = self.traits | 1 << added as u8;
        Found { traits, ..self }
    }

    pub fn has(self, wanted: Trait) -> bool {
        self.traits >> wanted as u8 & 1 == 1
    }

    pub fn cell(self, at: usize) -> Option<Mark> {
        let holds = |(_, cells): &(Mark, u32)| cells >> at & 1 == 1;
        let marks = [(Mark::X, self.x), (Mark::O, self.o)];
        marks.into_iter().find(holds).map(|(mark, _)| mark)
    }

    /// How many different signs stand for an empty cell.
    pub fn signs(self) -> usize {
        let signs = [Trait::Dash, Trait::Underscore, Trait::Sign];
        let signs = signs.into_iter().chain(MAY_BE_STONES.map(|(kind, _)| kind));
        signs.filter(|&sign| self.has(sign)).count()
    }

    /// Joins the parts of a board. A gap, a number or a sign that may be a stone is an empty cell
    /// only if the board has no other kind. Otherwise a stray space could stand in for a cell that
    /// was left out, or a stone could vanish.
    pub fn all(mut parts: impl Iterator<Item = Result>) -> Result {
        let all = parts.try_fold(Found::default(), |all, part| {
            part.map(|part| Found {
                x: all.x | part.x,
                o: all.o | part.o,
                traits: all.traits | part.traits,
            })
        })?;
        let bare = [Trait::Gap, Trait::FromZero, Trait::FromOne];
        let bare = bare.into_iter().filter(|&it| all.has(it)).count();
        if let Some(&(_, sign)) = MAY_BE_STONES.iter().find(|(kind, _)| all.has(*kind))
            && all.signs() > 1
        {
            return Err(PositionError::StoneOrEmpty { sign });
        }
        let kinds = all.signs().min(1) + bare;
        let spaces_are_both =
            all.has(Trait::Gap) && all.has(Trait::Packed) && all.has(Trait::Spaced);
        match (kinds, spaces_are_both) {
            (2.., _) => Err(PositionError::MixedEmptyCells),
            (_, true) => Err(PositionError::Ambiguous),
            _ => Ok(all),
        }
    }
}

/// The reading that works. If both do, they must agree.
pub fn either(first: Result, second: Result) -> Result {
    match (first, second) {
        (Ok(one), Ok(other)) if (one.x, one.o) != (other.x, other.o) => {
            Err(PositionError::Ambiguous)
        }
        (Err(PositionError::Ambiguous), _) => first,
        _ => first.or_else(|error| second.or(Err(error))),
    }
}

/// The first reading that works. If neither does, an error that more lines could mend is preferred.
pub fn first_of(first: Result, second: impl FnOnce() -> Result) -> Result {
    first.or_else(|error| match second() {
        Err(other) if is_unfinished(error) || !is_unfinished(other) => Err(error),
        second => second,
    })
}

pub fn is_unfinished(error: PositionError) -> bool {
    matches!(error, PositionError::RowCount { expected, found } if found < expected)
}
