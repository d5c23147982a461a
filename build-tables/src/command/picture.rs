//! Drawing a grid. Colour only repeats what the characters say.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use retrotab::tictactoe::Outcome;
use retrotab::{Cell, Move, Side};

use super::built_in::BuiltIn;

const BEST: Style = AnsiColor::Green.on_default().bold();
const OPEN: Style = AnsiColor::Yellow.on_default();
const TAKEN: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// What an open cell shows.
pub struct Label {
    pub cell: Cell,
    pub text: String,
    pub best: bool,
}

/// Draws a position with the value of each of its moves, and says how to read that.
pub fn draw_values<G: BuiltIn>(
    out: &mut impl Write,
    game: &G,
    position: G::Position,
    moves: &[Move<G>],
) -> io::Result<()> {
    let mover = game.to_move(position);
    let label = |each: &Move<G>| Label {
        cell: each.action,
        text: short_value(each.value.into(), mover),
        best: each.best,
    };
    let labels: Vec<Label> = moves.iter().map(label).collect();
    draw(out, game, position, &labels)?;
    let key = match moves.first().map(|each| each.value.into()) {
        None => return Ok(()),
        Some(Outcome::Difference(_)) => format!("A value is {}", G::VALUE),
        Some(_) => format!(
            "Wn: {} wins in n plies. Ln: loses in n. D: a draw",
            game.player(mover)
        ),
    };
    writeln!(out, "{key}. [ ] is best.")
}

fn short_value(outcome: Outcome, mover: Side) -> String {
    match outcome {
        Outcome::Difference(difference) => difference.to_string(),
        Outcome::Win { winner, plies } if winner.side() == mover => format!("W{plies}"),
        Outcome::Win { plies, .. } => format!("L{plies}"),
        Outcome::Draw { .. } => "D".into(),
    }
}

/// Draws a position between blank lines, with its rows and columns numbered.
pub fn draw<G: BuiltIn>(
    out: &mut impl Write,
    game: &G,
    position: G::Position,
    labels: &[Label],
) -> io::Result<()> {
    let content = |cell| match labels.iter().find(|label| label.cell == cell) {
        Some(label) if label.best => (format!("[{}]", label.text), BEST),
        Some(label) => (format!(" {}", label.text), OPEN),
        None => match game.mark(position, cell) {
            Some(mark) => (format!(" {mark}"), TAKEN),
            None => (" .".into(), FAINT),
        },
    };
    let numbers = (1..=game.columns()).map(|number| (format!(" {number}"), FAINT));
    write!(out, "\n   ")?;
    draw_row(out, G::CELL_WIDTH, numbers)?;
    for row in 0..game.rows() {
        write!(out, "{FAINT}{:>2}{FAINT:#} ", row + 1)?;
        let cells = (0..game.columns()).map(|column| content(Cell { row, column }));
        draw_row(out, G::CELL_WIDTH, cells)?;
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

/// Draws what each player scores on each cell, where cells have scores.
pub fn draw_points(out: &mut impl Write, game: &impl BuiltIn) -> io::Result<()> {
    for side in [Side::Max, Side::Min] {
        let row = |row| (0..game.columns()).map(move |column| Cell { row, column });
        let cells = (0..game.rows()).flat_map(row);
        let points = cells.filter_map(|cell| Some(game.points(side, cell)?.to_string()));
        let points: Vec<String> = points.collect();
        let Some(width) = points.iter().map(String::len).max() else {
            break;
        };
        writeln!(out, "\nWhat {} scores:", game.player(side))?;
        for row in points.chunks(game.columns()) {
            let row: String = row.iter().map(|text| format!(" {text:>width$}")).collect();
            writeln!(out, "{row}")?;
        }
    }
    Ok(())
}
