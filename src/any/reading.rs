//! Reading a position from text: `start`, the game's own notation, or moves.
//!
//! ```text
//! a1 b2              the moves from the start
//! X../.../...:o      a position that the game parses
//! X../.../...:o; b2  the moves from such a position
//! ```

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{AnyTable, Position, Written, quoted};
use crate::Error;
use crate::table::playable::Playable;

/// An error lists so many of the legal moves.
const LISTED: usize = 24;

/// How far a list of moves could be played.
struct Stuck<'t> {
    position: Position,
    made: usize,
    rest: &'t str,
}

impl AnyTable<'_> {
    /// Reads `start`, a position in the game's notation, or the moves from the start. Moves may also
    /// follow a position and a semicolon.
    ///
    /// # Errors
    ///
    /// [`Error::Text`] says what is wrong with the text. Otherwise as for [`AnyTable::find`].
    pub fn parse(&self, text: &str) -> Result<Written, Error> {
        let text = text.trim();
        if text == "start" {
            return self.written_start();
        }
        let refusal = match self.rules().parse(text) {
            Ok(position) => return self.read_parsed(position, text),
            Err(Error::Text(refusal)) => refusal,
            Err(failure) => return Err(failure),
        };
        let stuck = match self.play_text(self.start()?, text, &mut |_| {})? {
            Ok(position) => return self.written_after(position, text, " "),
            Err(stuck) => stuck,
        };
        if let Some((from, moves)) = text.rsplit_once(';').filter(|_| stuck.made == 0)
            && (!refusal.is_empty() || from.trim() == "start")
        {
            let from = match from.trim() {
                "start" => self.start()?,
                from => self.find(self.rules().parse(from)?)?,
            };
            let position = self.play_moves(from, moves, |_| {})?;
            return self.written_after(position, text, " ");
        }
        let refusal = super::printable(&refusal);
        Err(Error::Text(match stuck.made {
            0 if refusal.is_empty() => {
                self.refuse(&stuck)? + "; expected start, or the moves from there"
            }
            0 if self.index().is_none() => {
                let legal = self.legal_moves_in_words(&stuck.position)?;
                format!("{refusal}; nor is it a move, since {legal}")
            }
            0 => refusal,
            _ => self.refuse(&stuck)?,
        }))
    }

    /// A text that the game's notation reads may be a list of moves as well.
    fn read_parsed(&self, position: Position, text: &str) -> Result<Written, Error> {
        let line = self.rules().line(&position)?;
        if self.index().is_none()
            && (line != text || !self.has_keys())
            && let Ok(played) = self.play_text(self.start()?, text, &mut |_| {})?
        {
            if self.rules().line(&played)? == line {
                return self.written_after(played, text, " ");
            } else if line != text {
                return Err(Error::Text(format!(
                    "this could be a position or a list of moves; write {} or {}",
                    quoted(&line),
                    quoted(&format!("start; {text}"))
                )));
            }
        }
        let position = self.find(position).map_err(|error| match error {
            Error::NoKeys => Error::Text(format!(
                "{error}, or give the moves in place of the position"
            )),
            error => error,
        })?;
        self.written_after(position, text, "; ")
    }

    /// Plays the moves that a text names, and tells `visit` the place of each among its position's
    /// successors. Spaces or commas between them are needed only where one name starts another, and
    /// move numbers such as `1.` are passed over.
    ///
    /// # Errors
    ///
    /// [`Error::Text`] names the first move that is not legal, and lists those that are.
    pub fn play_moves(
        &self,
        from: Position,
        text: &str,
        mut visit: impl FnMut(usize),
    ) -> Result<Position, Error> {
        let played = self.play_text(self.game().accept(from)?, text, &mut visit)?;
        played.or_else(|stuck| Err(Error::Text(self.refuse(&stuck)?)))
    }

    fn play_text<'t>(
        &self,
        mut position: Position,
        text: &'t str,
        visit: &mut dyn FnMut(usize),
    ) -> Result<Result<Position, Stuck<'t>>, Error> {
        let (mut rest, mut made) = (text.trim(), 0);
        while made == 0 || !rest.is_empty() {
            let names = self.rules().move_names(&position)?;
            if !names
                .iter()
                .any(|name| name.contains('.') && rest.starts_with(name))
            {
                rest = without_move_number(rest);
            }
            let step = match leading_move(&names, rest) {
                Some(nth) => self.game().steps(&position)?.nth(nth),
                None => None,
            };
            let Some(step) = step else {
                return Ok(Err(Stuck {
                    position,
                    made,
                    rest,
                }));
            };
            visit(step.action);
            rest = &rest[names[step.action].len()..];
            rest = rest.trim_start_matches(|it: char| it == ',' || it.is_whitespace());
            (position, made) = (step.next, made + 1);
        }
        Ok(Ok(position))
    }

    fn refuse(&self, stuck: &Stuck<'_>) -> Result<String, Error> {
        let (number, rest) = (stuck.made + 1, quoted(stuck.rest));
        let legal = self.legal_moves_in_words(&stuck.position)?;
        Ok(format!("move {number} is not legal, at {rest}: {legal}"))
    }

    /// A clause that lists the legal moves, for a message about one that is not.
    ///
    /// # Errors
    ///
    /// A failure of the rules.
    pub fn legal_moves_in_words(&self, position: &Position) -> Result<String, Error> {
        let names = self.rules().move_names(position)?;
        let listed = names[..names.len().min(LISTED)].join(", ");
        Ok(match names.len() {
            0 => "the game is over".into(),
            1 => format!("the only legal move is {listed}"),
            2..=LISTED => format!("the legal moves are {listed}"),
            count => format!("the legal moves are {listed} and {} more", count - LISTED),
        })
    }
}

fn without_move_number(text: &str) -> &str {
    let after = text.trim_start_matches(|it: char| it.is_ascii_digit());
    match after.len() < text.len() && after.starts_with('.') {
        true => after.trim_start_matches('.').trim_start(),
        false => text,
    }
}

/// The place of the longest name that a text starts with.
fn leading_move(names: &[String], text: &str) -> Option<usize> {
    let mut lengths = Vec::from_iter(names.iter().map(String::len).filter(|&len| len > 0));
    lengths.sort_unstable();
    lengths.dedup();
    let named = |&len: &usize| find_move(names, text.get(..len)?);
    lengths.iter().rev().find_map(named)
}

/// The place of the move that a text names, if just one has that name.
///
/// A name that is all in one case may be typed all in the other. Where cases mix they carry
/// meaning, so `Bxc4` is never taken for `bxc4`, nor the other way round.
pub fn find_move(names: &[String], typed: &str) -> Option<usize> {
    let has_one_case = |text: &str| {
        !text.contains(|it: char| it.is_ascii_lowercase())
            || !text.contains(|it: char| it.is_ascii_uppercase())
    };
    let places = |is_named: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..names.len()).filter(|&place| is_named(&names[place])))
    };
    let mut found = places(&|name| name == typed);
    if found.is_empty() && has_one_case(typed) {
        found = places(&|name| name.eq_ignore_ascii_case(typed) && has_one_case(name));
    }
    found.pop().filter(|_| found.is_empty())
}
