//! Reads `tiny` boards. The table stores only the scores that do not follow directly from the
//! rules.
//!
//! The rules give a finished board's score. Under `classic` they also find a win in 1, a loss in 2,
//! a forced move and a win in 3. A board with none of those is *quiet*, and only quiet boards are
//! stored. The key is one image of the board, with the starter's marks first, so it serves every
//! symmetry and either starter.
//!
//! The boards are sorted by the marks on some outer cells, called the *rim*. The number of those
//! marks is the level. Their hash picks one of the level's *parts*, each of which is a [retrieval
//! structure](crate::format::retrieval).

mod quad;
mod reader;
mod survey;
pub mod symmetry;

use super::{Rule, TicTacToe};
use crate::bits::places;
use crate::format::retrieval::{Features, mix};
use crate::format::section::Name;
pub use quad::Quad;
pub use reader::Reader;
pub(super) use reader::score;
use survey::Survey;

/// The parts, one after another.
pub const VALUES: Name = *b"values  ";
/// The start of each part within [`VALUES`], and the end of the last: u64.
pub const PARTS: Name = *b"parts   ";
/// The rim, and then each level's first part and count of parts: u32.
pub const LEVELS: Name = *b"levels  ";

/// The most cells on the rim.
pub const MAX_RIM: u32 = 16;
/// The most cells that are not on the rim.
pub const MAX_INNER: u32 = 10;

/// Two sets of cells, one in each half. The first is in the low half.
pub type Sides = u64;

#[inline(always)]
pub fn sides(first: u32, second: u32) -> Sides {
    u64::from(first) | u64::from(second) << 32
}

#[inline(always)]
pub fn both(cells: u32) -> Sides {
    sides(cells, cells)
}

#[inline(always)]
pub fn halves(sides: Sides) -> [u32; 2] {
    [sides as u32, (sides >> 32) as u32]
}

/// Converts between a board with the mover's marks first and one with the starter's marks first.
#[inline(always)]
pub fn by_turn(board: Sides) -> Sides {
    board.rotate_left(32 * (board.count_ones() % 2))
}

/// The hash that picks the part, and then the shard, of the boards that have these marks on the
/// rim.
#[inline(always)]
pub fn place(rim_marks: Sides) -> u32 {
    (mix(rim_marks) >> 32) as u32
}

/// What the rules say of a board. A score is from the mover's side.
pub enum Finding {
    Score(i64),
    /// The mover must take this cell, or lose at once.
    Forced(u32),
    /// The score must be looked up in the table.
    Stored(StoredBoard),
}

/// What a stored board's symbol is predicted from, and what it is relative to.
#[derive(Clone, Copy)]
pub struct StoredBoard {
    pub features: Features,
    rule: Rule,
    empty_cells: u32,
    /// The mover's lines minus the other side's.
    standing: i64,
}

impl StoredBoard {
    /// Keeps a symbol above zero whatever lines are still to come.
    const BIAS: i64 = 128;

    /// The lines still to come; or the plies to a line, with 0 for a draw.
    #[inline(always)]
    pub fn symbol(&self, score: i64) -> u32 {
        match self.rule {
            Rule::Difference => (score - self.standing + StoredBoard::BIAS) as u32,
            _ if score == 0 => 0,
            _ => self.empty_cells + 1 - score.unsigned_abs() as u32,
        }
    }

    #[inline(always)]
    fn score(&self, symbol: u32) -> i64 {
        match self.rule {
            Rule::Difference => i64::from(symbol) + self.standing - StoredBoard::BIAS,
            _ if symbol == 0 => 0,
            rule => line_after(rule, symbol, self.empty_cells),
        }
    }
}

/// The mover's score if the first line comes after so many plies.
#[inline(always)]
fn line_after(rule: Rule, plies: u32, empty_cells: u32) -> i64 {
    let worth = rule.line_worth(empty_cells.saturating_sub(plies));
    if plies % 2 == 1 { worth } else { -worth }
}

/// Examines a board with balanced counts and at most one winner, given with the mover's marks first.
#[inline(always)]
pub fn examine(four: impl Quad, game: &TicTacToe, board: Sides) -> Finding {
    let ([mine, theirs], rule) = (halves(board), game.rule());
    let empty = game.all_cells() & !(mine | theirs);
    let (survey, empty_cells) = (
        Survey::new(four, &game.lines, board, empty),
        empty.count_ones(),
    );
    let line_after = |plies| Finding::Score(line_after(rule, plies, empty_cells));
    let standing = survey.standing();
    let [wins, threats] = halves(survey.completing);
    match rule {
        Rule::Classic | Rule::Misere if standing != 0 => {
            Finding::Score(standing.signum() * rule.line_worth(empty_cells))
        }
        _ if empty == 0 => Finding::Score(standing),
        Rule::Classic if wins != 0 => line_after(1),
        Rule::Classic if threats.is_power_of_two() => Finding::Forced(threats),
        Rule::Classic if threats != 0 => line_after(2),
        Rule::Classic if has_fork(game, mine, empty, survey.possible_forks()) => line_after(3),
        _ => Finding::Stored(StoredBoard {
            features: survey.features(),
            rule,
            empty_cells,
            standing,
        }),
    }
}

/// Whether one of `cells` gives the mover two ways to complete a line.
#[inline(always)]
fn has_fork(game: &TicTacToe, mine: u32, empty: u32, cells: u32) -> bool {
    let is_fork = |cell: u32| {
        let completing = game.lines.completing(mine | 1 << cell, empty ^ 1 << cell);
        completing & completing.wrapping_sub(1) != 0
    };
    cells != 0 && places(cells.into()).any(is_fork)
}

/// The board once the mover has taken a cell, with the next mover's marks first.
#[inline(always)]
pub fn after(board: Sides, cell: u32) -> Sides {
    (board | u64::from(cell)).rotate_left(32)
}
