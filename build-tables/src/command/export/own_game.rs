//! Exporting a game that is not built in.

use std::io::Write;

use anyhow::{Result, ensure};
use retrotab::any::{AnyMove, Kind, Position};

use super::rows::{DRAWS_A_RUN, Own, Row, Rows};
use super::selection::Selection;
use crate::analysis::{self, Listing, Scope, keeps};
use crate::command::shared::bar::Bar;
use crate::command::shared::opened::Opened;

pub fn print(
    opened: &Opened,
    selection: &Selection,
    rows: &Rows,
    out: &mut dyn Write,
) -> Result<()> {
    ensure!(
        !selection.distinct,
        "--distinct is only for the built-in games; this one lists each key once anyway"
    );
    let table = &opened.table;
    let scope = Scope {
        ply: selection.ply,
        only_reachable: selection.reachable,
        ..Scope::default()
    };
    if let Some(count) = selection.sample {
        let seed = selection.seed();
        let drawn = analysis::draw(table, scope, count, seed, &mut Bar::watcher("drawing"))?;
        return rows.print(out, drawn.chunks(DRAWS_A_RUN).map(Ok), |run, text| {
            (run.iter()).try_for_each(|at| write_row(opened, rows, &at.position, text))
        });
    }
    let mut listing = Listing::new(table, scope)?;
    let runs = std::iter::from_fn(|| listing.next_run(table).transpose());
    rows.print(out, runs.map(|run| Ok(run?)), |run, text| {
        (run.positions(table)?.iter()).try_for_each(|at| write_row(opened, rows, at, text))
    })
}

fn write_row(opened: &Opened, rows: &Rows, at: &Position, text: &mut String) -> Result<()> {
    let (table, rules) = (&opened.table, opened.table.rules());
    let (names, value) = (rules.move_names(at)?, table.value(at.clone())?);
    let moves = match at.node().kind {
        Kind::Choice => Vec::from_iter(table.moves(at.clone())?),
        _ => Vec::new(),
    };
    let named = |passes: &dyn Fn(&AnyMove) -> bool| {
        let moves = moves.iter().take_while(|each| passes(each));
        Vec::from_iter(moves.filter_map(|each| names.get(each.action).map(String::as_str)))
            .join(" ")
    };
    let row = Row {
        position: &rules.line(at)?,
        value,
        best: &named(&|each| each.best),
        own: Some(Own {
            to_move: opened.side_name(at.node().mover),
            keeps: &named(&|each| keeps(value, each.value, each.best)),
        }),
    };
    rows.write(row, text)
}
