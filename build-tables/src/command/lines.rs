//! Standard input as lines, for a reader that must know when it is about to wait.

use std::io::{self, BufRead};

use anyhow::{Context, Result, ensure};

use crate::input;

/// No position comes near this many bytes, and an endless line must not fill the memory.
pub const LONGEST: usize = 4096;

pub struct Lines {
    input: Box<dyn BufRead>,
    /// The whole lines that have arrived, and how many of their bytes have been taken.
    arrived: String,
    taken: usize,
    /// The start of the line after them.
    partial: Vec<u8>,
    number: u64,
    /// CR ends a line at once, as the LF that may follow it may also never come.
    after_cr: bool,
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Lines {
    pub fn stdin() -> Lines {
        Lines {
            input: Box::new(input::decoded(io::stdin().lock())),
            arrived: String::new(),
            taken: 0,
            partial: Vec::new(),
            number: 0,
            after_cr: false,
        }
    }

    /// Waits until there is a line to take. False at the end of the input.
    pub fn wait(&mut self) -> Result<bool> {
        while self.taken == self.arrived.len() {
            let bytes = self.input.fill_buf().context("standard input")?;
            let (count, old) = (bytes.len(), self.partial.len());
            self.partial.extend_from_slice(bytes);
            let whole = match bytes.iter().rposition(ends_line) {
                Some(end) => old + end + 1,
                None if count == 0 || old + count > LONGEST => old + count,
                None => 0,
            };
            self.input.consume(count);
            if self.partial.is_empty() {
                return Ok(false);
            }
            self.arrived = String::from_utf8_lossy(&self.partial[..whole]).into_owned();
            self.partial.drain(..whole);
            self.taken = 0;
            self.skip_lf_after_cr();
        }
        Ok(true)
    }

    /// The next line and its number, if it has arrived.
    pub fn take(&mut self) -> Result<Option<(u64, &str)>> {
        let (start, rest) = (self.taken, &self.arrived.as_bytes()[self.taken..]);
        if rest.is_empty() {
            return Ok(None);
        }
        let len = rest.iter().position(ends_line).unwrap_or(rest.len());
        self.number += 1;
        ensure!(
            len <= LONGEST,
            "standard input: line {} is past the limit of {LONGEST} bytes",
            self.number
        );
        self.after_cr = rest.get(len) == Some(&b'\r');
        self.taken += rest.len().min(len + 1);
        self.skip_lf_after_cr();
        Ok(Some((self.number, &self.arrived[start..start + len])))
    }

    fn skip_lf_after_cr(&mut self) {
        if let Some(&next) = self.arrived.as_bytes().get(self.taken) {
            self.taken += usize::from(self.after_cr && next == b'\n');
            self.after_cr = false;
        }
    }
}
