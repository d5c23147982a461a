//! How a board game ends and who has won.

use core::fmt;
use core::str::FromStr;

use crate::GameError;

/// How a game ends and is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Play fills the board. The result is O's lines minus X's lines.
    #[default]
    Difference = 0,
    /// The first line ends the game, and its owner wins.
    Classic = 1,
    /// The first line ends the game, and its owner loses.
    Misere = 2,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Rule] = &[Rule::Difference, Rule::Classic, Rule::Misere];

    /// Whether the first line ends the game.
    #[inline]
    pub fn ends_at_first_line(self) -> bool {
        self != Rule::Difference
    }

    /// What a line is worth to its owner if the game ends with so many cells empty. Empty cells
    /// count, so the best score is the fastest win or the slowest loss.
    #[doc(hidden)]
    #[inline]
    pub fn line_worth(self, empty_cells: u32) -> i64 {
        match self {
            Rule::Difference => 1,
            Rule::Classic => 1 + i64::from(empty_cells),
            Rule::Misere => -1 - i64::from(empty_cells),
        }
    }

    /// The name that the command takes, and that the rule prints as.
    pub fn name(self) -> &'static str {
        match self {
            Rule::Difference => "difference",
            Rule::Classic => "classic",
            Rule::Misere => "misere",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Rule, GameError> {
        let named = |rule: &Rule| rule.name().eq_ignore_ascii_case(text);
        Rule::ALL
            .iter()
            .copied()
            .find(named)
            .ok_or(GameError::UnknownRule)
    }
}
