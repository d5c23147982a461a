//! A small game, with a choice of the slips that people make in writing one.

use retrotab::rules::Rules;
use retrotab::{Notation, Side, Step};

/// The sides take one or two stones, and each may pass once. Whoever takes the last stone wins.
#[derive(Clone, Copy)]
pub struct Heap {
    pub stones: u8,
    pub slip: Slip,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    None,
    /// The key leaves out who may still pass.
    KeyWithoutPasses,
    /// The first player may also take three, but the key does not say who moves.
    KeyWithoutMover,
    /// The result is from the mover's side.
    UnorientedResult,
    /// Moves score, and no scoring is named.
    Scores,
    /// A win counts for more with a pass in hand, and no scoring is named.
    Margins,
    /// The last stone loses.
    Misere,
    /// Both ways of taking stones are named `take`.
    SameNames,
    /// `parameters` gives nothing.
    NoParameters,
}

/// The stones, whether the mover and the other side may pass, and the mover.
pub type State = (u8, [bool; 2], Side);

impl Heap {
    pub fn with(slip: Slip) -> Heap {
        Heap { stones: 9, slip }
    }
}

impl Rules for Heap {
    type Position = State;
    type Action = u8;
    type Key = u16;

    const NAME: &'static str = "heap";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        (self.slip != Slip::NoParameters)
            .then_some(self.stones.into())
            .into_iter()
    }

    fn start(&self) -> State {
        (self.stones, [true; 2], Side::Max)
    }

    fn to_move(&self, (.., mover): State) -> Side {
        mover
    }

    fn moves(&self, (left, [mine, theirs], mover): State) -> impl Iterator<Item = Step<u8, State>> {
        let most = 2 + u8::from(self.slip == Slip::KeyWithoutMover && mover == Side::Max);
        let least = u8::from(!mine || left == 0);
        (least..=left.min(most)).map(move |action| Step {
            action,
            score: i64::from(self.slip == Slip::Scores),
            next: (left - action, [theirs, mine && action > 0], !mover),
        })
    }

    fn result(&self, (_, [_, theirs], mover): State) -> i64 {
        match self.slip {
            Slip::UnorientedResult => -1,
            Slip::Misere => mover.orient(1),
            Slip::Margins => mover.orient(if theirs { -14 } else { -2 }),
            _ => mover.orient(-1),
        }
    }

    fn key(&self, (left, [mine, theirs], _): State) -> u16 {
        let passes = 2 * u16::from(mine) + u16::from(theirs);
        4 * u16::from(left)
            + if self.slip == Slip::KeyWithoutPasses {
                0
            } else {
                passes
            }
    }

    fn position(&self, key: u16) -> State {
        ((key / 4) as u8, [key & 2 != 0, key & 1 != 0], Side::Max)
    }
}

/// `9 pp a` has nine stones, both passes, and the first player to move.
impl Notation<State, u8> for Heap {
    fn parse(&self, text: &str) -> Result<State, String> {
        let (left, mover) = match text.split_once(" -- ") {
            Some((left, "a")) => (left, Side::Max),
            Some((left, "b")) => (left, Side::Min),
            _ => return Err("expected a position with no passes, as 5 -- a".into()),
        };
        Ok((left.parse().or(Err("expected stones"))?, [false; 2], mover))
    }

    fn print(&self, (left, passes, mover): State) -> String {
        let [mine, theirs] = passes.map(|has| if has { 'p' } else { '-' });
        format!("{left} {mine}{theirs} {}", ["a", "b"][mover as usize])
    }

    fn print_move(&self, taken: u8) -> String {
        match (taken, self.slip) {
            (0, _) => "pass".into(),
            (_, Slip::SameNames) => "take".into(),
            _ => ["bxc4", "Bxc4", "three"][usize::from(taken) - 1].into(),
        }
    }
}
