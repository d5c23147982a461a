//! The moves that led to a position. They are its text where a table cannot read what the game prints.

use std::sync::Arc;

use retrotab::any::Position;
use retrotab::internal::Playable;
use retrotab::{AnyTable, Error};

/// A longer trail is forgotten, or the texts of a long game would grow with the square of its length.
const LONGEST: u32 = 1000;
/// So is one through a position with more moves, since each text would have to name them all.
const WIDEST: usize = 1000;

/// A position that answers a question.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The position.
    pub position: Position,
    /// What the game prints for it, or the moves that lead there if the table cannot
    /// [read](AnyTable::parse) that and the moves are known.
    pub text: String,
}

/// A position, and perhaps how play came to it.
#[derive(Clone)]
pub struct Reached {
    pub position: Position,
    /// The moves from its start.
    pub plies: u32,
    trail: Option<Arc<Trail>>,
}

enum Trail {
    Start(Box<str>),
    Move { before: Arc<Trail>, action: usize },
}

impl Reached {
    /// A start that has this text. With none, no trail is kept from it.
    pub fn start(position: Position, text: Option<String>) -> Reached {
        Reached {
            position,
            plies: 0,
            trail: text.map(|text| Arc::new(Trail::Start(text.into()))),
        }
    }

    /// The positions that its moves lead to.
    pub fn successors(&self, table: &AnyTable<'_>) -> Result<impl Iterator<Item = Reached>, Error> {
        let steps = table.game().steps(&self.position)?;
        let is_narrow = steps.size_hint().0 <= WIDEST;
        Ok(steps.map(move |step| {
            let mut next = self.then(step.action, step.next);
            next.trail = next.trail.filter(|_| is_narrow);
            next
        }))
    }

    /// The position that one move leads to.
    pub fn then(&self, action: usize, position: Position) -> Reached {
        let before = self.trail.clone().filter(|_| self.plies < LONGEST);
        Reached {
            position,
            plies: self.plies.saturating_add(1),
            trail: before.map(|before| Arc::new(Trail::Move { before, action })),
        }
    }

    pub fn found(self, table: &AnyTable<'_>) -> Result<Found, Error> {
        let text = match self.moves_as_text(table)? {
            Some(moves) => moves,
            None => table.rules().line(&self.position)?,
        };
        let position = self.position;
        Ok(Found { position, text })
    }

    /// `None` if the moves are unknown or not needed.
    fn moves_as_text(&self, table: &AnyTable<'_>) -> Result<Option<String>, Error> {
        let (Some(mut trail), mut actions) = (self.trail.as_deref(), Vec::new()) else {
            return Ok(None);
        };
        // Python gets the states of its own rules back, and no texts.
        if !table.rules().decodes_keys() || table.printed(&self.position)?.is_some() {
            return Ok(None);
        }
        let start = loop {
            match trail {
                Trail::Start(text) => break table.parse(text),
                Trail::Move { before, action } => {
                    actions.push(*action);
                    trail = before;
                }
            }
        };
        match start {
            Ok(start) => Ok(Some(table.after(start, actions.into_iter().rev())?.text)),
            // Nothing names a further start of a game that reads no positions.
            Err(Error::Text(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }
}
