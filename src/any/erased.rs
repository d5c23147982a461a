//! The table of any built-in game, behind one trait object.

use alloc::vec::Vec;

use super::{AnyPosition, BuiltIn, Form, Refusal};
use crate::tictactoe::Convention;
use crate::{Cell, Error, Move, Opponent, PositionError, Side, Table, Worth};

/// What a built-in game says of itself.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
    /// How its positions are written as numbers.
    pub form: Form,
    /// The cells in a line, on a board.
    pub line: Option<usize>,
    /// The name of the rule, on a board.
    pub rule: Option<&'static str>,
    /// Whether its values have winners and plies.
    pub has_plies: bool,
}

/// A [`Move`] of any built-in game.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the fields are those of `Move`")]
pub struct AnyMove {
    pub cell: Cell,
    pub value: Worth,
    pub best: bool,
    pub score: i64,
    pub next: AnyPosition,
}

/// The calls of [`Table`] and [`GridGame`](crate::GridGame), whichever the game, with their errors.
/// A batch goes through [`AnyTable::visit`](super::AnyTable::visit), so that it dispatches once.
#[allow(missing_docs, reason = "most methods are documented where they lead")]
pub trait GridTable: Send + Sync {
    fn grid(&self) -> Grid;
    fn matrix(&self, side: Side) -> Option<Vec<i64>>;
    fn side_name(&self, side: Side) -> &'static str;

    fn start(&self) -> AnyPosition;
    fn parse(&self, text: &str) -> Result<AnyPosition, Refusal>;
    /// As [`BuiltIn::read`], but the position is admitted.
    fn read(&self, numbers: &[isize], to_move: Option<isize>) -> Result<AnyPosition, Refusal>;
    fn play(&self, position: AnyPosition, cell: Cell) -> Result<AnyPosition, PositionError>;

    fn to_move(&self, position: AnyPosition) -> Result<Side, PositionError>;
    fn numbers(&self, position: AnyPosition) -> Result<Vec<i8>, PositionError>;
    fn lines_of(&self, side: Side, position: AnyPosition) -> Result<usize, PositionError>;
    fn in_lines(&self, position: AnyPosition) -> Result<Vec<Cell>, PositionError>;

    fn value(&self, position: AnyPosition) -> Result<Worth, Error>;
    fn moves(&self, position: AnyPosition) -> Result<Vec<AnyMove>, Error>;
    fn best_move(&self, position: AnyPosition) -> Result<Option<AnyMove>, Error>;
    fn best_line(&self, position: AnyPosition) -> Result<Vec<AnyMove>, Error>;
    fn choose(&self, opponent: &mut Opponent, at: AnyPosition) -> Result<Option<AnyMove>, Error>;
}

impl<G: BuiltIn> GridTable for Table<'_, G> {
    fn grid(&self) -> Grid {
        let game = self.game();
        let (line, rule) = game.line_and_rule().unzip();
        let sample: Worth = game.value(game.start(), 0).into();
        Grid {
            rows: game.rows(),
            columns: game.columns(),
            form: G::FORM,
            line,
            rule,
            has_plies: !sample.is_sum(),
        }
    }

    fn matrix(&self, side: Side) -> Option<Vec<i64>> {
        self.game().matrix(side)
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.game().side_name(side)
    }

    fn start(&self) -> AnyPosition {
        G::erase(self.start())
    }

    fn parse(&self, text: &str) -> Result<AnyPosition, Refusal> {
        self.game()
            .read_text(text, Convention::default())
            .map(G::erase)
    }

    fn read(&self, numbers: &[isize], to_move: Option<isize>) -> Result<AnyPosition, Refusal> {
        let game = self.game();
        Ok(G::erase(game.admit(game.read(numbers, to_move)?)?))
    }

    fn play(&self, position: AnyPosition, cell: Cell) -> Result<AnyPosition, PositionError> {
        self.game().play(own::<G>(position)?, cell).map(G::erase)
    }

    fn to_move(&self, position: AnyPosition) -> Result<Side, PositionError> {
        Ok(self.game().to_move(own::<G>(position)?))
    }

    fn numbers(&self, position: AnyPosition) -> Result<Vec<i8>, PositionError> {
        Ok(G::numbers(own::<G>(position)?).collect())
    }

    fn lines_of(&self, side: Side, position: AnyPosition) -> Result<usize, PositionError> {
        Ok(self.game().lines_of(side, own::<G>(position)?))
    }

    fn in_lines(&self, position: AnyPosition) -> Result<Vec<Cell>, PositionError> {
        let (game, position) = (self.game(), own::<G>(position)?);
        let is_in_a_line = |&cell: &Cell| game.is_in_a_line(position, cell);
        Ok(game.all_in_order().filter(is_in_a_line).collect())
    }

    fn value(&self, position: AnyPosition) -> Result<Worth, Error> {
        Ok(self.value(own::<G>(position)?)?.into())
    }

    fn moves(&self, position: AnyPosition) -> Result<Vec<AnyMove>, Error> {
        Ok(self.moves(own::<G>(position)?)?.map(erase).collect())
    }

    fn best_move(&self, position: AnyPosition) -> Result<Option<AnyMove>, Error> {
        Ok(self.best_move(own::<G>(position)?)?.map(erase))
    }

    fn best_line(&self, position: AnyPosition) -> Result<Vec<AnyMove>, Error> {
        let line = self.best_line(own::<G>(position)?);
        line.map(|each| each.map(erase)).collect()
    }

    fn choose(&self, opponent: &mut Opponent, at: AnyPosition) -> Result<Option<AnyMove>, Error> {
        Ok(opponent.choose(self, own::<G>(at)?)?.map(erase))
    }
}

#[inline]
fn own<G: BuiltIn>(position: AnyPosition) -> Result<G::Position, PositionError> {
    G::restore(position).ok_or(PositionError::NotInGame)
}

fn erase<G: BuiltIn>(each: Move<G>) -> AnyMove {
    AnyMove {
        cell: each.action,
        value: each.value.into(),
        best: each.best,
        score: each.score,
        next: G::erase(each.next),
    }
}
