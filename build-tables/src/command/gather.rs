//! Gathering positions from lines. A position takes one line, but a drawn board takes several.

use anyhow::{Context, Result, ensure};

use retrotab::tictactoe::is_fence;

use super::lines::LONGEST;
use crate::input;

pub struct Gatherer<'f, P> {
    read: &'f dyn Fn(&str) -> Result<P>,
    rows_begun: &'f dyn Fn(&str) -> Option<usize>,
    /// The positions that have yet to be answered.
    pub batch: Vec<P>,
    /// The lines of the latest position, and the number of the first.
    text: String,
    first: u64,
    /// That position, once it is whole. A frame may still follow it.
    whole: Option<P>,
}

fn is_void(text: &str) -> bool {
    input::normalized(text).trim_start().is_empty()
}

impl<'f, P: Clone + PartialEq> Gatherer<'f, P> {
    /// `read` parses a position. `rows_begun` says whether further lines could make a text a
    /// position, and if so how many rows it has so far.
    pub fn new(
        read: &'f dyn Fn(&str) -> Result<P>,
        rows_begun: &'f dyn Fn(&str) -> Option<usize>,
    ) -> Self {
        Gatherer {
            read,
            rows_begun,
            batch: Vec::new(),
            text: String::new(),
            first: 0,
            whole: None,
        }
    }

    pub fn add(&mut self, number: u64, line: &str) -> Result<()> {
        if line.is_empty() || is_fence(line) {
            return self.finish();
        }
        let (alone, is_drawn) = ((self.read)(line).ok(), self.text.contains('\n'));
        match self.whole.take() {
            Some(whole) if (is_drawn || alone.is_none()) && !is_void(line) => {
                let joined = format!("{}\n{line}", self.text);
                if is_drawn && (self.read)(&joined).is_ok_and(|it| it == whole) {
                    (self.text, self.whole) = (joined, Some(whole));
                    return self.check_len();
                }
                if alone.is_none() && (self.rows_begun)(&joined) > Some(0) {
                    let was_waiting = self.batch.pop().is_some();
                    ensure!(
                        was_waiting,
                        "standard input: line {number} goes on with a drawing whose top was \
                         answered as a whole board; send a drawing all at once"
                    );
                } else {
                    self.text.clear();
                }
            }
            Some(_) => self.text.clear(),
            // Spaces are a row only if the lines after them need one.
            None if !self.text.is_empty() && is_void(&self.text) => {
                let joined = format!("{}\n{line}", self.text);
                let is_needed =
                    || (self.rows_begun)(&joined).is_some() || (self.read)(&joined).is_ok();
                if alone.is_some() || !is_needed() {
                    self.text.clear();
                }
            }
            None => {}
        }
        if self.text.is_empty() {
            self.first = number;
            self.whole = alone.filter(|_| !is_void(line));
            self.text += line;
        } else {
            self.text.extend(["\n", line]);
            self.whole = (self.read)(&self.text).ok();
            self.whole.take_if(|_| is_void(&self.text));
        }
        self.batch.extend(self.whole.clone());
        match self.whole.is_none() && (self.rows_begun)(&self.text).is_none() {
            true => self.finish(),
            false => self.check_len(),
        }
    }

    /// Ends the latest position, which is an error if it is not whole.
    pub fn finish(&mut self) -> Result<()> {
        if self.whole.take().is_none() && !is_void(&self.text) {
            let place = || format!("standard input: line {}", self.first);
            (self.read)(&self.text).with_context(place)?;
        }
        self.text.clear();
        Ok(())
    }

    fn check_len(&self) -> Result<()> {
        ensure!(
            self.text.len() <= LONGEST,
            "standard input: the position from line {} is past the limit of {LONGEST} bytes",
            self.first
        );
        Ok(())
    }
}
