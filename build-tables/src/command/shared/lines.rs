//! Standard input as lines, for a reader that must know when it is about to wait.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::input;

/// No position comes near this many bytes, and an endless line must not fill the memory.
pub const LONGEST: usize = 4096;

type Input = Box<dyn BufRead + Send>;

pub struct Lines {
    input: Input,
    /// While a thread waits for the input, the way by which it hands the input back.
    lent: Option<Receiver<Input>>,
    /// The whole lines that have arrived, and how many of their bytes have been taken.
    arrived: String,
    taken: usize,
    /// The start of the line after them.
    partial: Vec<u8>,
    number: u64,
    /// Whether the last line ended in CR. An LF may follow, but is not waited for.
    after_cr: bool,
    /// Whether the last line was refused before its end had come.
    is_cut: bool,
}

fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl Lines {
    pub fn stdin() -> Lines {
        Lines {
            input: Box::new(input::decoded(io::stdin())),
            lent: None,
            arrived: String::new(),
            taken: 0,
            partial: Vec::new(),
            number: 0,
            after_cr: false,
            is_cut: false,
        }
    }

    /// Waits until there is a line to take. False at the end of the input.
    pub fn wait(&mut self) -> Result<bool> {
        if let Some(lent) = self.lent.take() {
            self.input = lent.recv()?;
        }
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

    /// Whether more input, or its end, comes within `patience`. All lines must have been taken.
    pub fn arrives_within(&mut self, patience: Duration) -> Result<bool> {
        if !self.partial.is_empty() {
            return Ok(true);
        }
        // A read of standard input cannot time out, so another thread does the waiting.
        let mut input = std::mem::replace(&mut self.input, Box::new(io::empty()));
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            // The next read reports a lasting error.
            let _ = input.fill_buf();
            let _ = sender.send(input);
        })?;
        match receiver.recv_timeout(patience) {
            Ok(input) => self.input = input,
            Err(_) => self.lent = Some(receiver),
        }
        Ok(self.lent.is_none())
    }

    /// The next line and its number, if it has arrived. After an error it goes on with the next.
    pub fn take(&mut self) -> Result<Option<(u64, &str)>> {
        while self.taken < self.arrived.len() {
            let (start, rest) = (self.taken, &self.arrived.as_bytes()[self.taken..]);
            let len = rest.iter().position(ends_line).unwrap_or(rest.len());
            let was_cut = std::mem::replace(&mut self.is_cut, len == rest.len() && len > LONGEST);
            self.after_cr = rest.get(len) == Some(&b'\r');
            self.taken += rest.len().min(len + 1);
            self.skip_lf_after_cr();
            if was_cut {
                continue;
            }
            self.number += 1;
            ensure!(
                len <= LONGEST,
                "standard input: line {} is past the limit of {LONGEST} bytes",
                self.number
            );
            return Ok(Some((self.number, &self.arrived[start..start + len])));
        }
        Ok(None)
    }

    fn skip_lf_after_cr(&mut self) {
        if let Some(&next) = self.arrived.as_bytes().get(self.taken) {
            self.taken += usize::from(self.after_cr && next == b'\n');
            self.after_cr = false;
        }
    }
}
