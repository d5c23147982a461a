//! The rows of an export, as CSV or as JSON Lines.

use std::fmt::Write as _;
use std::io::Write;

use anyhow::Result;
use retrotab::Worth;

use crate::command::shared::opened::Opened;
use crate::workers::Workers;

/// This bounds the text in memory to a few megabytes a thread.
const RUNS_A_THREAD: usize = 8;
/// A sample is written in runs of so many positions.
pub const DRAWS_A_RUN: usize = 1 << 11;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Comma-separated values, after a line of column names
    Csv,
    /// JSON Lines: an object a row
    Jsonl,
}

pub struct Row<'r> {
    pub position: &'r str,
    pub value: Worth,
    /// The names of the best moves, with spaces between them.
    pub best: &'r str,
    pub own: Option<Own<'r>>,
}

/// The further columns of a game that is not built in.
pub struct Own<'r> {
    pub to_move: &'static str,
    /// The names of the moves that keep the outcome.
    pub keeps: &'r str,
}

pub struct Rows<'r> {
    opened: &'r Opened<'r>,
    format: Format,
    has_plies: bool,
}

impl<'r> Rows<'r> {
    pub fn new(opened: &'r Opened<'r>, format: Format) -> Self {
        Rows {
            opened,
            format,
            has_plies: !opened.keeps_score(),
        }
    }

    /// Prints runs of some thousand positions, each of which a thread turns into text.
    pub fn print<R: Send>(
        &self,
        out: &mut dyn Write,
        runs: impl Iterator<Item = Result<R>>,
        write_run: impl Fn(R, &mut String) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut runs = runs.peekable();
        // A listing that fails at once prints nothing.
        runs.next_if(Result::is_err).transpose()?;
        if let Format::Csv = self.format {
            let plies = if self.has_plies { ",plies" } else { "" };
            let own = self.opened.built_in().map_or(",to_move,keeps", |_| "");
            out.write_all(format!("position,value,best{plies}{own}\n").as_bytes())?;
        }
        let work = |run: Result<R>| {
            let mut text = String::new();
            write_run(run?, &mut text).map(|()| text)
        };
        let print = |text: Result<String>| Ok(out.write_all(text?.as_bytes())?);
        Workers::new(None).stream(runs, RUNS_A_THREAD, work, print)
    }

    pub fn write(&self, row: Row<'_>, text: &mut String) -> Result<()> {
        let value = self.opened.number(row.value);
        let plies = row.value.plies().filter(|_| self.has_plies);
        match self.format {
            Format::Csv => {
                write_field(row.position, text);
                write!(text, ",{value},")?;
                write_field(row.best, text);
                text.extend(self.has_plies.then_some(','));
                plies.map_or(Ok(()), |plies| write!(text, "{plies}"))?;
                if let Some(Own { to_move, keeps }) = row.own {
                    write!(text, ",{to_move},")?;
                    write_field(keeps, text);
                }
            }
            Format::Jsonl => {
                let (position, best) = (
                    serde_json::to_string(row.position)?,
                    serde_json::to_string(row.best)?,
                );
                write!(
                    text,
                    r#"{{"position":{position},"value":{value},"best":{best}"#
                )?;
                if self.has_plies {
                    write!(text, r#","plies":{}"#, serde_json::to_string(&plies)?)?;
                }
                if let Some(Own { to_move, keeps }) = row.own {
                    let keeps = serde_json::to_string(keeps)?;
                    write!(text, r#","to_move":"{to_move}","keeps":{keeps}"#)?;
                }
                text.push('}');
            }
        }
        text.push('\n');
        Ok(())
    }
}

/// Keeps a printable text one field of CSV, and no formula to a spreadsheet.
fn write_field(field: &str, text: &mut String) {
    let is_formula = field.trim_start().starts_with(['=', '+', '-', '@']);
    let guard = if is_formula { "'" } else { "" };
    match field.bytes().any(|byte| byte == b',' || byte == b'"') {
        true => text.extend(["\"", guard, &field.replace('"', "\"\""), "\""]),
        false => text.extend([guard, field]),
    }
}
