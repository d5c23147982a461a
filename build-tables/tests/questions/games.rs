//! Games whose answers can be worked out by hand.

use retrotab::rules::{Chance, Rules, Scoring};
use retrotab::{Notation, Side, Step};

/// Take up to `most` stones from a heap. Whoever takes the last wins.
pub struct Heap {
    pub stones: i64,
    pub most: i64,
}

impl Rules for Heap {
    type Position = (u32, Side);
    type Action = u32;
    type Key = u32;

    const NAME: &'static str = "heap";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.stones, self.most].into_iter()
    }

    fn start(&self) -> (u32, Side) {
        (self.stones as u32, Side::Max)
    }

    fn to_move(&self, (_, side): (u32, Side)) -> Side {
        side
    }

    /// Only the first move may be of more than one stone, which keeps a wide game quick to solve.
    fn moves(&self, (left, side): (u32, Side)) -> impl Iterator<Item = Step<u32, (u32, Side)>> {
        let most = if i64::from(left) == self.stones {
            self.most
        } else {
            1
        };
        (1..=left.min(most as u32)).map(move |action| Step {
            action,
            score: 0,
            next: (left - action, !side),
        })
    }

    fn result(&self, (_, side): (u32, Side)) -> i64 {
        side.orient(-1)
    }

    fn key(&self, (left, _): (u32, Side)) -> u32 {
        left
    }

    fn position(&self, left: u32) -> (u32, Side) {
        (left, Side::Max)
    }
}

/// Its words would change a terminal's title and colour, and it reads no positions.
impl Notation<(u32, Side), u32> for Heap {
    fn print(&self, (left, _): (u32, Side)) -> String {
        format!("{left}\x1b]0;title\x07")
    }

    fn print_move(&self, stones: u32) -> String {
        match stones {
            2 => "\x1b[31mtwo\u{9b}".into(),
            _ => stones.to_string(),
        }
    }
}

/// A position is a number `n`. Below [`Ladder::RUNGS`], a coin leads from it through a transient
/// position to `2n` or `2n + 1`. Any other is finished, and its result is `n` modulo 5.
pub struct Ladder;

impl Ladder {
    pub const RUNGS: u32 = 1 << 18;
    const TRANSIENT: u32 = 1 << 30;
}

impl Rules for Ladder {
    type Position = u32;
    type Action = u32;
    type Key = u32;

    const NAME: &'static str = "ladder";
    const SCORING: Scoring = Scoring::Expected;

    fn start(&self) -> u32 {
        1
    }

    fn to_move(&self, _: u32) -> Side {
        Side::Max
    }

    fn chances(&self, at: u32) -> impl Iterator<Item = Chance<u32, u32>> {
        (0..2 * u32::from(at < Ladder::RUNGS)).map(move |action| Chance {
            action,
            weight: 1,
            next: Ladder::TRANSIENT + 2 * at + action,
        })
    }

    fn moves(&self, at: u32) -> impl Iterator<Item = Step<u32, u32>> {
        let (action, score) = (0, 0);
        let next = at.checked_sub(Ladder::TRANSIENT);
        next.map(|next| Step {
            action,
            score,
            next,
        })
        .into_iter()
    }

    fn result(&self, at: u32) -> i64 {
        (at % 5).into()
    }

    fn key(&self, at: u32) -> u32 {
        at
    }

    fn position(&self, key: u32) -> u32 {
        key
    }

    fn is_transient(&self, at: u32) -> bool {
        at >= Ladder::TRANSIENT
    }
}

impl Notation<u32, u32> for Ladder {
    fn print(&self, at: u32) -> String {
        at.to_string()
    }

    fn print_move(&self, action: u32) -> String {
        action.to_string()
    }
}
