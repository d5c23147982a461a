//! Rules in Rust, as an [`AnyGame`].

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::borrow::Borrow;

use super::text::AsDebug;
use super::{AnyGame, Code, Identity, Label, Position, Successor, digest};
use crate::rules::Rules;
use crate::rules::expansion::Expansion;
use crate::rules::node::{Node, steps};
use crate::{Diagram, Error, GameName, Notation, PositionError};

/// Erases the types of some rules and of their notation.
///
/// # Errors
///
/// [`Error::BadName`].
pub fn from_rules<R>(rules: R) -> Result<impl AnyGame, Error>
where
    R: Rules + Notation<R::Position, R::Action> + Send,
{
    Adapter::<R, R>::new(rules, Some(|rules| rules))
}

/// The same for rules that may have no notation. Positions and moves are written as `Debug` does.
///
/// # Errors
///
/// [`Error::BadName`].
pub fn from_bare_rules<R: Rules>(rules: &R) -> Result<impl AnyGame, Error> {
    Adapter::<&R, R>::new(rules, None)
}

type NotationOf<R> = fn(&R) -> &dyn Notation<<R as Rules>::Position, <R as Rules>::Action>;

/// `Held` is the rules, or a reference to them.
struct Adapter<Held, R: Rules> {
    rules: Held,
    notation: Option<NotationOf<R>>,
    identity: Identity,
}

impl<Held: Borrow<R>, R: Rules> Adapter<Held, R> {
    fn new(rules: Held, notation: Option<NotationOf<R>>) -> Result<Self, Error> {
        let identity = Identity {
            name: GameName::try_from(R::NAME)?,
            parameters: rules.borrow().parameters().collect(),
            scoring: R::SCORING,
            has_wide_keys: size_of::<R::Key>() > 8,
            code: Code::Program(core::any::type_name::<R>()),
        };
        Ok(Adapter {
            rules,
            notation,
            identity,
        })
    }

    fn rules(&self) -> &R {
        self.rules.borrow()
    }

    fn notation(&self) -> &dyn Notation<R::Position, R::Action> {
        self.notation
            .map_or(&AsDebug, |notation| notation(self.rules()))
    }

    fn erase(&self, position: R::Position) -> Position {
        Position::new(Node::of(self.rules(), position), position)
    }
}

impl<Held: Borrow<R> + Send + Sync, R: Rules> AnyGame for Adapter<Held, R> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn start(&self) -> Result<Position, Error> {
        Ok(self.erase(self.rules().start()))
    }

    fn starts(&self) -> Box<dyn Iterator<Item = Result<Position, Error>> + '_> {
        Box::new(self.rules().starts().map(|start| Ok(self.erase(start))))
    }

    fn successors(&self, position: &Position) -> Result<Vec<Successor>, Error> {
        let successors = steps(self.rules(), *position.state()?).map(|step| Successor {
            score: step.score,
            next: self.erase(step.next),
        });
        Ok(successors.collect())
    }

    fn digest(&self, position: &Position) -> Result<u128, Error> {
        Ok(digest(position.state::<R::Position>()?))
    }

    fn position(&self, key: u128) -> Result<Position, Error> {
        let key = key.try_into().or(Err(PositionError::NotInGame))?;
        Ok(self.erase(self.rules().position(key)))
    }

    fn expand(&self, keys: &[u128], out: &mut Expansion) -> Result<(), Error> {
        out.fill(self.rules(), keys);
        match out.nodes.is_empty() && !keys.is_empty() {
            true => Err(PositionError::NotInGame.into()),
            false => Ok(()),
        }
    }

    fn parse(&self, text: &str) -> Result<Position, Error> {
        Ok(self.erase(self.notation().parse(text).map_err(Error::Text)?))
    }

    fn print(&self, position: &Position) -> Result<String, Error> {
        Ok(self.notation().print(*position.state()?))
    }

    fn draw(&self, position: &Position) -> Result<String, Error> {
        Ok(self.notation().draw(*position.state()?))
    }

    fn labels(&self, position: &Position) -> Result<Vec<Label>, Error> {
        let (notation, position) = (self.notation(), *position.state()?);
        let actions = steps(self.rules(), position).map(|step| step.action);
        Ok(Vec::from_iter(
            actions.map(|it| Label::of(notation, position, it)),
        ))
    }

    fn has_move_names(&self) -> bool {
        self.notation.is_some()
    }

    fn diagram(&self, position: &Position) -> Result<Option<Diagram>, Error> {
        Ok(self.notation().diagram(*position.state()?))
    }
}
