//! Drawing positions. Colour only repeats what the characters say.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use retrotab::any::{AnyMove, Position};
use retrotab::built_in::{BuiltInGame, Form};
use retrotab::rules::Scoring;
use retrotab::{Cell, Side, Worth};

use super::opened::Opened;
use super::words;

const BEST: Style = AnsiColor::Green.on_default().bold();
const OPEN: Style = AnsiColor::Yellow.on_default();
const TAKEN: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// What a picture shows beside a move.
pub struct Note {
    pub text: String,
    pub best: bool,
}

impl Note {
    fn styled(&self) -> (String, Style) {
        match self.best {
            true => (format!("[{}]", self.text), BEST),
            false => (format!(" {}", self.text), OPEN),
        }
    }
}

/// Draws a position with the value of each of its moves, and says how to read that.
pub fn draw_values(
    out: &mut impl Write,
    opened: &Opened,
    position: &Position,
    moves: &[AnyMove<'_>],
) -> Result<()> {
    let mover = position.node().mover;
    let mut in_order = Vec::from_iter(moves);
    in_order.sort_unstable_by_key(|each| each.action);
    let note = |each: &AnyMove<'_>| {
        let (value, best) = (short_value(opened, each.value, mover), each.best);
        let text = match each.probability {
            Some(chance) => format!("{value}  with probability {chance:.4}"),
            None => value,
        };
        Note { text, best }
    };
    draw(
        out,
        opened,
        position,
        &Vec::from_iter(in_order.into_iter().map(note)),
    )?;
    let Some(first) = moves.first() else {
        return Ok(());
    };
    let key = match first.value {
        _ if opened.is_puzzle() => "n: it is solved in n moves, this one included. -: never".into(),
        Worth::Sum(_) | Worth::Expected(_) => format!("A value is {}", words::sum(opened)),
        _ => format!(
            "Wn: {} wins in n plies. Ln: loses in n. D: a draw",
            words::player(opened, mover)
        ),
    };
    let best = if first.best { " [ ] is best." } else { "" };
    Ok(writeln!(out, "{key}.{best}")?)
}

fn short_value(opened: &Opened, worth: Worth, mover: Side) -> String {
    match (worth, opened.table.scoring()) {
        (Worth::Win { plies, .. }, Scoring::Puzzle) => plies.to_string(),
        (_, Scoring::Puzzle) => "-".into(),
        (Worth::Win { winner, plies }, _) if winner == mover => format!("W{plies}"),
        (Worth::Win { plies, .. }, _) => format!("L{plies}"),
        (Worth::Draw { .. }, _) => "D".into(),
        _ => opened.number(worth).to_string(),
    }
}

/// Draws a position between blank lines. `notes` is empty, or has one for each move in the order of
/// the rules.
pub fn draw(out: &mut impl Write, opened: &Opened, at: &Position, notes: &[Note]) -> Result<()> {
    if let Some(game) = opened.built_in() {
        return draw_grid(out, game, at, notes);
    }
    let rules = opened.table.rules();
    writeln!(out, "\n{}\n", rules.picture(at)?)?;
    let names = rules.move_names(at)?;
    let Some(width) = names.iter().map(|name| name.chars().count()).max() else {
        return Ok(());
    };
    if notes.is_empty() {
        return Ok(writeln!(out, "Moves: {}", names.join(", "))?);
    }
    for (name, (text, style)) in names.iter().zip(notes.iter().map(Note::styled)) {
        let gap = " ".repeat(width - name.chars().count());
        writeln!(out, "  {name}{gap}  {style}{text}{style:#}")?;
    }
    Ok(writeln!(out)?)
}

/// Draws a grid with its rows and columns numbered, and each note in its move's cell.
fn draw_grid(
    out: &mut impl Write,
    game: &BuiltInGame<'_>,
    position: &Position,
    notes: &[Note],
) -> Result<()> {
    let (grid, numbers, open) = (game.grid(), game.numbers(position)?, game.cells(position)?);
    let mark = |cell: Cell| match (grid.form, numbers[grid.form.place(cell, grid.columns)]) {
        (Form::Cells, 0) => None,
        (Form::Cells, 1) => Some(game.side_name(Side::Max)),
        (Form::Cells, _) => Some(game.side_name(Side::Min)),
        (Form::RowLengths, length) => (cell.column < length as usize).then_some("#"),
    };
    let content = |cell| {
        let noted = open.iter().zip(notes).find(|(it, _)| **it == cell);
        let taken = || mark(cell).map(|mark| (format!(" {mark}"), TAKEN));
        let content = noted.map(|(_, note)| note.styled()).or_else(taken);
        content.unwrap_or((" .".into(), FAINT))
    };
    let cell_width = match grid.form {
        Form::Cells => "[W20] ".len(),
        // Nothing to the right of an open cell is open or taken, so its note can run on, and 16
        // columns fit a terminal.
        Form::RowLengths => 3,
    };
    let numbers = (1..=grid.columns).map(|number| (format!(" {number}"), FAINT));
    write!(out, "\n   ")?;
    draw_row(out, cell_width, numbers)?;
    for row in 0..grid.rows {
        write!(out, "{FAINT}{:>2}{FAINT:#} ", row + 1)?;
        let cells = (0..grid.columns).map(|column| content(Cell { row, column }));
        draw_row(out, cell_width, cells)?;
    }
    Ok(writeln!(out)?)
}

/// Starts each text in its own column, unless an earlier text has run on over that.
fn draw_row(
    out: &mut impl Write,
    width: usize,
    cells: impl Iterator<Item = (String, Style)>,
) -> io::Result<()> {
    let mut written = 0;
    for (column, (text, style)) in cells.enumerate() {
        if let Some(gap) = (column * width).checked_sub(written) {
            write!(out, "{:gap$}{style}{text}{style:#}", "")?;
            written += gap + text.len();
        }
    }
    writeln!(out)
}

/// Draws numbers in columns of one width.
pub fn draw_matrix(out: &mut impl Write, numbers: &[i64], columns: usize) -> io::Result<()> {
    let texts = Vec::from_iter(numbers.iter().map(i64::to_string));
    let width = texts.iter().map(String::len).max().unwrap_or(0);
    texts.chunks(columns).try_for_each(|row| {
        let row: String = row.iter().map(|text| format!(" {text:>width$}")).collect();
        writeln!(out, "{row}")
    })
}
