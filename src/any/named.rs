//! Positions as text and moves by name, which is how the bindings and JSON speak of any game.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{AnyMove, AnyTable, Label, Position};
use crate::table::playable::Playable;
use crate::{Error, PositionError, Worth};

/// The most bytes of a text that the best line adds further moves to.
const LONGEST_IN_A_LINE: usize = 4096;

/// A position, with a text that its table [reads](AnyTable::parse) as that position.
#[derive(Clone, Debug)]
pub struct Written {
    /// The position.
    pub position: Position,
    /// What the game prints for it, if the game parses that and the table can vouch for it.
    /// Otherwise it is the moves that led here.
    pub text: String,
    /// What goes between the text and a further move.
    joint: &'static str,
}

/// A [`Move`](crate::Move) with its name, and the text of the position after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the other fields are those of `Move`")]
pub struct NamedMove {
    /// What people type for it.
    pub name: String,
    /// The points of the [`Diagram`](crate::Diagram) that they click for it.
    pub points: Vec<usize>,
    pub value: Worth,
    pub best: bool,
    pub score: i64,
    pub probability: Option<f64>,
    pub next: Written,
}

impl<'a> AnyTable<'a> {
    /// Every legal move, best first, or every outcome of a throw.
    ///
    /// # Errors
    ///
    /// As for [`Table::moves`](crate::Table::moves).
    pub fn named_moves(&self, from: &Written) -> Result<Vec<NamedMove>, Error> {
        self.name_moves(from, self.moves(from.position.clone())?)
    }

    /// Names some moves of a position, such as the best or an opponent's choice.
    ///
    /// # Errors
    ///
    /// A failure of the rules.
    pub fn name_moves(
        &self,
        from: &Written,
        moves: impl IntoIterator<Item = AnyMove<'a>>,
    ) -> Result<Vec<NamedMove>, Error> {
        let labels = self.rules().labels(&from.position)?;
        let name = |each| {
            NamedMove::new(
                &labels,
                &each,
                self.written_after_move(from, &labels, &each)?,
            )
        };
        moves.into_iter().map(name).collect()
    }

    /// The [best line](crate::Table::best_line), move by move. An error ends it.
    ///
    /// A text of moves that has grown past 4,096 bytes gives way to what the game prints, which the
    /// table may not read. Otherwise a long line's texts would grow with the square of its length.
    pub fn named_line(&self, from: &Written) -> impl Iterator<Item = Result<NamedMove, Error>> {
        let (mut from, mut is_long) = (from.clone(), false);
        self.best_line(from.position.clone()).map(move |each| {
            let (each, labels) = (each?, self.rules().labels(&from.position)?);
            is_long |= from.text.len() > LONGEST_IN_A_LINE;
            let next = match is_long {
                true => Written::new(each.next.clone(), self.rules().line(&each.next)?, "; "),
                false => self.written_after_move(&from, &labels, &each)?,
            };
            from = next.clone();
            NamedMove::new(&labels, &each, next)
        })
    }

    /// The position after some moves, each given by its action.
    ///
    /// # Errors
    ///
    /// A failure of the rules, or [`PositionError::NotInGame`] if there is no such move.
    pub fn after(
        &self,
        from: Written,
        actions: impl IntoIterator<Item = usize>,
    ) -> Result<Written, Error> {
        let (mut position, mut names) = (self.game().accept(from.position.clone())?, Vec::new());
        for action in actions {
            let step = self.game().steps(&position)?.nth(action);
            let next = step.ok_or(PositionError::NotInGame)?.next;
            names.push(Label::nth(&self.rules().labels(&position)?, action)?.printed());
            position = next;
        }
        match names.is_empty() {
            true => Ok(from),
            false => self.written_after_names(&from, &names.join(" "), position),
        }
    }

    fn written_after_move(
        &self,
        from: &Written,
        labels: &[Label],
        each: &AnyMove<'a>,
    ) -> Result<Written, Error> {
        let name = Label::nth(labels, each.action)?.printed();
        self.written_after_names(from, &name, each.next.clone())
    }

    fn written_after_names(
        &self,
        from: &Written,
        names: &str,
        next: Position,
    ) -> Result<Written, Error> {
        if let Some(printed) = self.printed(&next)? {
            return Ok(printed);
        }
        let mut moves = match from.text.as_str() {
            "start" => names.into(),
            text => format!("{text}{}{names}", from.joint),
        };
        // The game's own notation would come first, and must not claim these moves.
        if self.rules().parse(&moves).is_ok() {
            moves.insert_str(0, "start; ");
        }
        Ok(Written::new(next, moves, " "))
    }

    pub(super) fn written_start(&self) -> Result<Written, Error> {
        self.written_after(self.start()?, "start", "; ")
    }

    /// A position that `text` has been read as.
    pub(super) fn written_after(
        &self,
        position: Position,
        text: &str,
        joint: &'static str,
    ) -> Result<Written, Error> {
        let as_typed = |position| Written::new(position, super::printable(text), joint);
        Ok(self
            .printed(&position)?
            .unwrap_or_else(|| as_typed(position)))
    }

    /// The position as its game prints it, if that text reads back.
    ///
    /// # Errors
    ///
    /// A failure of the rules.
    pub fn printed(&self, position: &Position) -> Result<Option<Written>, Error> {
        if !self.has_keys() {
            return Ok(None);
        }
        let line = self.rules().line(position)?;
        let is_same = match self.rules().parse(&line) {
            Ok(parsed) => parsed == *position,
            Err(Error::Text(_)) => false,
            Err(failure) => return Err(failure),
        };
        Ok(is_same.then(|| Written::new(position.clone(), line, "; ")))
    }
}

impl NamedMove {
    fn new(labels: &[Label], each: &AnyMove<'_>, next: Written) -> Result<NamedMove, Error> {
        let label = Label::nth(labels, each.action)?;
        Ok(NamedMove {
            name: label.printed(),
            points: label.points.clone(),
            value: each.value,
            best: each.best,
            score: each.score,
            probability: each.probability,
            next,
        })
    }
}

impl Written {
    fn new(position: Position, text: String, joint: &'static str) -> Written {
        Written {
            position,
            text,
            joint,
        }
    }
}

impl PartialEq for Written {
    fn eq(&self, other: &Written) -> bool {
        self.position == other.position
    }
}
