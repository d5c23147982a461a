//! Gathers positions from standard input. Most take one line, but a drawn board takes several.
//!
//! A position is answered before more input is waited for, so that another program can hold a
//! conversation. The difficulty is that the top of a drawing can be a board by itself: nine dashes
//! are both a frame and an empty board. Such a text waits a moment for the line that decides.

use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, ensure};
use retrotab::tictactoe::is_fence;

use super::lines::{LONGEST, Lines};
use crate::input;

/// How long a board that may be the top of a drawing waits for the next line.
const PATIENCE: Duration = Duration::from_secs(1);

/// What some lines of the input hold.
pub enum Arrived<'p, P> {
    Positions(&'p [P]),
    /// So many lines are no position. If this is answered without an error, the reading goes on.
    Refused {
        error: Error,
        lines: usize,
    },
}

/// Hands `answer` the positions that have arrived together, until the input ends.
///
/// `read` parses a position. `rows_begun` says whether further lines could be part of a text, and
/// if so how many rows of a drawing it is known to have.
pub fn in_batches<P: PartialEq>(
    read: &dyn Fn(&str) -> Result<P>,
    rows_begun: &dyn Fn(&str) -> Option<usize>,
    answer: &mut dyn FnMut(Arrived<P>) -> Result<()>,
) -> Result<()> {
    let mut lines = Lines::stdin();
    let mut gatherer = Gatherer {
        read,
        rows_begun,
        answer,
        batch: Vec::new(),
        text: String::new(),
        first_line: 0,
        state: State::Unfinished,
        is_answered: false,
    };
    let mut is_conversation = false;
    while lines.wait()? {
        gatherer.add_arrived(&mut lines)?;
        if let State::Whole { position, may_grow } = &gatherer.state
            && !gatherer.is_answered
        {
            if *may_grow && !is_conversation {
                if lines.arrives_within(PATIENCE)? {
                    continue;
                }
                // The sender is waiting for its answer, and should not have to wait again.
                is_conversation = true;
            }
            (gatherer.answer)(Arrived::Positions(std::slice::from_ref(position)))?;
            gatherer.is_answered = true;
        }
    }
    gatherer.finish()?;
    gatherer.answer_batch()
}

struct Gatherer<'f, P> {
    read: &'f dyn Fn(&str) -> Result<P>,
    rows_begun: &'f dyn Fn(&str) -> Option<usize>,
    answer: &'f mut dyn FnMut(Arrived<P>) -> Result<()>,
    /// The positions before the latest that have yet to be answered.
    batch: Vec<P>,
    /// The lines of the latest position. The other fields describe it.
    text: String,
    first_line: u64,
    state: State<P>,
    is_answered: bool,
}

/// What some lines amount to.
enum State<P> {
    /// Further lines could make them a position.
    Unfinished,
    /// They are a position. If it may grow, further lines could make it another.
    Whole {
        position: P,
        may_grow: bool,
    },
    Broken,
}

impl<P: PartialEq> Gatherer<'_, P> {
    fn add_arrived(&mut self, lines: &mut Lines) -> Result<()> {
        loop {
            match lines.take() {
                Ok(Some((number, line))) => self.add(number, line)?,
                Ok(None) => return self.answer_batch(),
                Err(error) => self.finish().and_then(|()| self.refuse(error, 1))?,
            }
        }
    }

    fn answer_batch(&mut self) -> Result<()> {
        (self.answer)(Arrived::Positions(&self.batch))?;
        self.batch.clear();
        Ok(())
    }

    fn refuse(&mut self, error: Error, lines: usize) -> Result<()> {
        self.answer_batch()?;
        (self.answer)(Arrived::Refused { error, lines })
    }

    /// Gives up the latest position.
    fn refuse_text(&mut self, error: Error) -> Result<()> {
        let text = std::mem::take(&mut self.text);
        (self.state, self.is_answered) = (State::Unfinished, false);
        self.refuse(error, text.lines().filter(|line| !is_blank(line)).count())
    }

    fn add(&mut self, number: u64, line: &str) -> Result<()> {
        if line.is_empty() || is_fence(line) {
            return self.finish();
        }
        let alone = self.state_of(line);
        match self.state_with(number, line, &alone) {
            Err(error) => return self.refuse(error, 1),
            Ok(Some(joined)) => {
                self.text.extend(["\n", line]);
                self.state = joined;
            }
            Ok(None) => {
                self.finish()?;
                self.text += line;
                (self.first_line, self.state) = (number, alone);
            }
        }
        match self.state {
            _ if self.text.len() > LONGEST => self.refuse_text(anyhow!(
                "standard input: the position from line {} is past the limit of {LONGEST} bytes",
                self.first_line
            )),
            State::Broken => self.finish(),
            _ => Ok(()),
        }
    }

    fn state_of(&self, text: &str) -> State<P> {
        let position = (self.read)(text).ok().filter(|_| !is_blank(text));
        // Most input is in the notation, and looking for a drawing in it would take far longer.
        let is_notation = |byte: u8| byte.is_ascii_alphanumeric() || b"./:".contains(&byte);
        let rows = match position.is_some() && text.bytes().all(is_notation) {
            true => None,
            false => (self.rows_begun)(text),
        };
        match (position, rows) {
            (Some(position), None | Some(0)) => {
                let may_grow = rows.is_some();
                State::Whole { position, may_grow }
            }
            (_, Some(_)) => State::Unfinished,
            (None, None) => State::Broken,
        }
    }

    /// The state of the latest position with `line` added, or `None` if the line starts another.
    fn state_with(&self, number: u64, line: &str, alone: &State<P>) -> Result<Option<State<P>>> {
        let joined = || format!("{}\n{line}", self.text);
        let is_whole_alone = matches!(alone, State::Whole { .. });
        let State::Whole { position, may_grow } = &self.state else {
            if !is_blank(&self.text) {
                // A bad line that looked like the top of a drawing must not spoil a good one.
                let state = Some(self.state_of(&joined()));
                return Ok(state.filter(|it| !(is_whole_alone && matches!(it, State::Broken))));
            }
            // A line of spaces is a row only if the lines after it need one.
            let may_be_row = !self.text.is_empty() && !is_whole_alone;
            let state = may_be_row.then(|| self.state_of(&joined()));
            return Ok(state.filter(|state| !matches!(state, State::Broken)));
        };
        let may_be_next_row = *may_grow && (!is_whole_alone || is_aligned(&self.text, line));
        if is_blank(line) || !(may_be_next_row || self.text.contains('\n')) {
            return Ok(None);
        }
        let joined = joined();
        let state = self.state_of(&joined);
        match &state {
            // The line is a frame, padding or labels below the board.
            State::Whole { position: same, .. } if same == position => return Ok(Some(state)),
            State::Whole { .. } => {}
            _ if (self.rows_begun)(&joined) > Some(0) => {}
            _ => return Ok(None),
        }
        ensure!(
            !self.is_answered,
            "standard input: line {number} goes on with a drawing whose top was answered as a \
             whole board; send a drawing without a pause"
        );
        Ok(Some(state))
    }

    /// Ends the latest position. It is an error if its lines would be one as an argument.
    fn finish(&mut self) -> Result<()> {
        let is_answered = std::mem::take(&mut self.is_answered);
        match std::mem::replace(&mut self.state, State::Unfinished) {
            State::Whole { position, .. } if !is_answered => self.batch.push(position),
            _ if is_answered || is_blank(&self.text) => {}
            _ => {
                let place = || format!("standard input: line {}", self.first_line);
                match (self.read)(&self.text).with_context(place) {
                    Ok(position) => self.batch.push(position),
                    Err(error) => self.refuse_text(error)?,
                }
            }
        }
        self.text.clear();
        Ok(())
    }
}

fn is_blank(text: &str) -> bool {
    input::normalized(text).trim_start().is_empty()
}

/// Whether two lines are marks in the same columns, as `X   O   X` and `O   X   O` are. Each could
/// be a board whose empty cells are spaces, but together they are rows.
fn is_aligned(above: &str, below: &str) -> bool {
    let is_alike =
        |(a, b): (char, char)| a == ' ' && b == ' ' || a.is_alphabetic() && b.is_alphabetic();
    above.chars().zip(below.chars()).all(is_alike)
}
