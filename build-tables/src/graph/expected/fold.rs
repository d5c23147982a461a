//! Hiding transient positions from the search for a game's keys, so that they take no memory there.

use retrotab::any::{AnyGame, Edge, Expansion, Node};
use retrotab::internal::Turn;
use retrotab::rules::Scoring;

use super::turn_error;
use crate::BuildError;

/// Memory that is kept from one batch to the next.
#[derive(Default)]
pub struct Folder {
    turn: Turn,
    unfolded: Expansion,
}

impl Folder {
    /// Where edges lead to transient positions, gives each position one edge to each end of its
    /// turn instead. Those edges have no scores.
    pub fn fold(&mut self, game: &dyn AnyGame, batch: &mut Expansion) -> Result<(), BuildError> {
        if !batch.edges.iter().any(|edge| edge.to.is_transient) {
            return Ok(());
        }
        std::mem::swap(batch, &mut self.unfolded);
        batch.clear();
        for (node, edges) in self.unfolded.iter() {
            let listed = self
                .turn
                .list(node, edges, &|keys, out| game.expand(keys, out));
            listed.map_err(|error| turn_error(game, node.key, error))?;
            let (first, ends) = (batch.edges.len(), self.turn.ends());
            batch
                .edges
                .extend(ends.map(|(_, &to)| Edge { score: 0, to }));
            batch.nodes.push((*node, batch.edges.len() - first));
        }
        Ok(())
    }

    /// A start itself, or the ends of its turn if it is transient.
    pub fn stored_starts(
        &mut self,
        game: &dyn AnyGame,
        start: Node,
    ) -> Result<Vec<Node>, BuildError> {
        if !start.is_transient || game.identity().scoring != Scoring::Expected {
            return Ok(vec![start]);
        }
        let turn = Turn::at(start.key, &|keys, out| game.expand(keys, out), false);
        let turn = turn.map_err(|error| turn_error(game, start.key, error))?;
        Ok(turn.ends().map(|(_, &end)| end).collect())
    }
}
