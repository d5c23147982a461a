//! The face of the built-in games.

use std::fmt::Write as _;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use fearless_simd::Level;
use retrotab::host::{BuiltIn, Form, Visitor};
use retrotab::tictactoe::Convention;
use retrotab::{AnyTable, Cell, Encoding, Side, Table, TableFile};

use super::convention::ONLY_FOR_BOARDS;
use super::export::Selection;
use super::face::{Face, Label};
use super::notation::{self, cell_name};
use super::rows::{Rows, put};
use super::table_path::{Games, View};
use super::{c_source, picture, words};
use crate::dataset::Dataset;
use crate::progress::Watcher;
use crate::simd::dispatch;
use crate::{VerifyError, input, verify_deep};

const SLOTS_A_PIECE: u64 = 1 << 11;
const PIECES_A_RUN: usize = 8;
const DRAWS_A_RUN: usize = 1 << 11;

/// The games of the `retrotab` command.
pub struct BuiltInGames;

impl Games for BuiltInGames {
    fn open(&self, file: TableFile<'static>, view: impl View) -> Result<()> {
        AnyTable::new(file)?.checked().visit(Viewer(view))?
    }
}

struct Viewer<V>(V);

impl<V: View> Visitor for Viewer<V> {
    type Output = Result<()>;

    fn visit<G: BuiltIn>(self, table: &Table<'_, G>) -> Result<()> {
        let cell_names = table.game().all_in_order().map(cell_name).collect();
        let given = self.0.convention();
        ensure!(given.is_none() || G::FORM == Form::Cells, ONLY_FOR_BOARDS);
        let convention = given.unwrap_or_default();
        self.0.view(&Grid {
            table,
            convention,
            cell_names,
        })
    }
}

struct Grid<'t, G> {
    table: &'t Table<'t, G>,
    convention: Convention,
    /// In reading order. An export writes millions of them a second.
    cell_names: Vec<String>,
}

impl<G: BuiltIn> Grid<'_, G> {
    /// The order of the index keeps the probes close together in the file.
    fn export_by_index(&self, only_reachable: bool, rows: Rows<'_, Self>) -> Result<()> {
        let game = self.game();
        let mut pieces = (0..game.blocks()).flat_map(|block| {
            let len = game.block_len(block);
            let starts = (0..len).step_by(SLOTS_A_PIECE as usize);
            starts.map(move |start| (block, start..len.min(start + SLOTS_A_PIECE)))
        });
        let run = || {
            let run = Vec::from_iter(pieces.by_ref().take(PIECES_A_RUN));
            (!run.is_empty()).then_some(Ok(run))
        };
        rows.print(std::iter::from_fn(run), |run| {
            let mut kept = Vec::new();
            dispatch!(Level::new(), _ => for (block, slots) in run {
                for position in game.positions_in(block, slots) {
                    for position in [game.twin(position), Some(position)] {
                        let is_kept = position.is_some_and(|it| match only_reachable {
                            true => game.arises_in_play(it),
                            // A board with two winners has a slot, but is no position.
                            false => game.admit(it).is_ok(),
                        });
                        if let (true, Some(position)) = (is_kept, position) {
                            kept.push(position);
                        }
                    }
                }
            });
            kept
        })
    }
}

impl<G: BuiltIn> Face for Grid<'_, G> {
    type Position = G::Position;
    type Action = Cell;
    type Game = G;

    const IS_TAME: bool = true;

    fn table(&self) -> &Table<'_, G> {
        self.table
    }

    fn start(&self) -> G::Position {
        self.game().start_under(self.convention)
    }

    fn parse(&self, text: &str) -> Result<G::Position> {
        (self.game().read_text(text, self.convention)).map_err(super::convention::with_marks_hint)
    }

    fn rows_begun(&self, text: &str) -> Option<usize> {
        self.game()
            .rows_begun(&input::normalized(text), self.convention)
    }

    fn write_position(&self, position: G::Position, text: &mut String) {
        let _ = write!(text, "{position}");
    }

    #[inline(always)]
    fn write_move(&self, cell: Cell, text: &mut String) {
        put(
            &self.cell_names[cell.row * self.game().columns() + cell.column],
            text,
        );
    }

    fn draw(
        &self,
        out: &mut impl Write,
        position: G::Position,
        labels: &[Label<Cell>],
    ) -> io::Result<()> {
        let (game, numbers) = (self.game(), Vec::from_iter(G::numbers(position)));
        let mark = |cell: Cell| match (G::FORM, numbers[G::FORM.place(cell, game.columns())]) {
            (Form::Cells, 0) => None,
            (Form::Cells, 1) => Some(game.side_name(Side::Max)),
            (Form::Cells, _) => Some(game.side_name(Side::Min)),
            (Form::RowLengths, length) => (cell.column < length as usize).then_some("#"),
        };
        let cell_width = match G::FORM {
            Form::Cells => "[W20] ".len(),
            // Nothing to the right of an open cell is open or taken, so its label can run on,
            // and 16 columns fit a terminal.
            Form::RowLengths => 3,
        };
        let size = (game.rows(), game.columns());
        picture::draw_grid(out, size, cell_width, &mark, labels)
    }

    fn export(&self, selection: &Selection, rows: Rows<'_, Self>) -> Result<()> {
        if !selection.goes_by_ply() {
            let is_tiny = self.table.file().encoding() == Encoding::Tiny;
            return self.export_by_index(selection.reachable || is_tiny, rows);
        }
        let dataset = Dataset::new(self.game(), selection.ply, selection.distinct)?;
        let Some(count) = selection.sample else {
            return rows.print(dataset.runs().map(Ok), |run| dataset.positions(run));
        };
        let mut draws = dataset.draws(selection.seed.unwrap_or(0)).take(count);
        let run = || match Result::from_iter(draws.by_ref().take(DRAWS_A_RUN)) {
            Ok(run) if Vec::is_empty(&run) => None,
            run => Some(run.map_err(anyhow::Error::from)),
        };
        rows.print(std::iter::from_fn(run), |run| run)
    }

    fn c_source(&self, prefix: &str) -> Result<String> {
        c_source::source(self.table, prefix)
    }

    fn prove(&self, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        verify_deep(self.table, watcher)
    }

    fn standing(&self, position: G::Position) -> i64 {
        let lines = |side| self.game().lines_of(side, position) as i64;
        lines(Side::Max) - lines(Side::Min)
    }

    fn how_to_move(&self) -> &'static str {
        "a row and a column, as in 1 2"
    }

    fn parse_move(&self, position: G::Position, text: &str) -> Result<Cell, Option<String>> {
        let cell = notation::cell(text).ok_or(None)?;
        match self.game().play(position, cell) {
            Ok(_) => Ok(cell),
            Err(refusal) => Err(Some(format!("Not {}: {refusal}.", cell_name(cell)))),
        }
    }

    fn cell(&self, cell: Cell) -> Option<Cell> {
        Some(cell)
    }

    fn points(&self, side: Side, cell: Cell) -> Option<i64> {
        self.game().points(side, cell)
    }

    fn draw_points(&self, out: &mut impl Write) -> io::Result<()> {
        for side in [Side::Max, Side::Min] {
            if let Some(points) = self.game().matrix(side) {
                writeln!(out, "\nWhat {} scores:", words::player(self, side))?;
                picture::draw_matrix(out, &points, self.game().columns())?;
            }
        }
        Ok(())
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.game().side_name(side)
    }

    fn counts_lines(&self) -> bool {
        self.game().line_and_rule().is_some()
    }
}
