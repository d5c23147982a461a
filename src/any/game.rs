//! The one interface to a game, whatever its type and its language.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use crate::rules::Scoring;
use crate::rules::expansion::Expansion;
use crate::rules::node::Node;
use crate::{Diagram, Error, GameName, Notation, PositionError};

/// A game with its types erased. This is all that the solver for rules, the proof, the command and
/// the bindings know of one.
///
/// Any call can fail, since rules may be a script that raises or a module that traps. Such a
/// failure is [`Error::Rules`].
pub trait AnyGame: Send + Sync {
    /// What a table records of the game.
    fn identity(&self) -> &Identity;

    /// The position that play starts from.
    fn start(&self) -> Result<Position, Error>;

    /// Further positions to solve from.
    fn starts(&self) -> Box<dyn Iterator<Item = Result<Position, Error>> + '_> {
        Box::new(core::iter::empty())
    }

    /// The moves of a position, or the outcomes of its throw, in the order that breaks ties.
    fn successors(&self, position: &Position) -> Result<Vec<Successor>, Error>;

    /// A hash of the whole position, which tells apart those that share a key. Equal positions
    /// should have equal digests, or a walk will visit them more than once.
    fn digest(&self, position: &Position) -> Result<u128, Error>;

    /// Any position that has this key. It is asked only about keys that the game itself has given.
    fn position(&self, key: u128) -> Result<Position, Error>;

    /// Fills `out` with the [positions](AnyGame::position) of the first keys and their moves. It
    /// takes at least one key, and stops once `out` is [full](Expansion::FULL).
    fn expand(&self, keys: &[u128], out: &mut Expansion) -> Result<(), Error>;

    /// Reads a position in the game's own notation. A refusal is [`Error::Text`], whose reason is
    /// empty if the game reads no positions at all.
    fn parse(&self, text: &str) -> Result<Position, Error>;

    /// Writes a position on one line.
    fn print(&self, position: &Position) -> Result<String, Error>;

    /// Draws a position on any number of lines.
    fn draw(&self, position: &Position) -> Result<String, Error>;

    /// A label for each of a position's [successors](AnyGame::successors), in the same order.
    fn labels(&self, position: &Position) -> Result<Vec<Label>, Error>;

    /// The board and its pieces, if the game describes them.
    fn diagram(&self, _: &Position) -> Result<Option<Diagram>, Error> {
        Ok(None)
    }

    /// Whether people will play its moves by name. A build then refuses two moves of one name.
    fn has_move_names(&self) -> bool {
        false
    }

    /// Whether its calls take microseconds, as an interpreter's do. A build then checks its keys on
    /// fewer positions.
    fn is_interpreted(&self) -> bool {
        false
    }

    /// Whether it can make a [position](AnyGame::position) from a key alone. Rules in Python cannot:
    /// they know only the keys that a build has met, and so check their own keys as they meet them.
    fn decodes_keys(&self) -> bool {
        true
    }

    /// The rules in a form that a table can carry, if they have one. A build asks once the game is
    /// solved.
    fn carried(&self) -> Result<Option<Carried>, Error> {
        Ok(None)
    }
}

/// What tells a game from all others, and how it must be solved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Its name.
    pub name: GameName,
    /// The numbers that tell it from others of that name.
    pub parameters: Vec<i64>,
    /// What it is played for. This may be [`Scoring::Unstated`].
    pub scoring: Scoring,
    /// Whether a key can be longer than 64 bits.
    pub has_wide_keys: bool,
    /// Where its rules are written down.
    pub code: Code,
}

/// Where a game's rules are written down. A stopped build resumes only under the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// In the running program, as the type of this name.
    Program(&'static str),
    /// In bytes that have this hash.
    Hashed(u64),
    /// Nowhere that can be checked, so a build always starts afresh.
    Unknown,
}

/// Rules that travel in a table, as a section of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Carried {
    /// A WebAssembly module.
    Module(Vec<u8>),
    /// The text and the moves of every position.
    Record(Vec<u8>),
}

/// A position of any game. It is cheap to clone.
#[derive(Clone)]
pub struct Position {
    node: Node,
    state: Arc<dyn Any + Send + Sync>,
    /// Marks the table that has vouched for it, if one has.
    pub(super) stamp: Option<u64>,
}

impl Position {
    /// The position that a game knows as `state`.
    pub fn new(node: Node, state: impl Any + Send + Sync) -> Position {
        Position {
            node,
            state: Arc::new(state),
            stamp: None,
        }
    }

    /// Its key, its mover and what happens next.
    #[inline]
    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The position as its game knows it.
    ///
    /// # Errors
    ///
    /// [`PositionError::NotInGame`] if that is not a `T`.
    #[inline]
    pub fn state<T: Any>(&self) -> Result<&T, PositionError> {
        self.state.downcast_ref().ok_or(PositionError::NotInGame)
    }
}

/// Positions are equal if they are the same game to the same mover, as mirror images may be.
impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.node == other.node
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.fmt(f)
    }
}

/// A move, or one outcome of a throw.
#[derive(Clone, Debug)]
pub struct Successor {
    /// What a move adds to the result, from the first player's side; or an outcome's weight.
    pub score: i64,
    /// The position that it leads to.
    pub next: Position,
}

/// How people know a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// What they type.
    pub name: String,
    /// The points of the [`Diagram`] that they click, in order.
    pub points: Vec<usize>,
}

impl Label {
    pub(crate) fn of<P, A: Copy>(notation: &dyn Notation<P, A>, position: P, action: A) -> Label {
        Label {
            name: notation.print_move(action),
            points: notation.touches(position, action),
        }
    }

    /// The label of the move with this action, among those of its position.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`] if the game gave too few.
    pub fn nth(labels: &[Label], action: usize) -> Result<&Label, Error> {
        let unsteady = "the rules list other moves for a position from one call to the next";
        labels
            .get(action)
            .ok_or_else(|| Error::Rules(unsteady.into()))
    }
}
