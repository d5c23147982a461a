//! What each move of a played game cost.

use retrotab::any::{AnyMove, Kind, Position};
use retrotab::{AnyTable, Error, PositionError, Side};

/// A move that was played, or a throw of the dice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ply<'a> {
    /// The position before it.
    pub from: Position,
    /// The move.
    pub played: AnyMove<'a>,
    /// The first best move. There is none at a throw, or where a puzzle is solved or cannot be.
    pub best: Option<AnyMove<'a>>,
}

impl<'a> Ply<'a> {
    /// The move that has this action.
    ///
    /// # Errors
    ///
    /// As for [`Table::moves`](retrotab::Table::moves), or if there is no such move.
    pub fn new(table: &AnyTable<'a>, from: Position, action: usize) -> Result<Self, Error> {
        let mut moves = table.moves(from.clone())?.peekable();
        let best = moves.peek().filter(|first| first.best).cloned();
        let played = moves.find(|each| each.action == action);
        let played = played.ok_or(PositionError::NotInGame)?;
        Ok(Ply { from, played, best })
    }

    /// The side that chose it. Nobody chooses a throw.
    pub fn chooser(&self) -> Option<Side> {
        let node = self.from.node();
        (node.kind != Kind::Chance).then_some(node.mover)
    }

    /// The best move, if that was better than the one played.
    pub fn better(&self) -> Option<&AnyMove<'a>> {
        self.best.as_ref().filter(|_| !self.played.best)
    }

    /// Whether it [keeps](super::keeps) the outcome, though perhaps more slowly than the best move.
    pub fn keeps(&self) -> bool {
        self.better()
            .is_none_or(|best| super::keeps(best.value, self.played.value, false))
    }
}

/// Rates each move of a game, which is written as [`AnyTable::play_moves`] reads it.
///
/// # Errors
///
/// [`Error::Text`] names the first move that is not legal.
pub fn review<'a>(
    table: &AnyTable<'a>,
    mut from: Position,
    moves: &str,
) -> Result<Vec<Ply<'a>>, Error> {
    let mut actions = Vec::new();
    if !moves.trim().is_empty() {
        table.play_moves(from.clone(), moves, |action| actions.push(action))?;
    }
    let rate = |action| {
        let ply = Ply::new(table, from.clone(), action)?;
        from = ply.played.next.clone();
        Ok(ply)
    };
    actions.into_iter().map(rate).collect()
}
