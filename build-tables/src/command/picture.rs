//! Drawing positions. Colour only repeats what the characters say.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use retrotab::play::Playable;
use retrotab::{Cell, Move, Side, Worth};

use super::face::{Face, Label};
use super::words;

const BEST: Style = AnsiColor::Green.on_default().bold();
const OPEN: Style = AnsiColor::Yellow.on_default();
const TAKEN: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// Draws a position with the value of each of its moves, and says how to read that.
pub fn draw_values<F: Face>(
    out: &mut impl Write,
    face: &F,
    position: F::Position,
    moves: &[Move<F::Game>],
) -> io::Result<()> {
    let mover = face.game().to_move(position);
    let label = |each: &Move<F::Game>| Label {
        action: each.action,
        text: short_value(each.value.into(), mover),
        best: each.best,
    };
    face.draw(out, position, &Vec::from_iter(moves.iter().map(label)))?;
    let key = match moves.first().map(|each| each.value.into()) {
        None => return Ok(()),
        Some(Worth::Sum(_)) => format!("A value is {}", words::sum(face)),
        Some(_) => format!(
            "Wn: {} wins in n plies. Ln: loses in n. D: a draw",
            words::player(face, mover)
        ),
    };
    writeln!(out, "{key}. [ ] is best.")
}

fn short_value(worth: Worth, mover: Side) -> String {
    match worth {
        Worth::Sum(sum) => sum.to_string(),
        Worth::Win { winner, plies } if winner == mover => format!("W{plies}"),
        Worth::Win { plies, .. } => format!("L{plies}"),
        _ => "D".into(),
    }
}

/// The label of a move, if it has one.
fn styled<A: Eq>(labels: &[Label<A>], action: &A) -> Option<(String, Style)> {
    let label = labels.iter().find(|label| label.action == *action)?;
    Some(match label.best {
        true => (format!("[{}]", label.text), BEST),
        false => (format!(" {}", label.text), OPEN),
    })
}

/// Lists moves by name: on one line, or with their labels on a line each.
pub fn draw_list<A: Eq>(
    out: &mut impl Write,
    moves: &[(String, A)],
    labels: &[Label<A>],
) -> io::Result<()> {
    let names = Vec::from_iter(moves.iter().map(|(name, _)| name.as_str()));
    let Some(width) = names.iter().map(|name| name.chars().count()).max() else {
        return Ok(());
    };
    if labels.is_empty() {
        return writeln!(out, "Moves: {}", names.join(", "));
    }
    for (name, action) in moves {
        let (text, style) = styled(labels, action).unwrap_or_default();
        writeln!(out, "  {name:width$}  {style}{text}{style:#}")?;
    }
    writeln!(out)
}

/// Draws a grid between blank lines, with its rows and columns numbered. A text wider than a cell
/// runs on over the cells to its right.
pub fn draw_grid(
    out: &mut impl Write,
    (rows, columns): (usize, usize),
    cell_width: usize,
    mark: &dyn Fn(Cell) -> Option<&'static str>,
    labels: &[Label<Cell>],
) -> io::Result<()> {
    let content = |cell| {
        let taken = || mark(cell).map(|mark| (format!(" {mark}"), TAKEN));
        let content = styled(labels, &cell).or_else(taken);
        content.unwrap_or((" .".into(), FAINT))
    };
    let numbers = (1..=columns).map(|number| (format!(" {number}"), FAINT));
    write!(out, "\n   ")?;
    draw_row(out, cell_width, numbers)?;
    for row in 0..rows {
        write!(out, "{FAINT}{:>2}{FAINT:#} ", row + 1)?;
        let cells = (0..columns).map(|column| content(Cell { row, column }));
        draw_row(out, cell_width, cells)?;
    }
    writeln!(out)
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
