//! A game with an index, built in or not, as an [`AnyGame`].
//!
//! Such a game has no keys of its own. A position's digest stands in for one, so that a walk can
//! tell which positions it has seen.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::Range;

use super::{AnyGame, Code, Expansion, Identity, Label, Node, Position, Successor, digest};
use crate::rules::Scoring;
use crate::table::playable::Playable;
use crate::table::recompute::Recomputed;
use crate::table::source::Source;
use crate::{Diagram, Error, Game, GameName, Notation, Worth};

/// What a game with an index has in place of keys.
pub trait AnyIndex: AnyGame {
    /// The score of a position in the game's table.
    fn score(&self, source: Source<'_>, position: &Position) -> Result<i64, Error>;

    /// The place of a position's first best move, if the table stores that.
    fn stored_best(&self, source: Source<'_>, position: &Position) -> Result<Option<usize>, Error>;

    /// The value that a position's score stands for.
    fn worth(&self, position: &Position, score: i64) -> Worth;

    /// The number of blocks in the index.
    fn blocks(&self) -> u64;

    /// The number of slots in a block.
    fn block_len(&self, block: u64) -> u64;

    /// The first position in some slots whose stored answers do not follow from its moves.
    fn first_wrong(
        &self,
        source: Source<'_>,
        block: u64,
        slots: Range<u64>,
    ) -> Result<Option<Position>, Error>;
}

/// `Held` is the game, or a reference to it.
pub(super) struct Adapter<Held, G: Game> {
    game: Held,
    notation: fn(&G) -> &dyn Notation<G::Position, G::Action>,
    worth: fn(&G, G::Position, i64) -> Worth,
    identity: Identity,
}

impl<Held: Borrow<G>, G: Game> Adapter<Held, G> {
    pub fn new(
        game: Held,
        notation: fn(&G) -> &dyn Notation<G::Position, G::Action>,
        worth: fn(&G, G::Position, i64) -> Worth,
    ) -> Result<Self, Error> {
        let identity = Identity {
            name: GameName::try_from(G::NAME)?,
            parameters: game.borrow().parameters().collect(),
            scoring: Scoring::Sum,
            has_wide_keys: true,
            code: Code::Program(core::any::type_name::<G>()),
        };
        Ok(Adapter {
            game,
            notation,
            worth,
            identity,
        })
    }

    fn game(&self) -> &G {
        self.game.borrow()
    }

    fn notation(&self) -> &dyn Notation<G::Position, G::Action> {
        (self.notation)(self.game())
    }

    fn no_keys<T>(&self) -> Result<T, Error> {
        let game = self.identity.name;
        Err(Error::NotByKey { game })
    }
}

impl Position {
    /// A position that a game with an index has admitted.
    pub fn of_indexed<G: Game>(game: &G, position: G::Position) -> Position {
        let key = digest(&position);
        Position::new(
            Node {
                key,
                ..game.node(&position)
            },
            position,
        )
    }

    /// The position as such a game knows it. It may have come from a game of another size.
    pub(crate) fn in_game<G: Game>(&self, game: &G) -> Result<G::Position, crate::PositionError> {
        game.admit(*self.state()?)
    }
}

impl<Held: Borrow<G> + Send + Sync, G: Game> AnyGame for Adapter<Held, G> {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn start(&self) -> Result<Position, Error> {
        self.parse("start").map_err(|error| {
            Error::Text(format!("the game's notation must read \"start\": {error}"))
        })
    }

    fn successors(&self, position: &Position) -> Result<Vec<Successor>, Error> {
        let game = self.game();
        let successors = game.moves(position.in_game(game)?).map(|step| Successor {
            score: step.score,
            next: Position::of_indexed(game, step.next),
        });
        Ok(successors.collect())
    }

    fn digest(&self, position: &Position) -> Result<u128, Error> {
        Ok(position.node().key)
    }

    fn position(&self, _: u128) -> Result<Position, Error> {
        self.no_keys()
    }

    fn expand(&self, _: &[u128], _: &mut Expansion) -> Result<(), Error> {
        self.no_keys()
    }

    fn parse(&self, text: &str) -> Result<Position, Error> {
        let position = self.notation().parse(text).map_err(Error::Text)?;
        Ok(Position::of_indexed(
            self.game(),
            self.game().admit(position)?,
        ))
    }

    fn print(&self, position: &Position) -> Result<String, Error> {
        Ok(self.notation().print(position.in_game(self.game())?))
    }

    fn draw(&self, position: &Position) -> Result<String, Error> {
        Ok(self.notation().draw(position.in_game(self.game())?))
    }

    fn labels(&self, position: &Position) -> Result<Vec<Label>, Error> {
        let (notation, position) = (self.notation(), position.in_game(self.game())?);
        let actions = self.game().moves(position).map(|step| step.action);
        Ok(Vec::from_iter(
            actions.map(|it| Label::of(notation, position, it)),
        ))
    }

    fn diagram(&self, position: &Position) -> Result<Option<Diagram>, Error> {
        Ok(self.notation().diagram(position.in_game(self.game())?))
    }
}

impl<Held: Borrow<G> + Send + Sync, G: Game> AnyIndex for Adapter<Held, G> {
    fn score(&self, source: Source<'_>, position: &Position) -> Result<i64, Error> {
        self.game().look_up(source, &position.in_game(self.game())?)
    }

    fn stored_best(&self, source: Source<'_>, position: &Position) -> Result<Option<usize>, Error> {
        let (game, position) = (self.game(), position.in_game(self.game())?);
        let place = |best| game.moves(position).position(|step| step.action == best);
        Ok(game.stored_best_action(source, &position)?.and_then(place))
    }

    fn worth(&self, position: &Position, score: i64) -> Worth {
        let worth = |&position| (self.worth)(self.game(), position, score);
        position.state().map_or(Worth::Sum(score), worth)
    }

    fn blocks(&self) -> u64 {
        self.game().blocks()
    }

    fn block_len(&self, block: u64) -> u64 {
        self.game().block_len(block)
    }

    fn first_wrong(
        &self,
        source: Source<'_>,
        block: u64,
        slots: Range<u64>,
    ) -> Result<Option<Position>, Error> {
        let game = self.game();
        // An index may have slots for things that are no position, such as a board with two winners.
        for position in game
            .positions_in(block, slots)
            .flat_map(|it| game.admit(it))
        {
            if !Recomputed::at(game, source, &position)?.holds() {
                return Ok(Some(Position::of_indexed(game, position)));
            }
        }
        Ok(None)
    }
}
