//! Expanding keys by playing each position's moves, for games that have no quicker way.

use alloc::collections::BTreeMap;
use core::cell::RefCell;

use super::{AnyGame, Edge, Expansion, Position};
use crate::{Error, PositionError};

/// Does what [`AnyGame::expand`] does, with the positions that `position_of` gives. `meet` is shown
/// the position after each move.
pub(super) fn expand(
    game: &dyn AnyGame,
    keys: &[u128],
    out: &mut Expansion,
    position_of: impl Fn(u128) -> Result<Position, Error>,
    meet: impl Fn(Position),
) -> Result<(), Error> {
    out.clear();
    for &key in keys {
        let position = position_of(key)?;
        let successors = game.successors(&position)?;
        out.nodes.push((*position.node(), successors.len()));
        for successor in successors {
            let (score, to) = (successor.score, *successor.next.node());
            out.edges.push(Edge { score, to });
            meet(successor.next);
        }
        if out.edges.len() >= Expansion::FULL {
            break;
        }
    }
    Ok(())
}

/// Expands the key of `from` and those that follow it, for a game that does not
/// [decode keys](AnyGame::decodes_keys). It keeps each position that it meets.
pub(super) fn expander_from<'g>(
    game: &'g dyn AnyGame,
    from: &Position,
) -> impl Fn(&[u128], &mut Expansion) -> Result<(), Error> + 'g {
    let met = RefCell::new(BTreeMap::from([(from.node().key, from.clone())]));
    move |keys, out| {
        let position_of = |key| {
            Ok(met
                .borrow()
                .get(&key)
                .ok_or(PositionError::NotInGame)?
                .clone())
        };
        let meet = |next: Position| drop(met.borrow_mut().insert(next.node().key, next));
        expand(game, keys, out, position_of, meet)
    }
}
