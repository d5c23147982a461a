//! The rows of an export. They are written by hand, for speed.

use std::io::Write;

use anyhow::Result;
use fearless_simd::Level;
use retrotab::Worth;
use retrotab::play::Playable;

use super::face::Face;
use crate::simd::dispatch;
use crate::workers::Workers;

/// This bounds the text in memory to a few megabytes a thread.
const RUNS_A_THREAD: usize = 8;

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Jsonl,
}

pub struct Rows<'f, F> {
    text: Text<'f, F>,
    out: &'f mut dyn Write,
}

impl<'f, F: Face> Rows<'f, F> {
    pub fn new(face: &'f F, format: Format, out: &'f mut dyn Write) -> Self {
        let text = Text::new(face, format);
        Rows { text, out }
    }

    /// Prints runs of some thousand positions, each of which a thread lists and writes out.
    pub fn print<R: Send>(
        self,
        runs: impl Iterator<Item = Result<R>>,
        positions: impl Fn(R) -> Vec<F::Position> + Sync,
    ) -> Result<()> {
        let Rows { text, out } = self;
        let mut runs = runs.peekable();
        // A listing that fails at once prints nothing.
        runs.next_if(Result::is_err).transpose()?;
        out.write_all(text.header().as_bytes())?;
        let work = |run: Result<R>| {
            let positions = positions(run?);
            // An index is mostly shifts and counts of bits, which newer processors do in one step.
            dispatch!(Level::new(), _ => text.of(&positions))
        };
        let print = |text: Result<String>| Ok(out.write_all(text?.as_bytes())?);
        Workers::new(None).stream(runs, RUNS_A_THREAD, work, print)
    }
}

struct Text<'f, F> {
    face: &'f F,
    format: Format,
    has_plies: bool,
    /// What stands before the position, the value, the best moves and the plies.
    before: [&'static str; 4],
    end: &'static str,
}

impl<'f, F: Face> Text<'f, F> {
    fn new(face: &'f F, format: Format) -> Self {
        let has_plies = !face.keeps_score();
        let (before, end) = match format {
            Format::Csv if F::IS_TAME && face.position_name(face.start()).contains(',') => {
                (["\"", "\",", ",", ","], "\n")
            }
            Format::Csv => (["", ",", ",", ","], "\n"),
            Format::Jsonl => (
                [
                    r#"{"position":""#,
                    r#"","value":"#,
                    r#","best":""#,
                    r#"","plies":"#,
                ],
                if has_plies { "}\n" } else { "\"}\n" },
            ),
        };
        Text {
            face,
            format,
            has_plies,
            before,
            end,
        }
    }

    fn header(&self) -> &'static str {
        match (self.format, self.has_plies) {
            (Format::Csv, false) => "position,value,best\n",
            (Format::Csv, true) => "position,value,best,plies\n",
            (Format::Jsonl, _) => "",
        }
    }

    /// A row for each position.
    #[inline(always)]
    fn of(&self, positions: &[F::Position]) -> Result<String> {
        let (mut text, mut digits) = (
            String::with_capacity(64 * positions.len()),
            itoa::Buffer::new(),
        );
        let [before_position, before_value, before_best, before_plies] = self.before;
        let (face, table) = (self.face, self.face.table());
        for &position in positions {
            let score = F::Game::look_up(table, position)?;
            let worth: Worth = face.game().value(position, score).into();
            put(before_position, &mut text);
            let start = text.len();
            face.write_position(position, &mut text);
            self.escape(&mut text, start)?;
            put(before_value, &mut text);
            put(digits.format(worth.number()), &mut text);
            put(before_best, &mut text);
            // With the score in hand, the moves need no sorting.
            let start = text.len();
            for step in face.game().moves(position) {
                let rest = F::Game::look_up(table, step.next)?;
                if table.rate(position, score, step, rest).best {
                    if text.len() > start {
                        text.push(' ');
                    }
                    face.write_move(step.action, &mut text);
                }
            }
            self.escape(&mut text, start)?;
            if self.has_plies {
                put(before_plies, &mut text);
                let plies = match (worth.plies(), self.format) {
                    (Some(plies), _) => digits.format(plies),
                    (None, Format::Csv) => "",
                    (None, Format::Jsonl) => "null",
                };
                put(plies, &mut text);
            }
            put(self.end, &mut text);
        }
        Ok(text)
    }

    /// Keeps the field at the end of `text` one field, and no formula to a spreadsheet.
    #[inline]
    fn escape(&self, text: &mut String, start: usize) -> Result<()> {
        if F::IS_TAME {
            return Ok(());
        }
        let mut field = text.split_off(start);
        if let Format::Jsonl = self.format {
            let quoted = serde_json::to_string(&field)?;
            *text += &quoted[1..quoted.len() - 1];
            return Ok(());
        }
        if field.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            field.insert(0, '\'');
        }
        *text += &match field.contains([',', '"', '\n', '\r']) {
            true => format!("\"{}\"", field.replace('"', "\"\"")),
            false => field,
        };
        Ok(())
    }
}

/// Most pieces of a row are too short to be worth the call that a copy of unknown length makes.
#[inline(always)]
pub fn put(piece: &str, text: &mut String) {
    match piece.len() {
        0 => {}
        1 => text.push_str(&piece[..1]),
        2 => text.push_str(&piece[..2]),
        3 => text.push_str(&piece[..3]),
        _ => text.push_str(piece),
    }
}
