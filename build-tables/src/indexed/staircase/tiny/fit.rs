//! Fits weights to the moves, so that a position's best move usually has the greatest weight.
//!
//! The weights are needed before the grid is solved, so they are learnt from *windows*, which are
//! parts of the grid that are solved as games of their own. A move's worth depends mostly on the
//! cells near it, and on whether an even number of rows and columns come after it. So a window lies
//! an even number of cells from every edge.
//!
//! The fit is a perceptron: wherever a sample's best move does not outweigh another move by a
//! margin, their weights are moved a step apart. It uses only integers, so every machine finds the
//! same weights.

use retrotab::internal::block::StoredBlocks;
use retrotab::internal::retrieval::mix;
use retrotab::internal::staircase::{Layout, choose};
use retrotab::internal::tiny_staircase::weights::{self, choices, kind};
use retrotab::internal::{low_ones, places};
use retrotab::staircase::{Staircase, Table};
use retrotab::{Encoding, Game, GameName, Side};

use crate::context::BuildContext;
use crate::indexed::Wording;
use crate::indexed::engine::{Goal, Job};
use crate::indexed::packed::PackedWriter;
use crate::output::Writer;
use crate::{BuildError, Progress, Solvable};

/// The windows together have up to a third as many positions as the grid, within these bounds.
const LEAST_IN_ALL_WINDOWS: u64 = 1 << 18;
const MOST_IN_A_WINDOW: u64 = 1 << 24;
const SAMPLES_A_CELL: u64 = 300;
const MARGIN: i32 = 64;
/// The step in each round through the samples.
const STEPS: [i32; 4] = [8, 4, 2, 1];

/// The kinds of a position's moves, the best first.
type Sample = Vec<usize>;

/// A weight for each kind of move. None is `i8::MIN`.
pub fn weights(
    game: &Staircase<'_>,
    context: &mut BuildContext<'_>,
) -> Result<Vec<i8>, BuildError> {
    let (layout, total) = (game.layout(), game.positions());
    let (windows, mut samples) = (Window::all(&layout), Vec::new());
    let wanted = total.min(SAMPLES_A_CELL * u64::from(layout.cells()));
    for window in &windows {
        let bytes = solve(&window.game(game), total, context)?;
        let table = Table::from_bytes(&bytes).expect("the table was just built");
        for _ in 0..wanted / windows.len() as u64 {
            let seed = mix(samples.len() as u64 + 1);
            samples.push((seed, window.sample(&layout, &table, seed)));
        }
    }
    samples.sort_unstable_by_key(|&(seed, _)| seed);

    let mut weights = vec![0; weights::count(&layout)];
    for step in STEPS {
        for (&best, others) in samples.iter().filter_map(|(_, kinds)| kinds.split_first()) {
            for &other in others {
                if weights[best] - weights[other] < MARGIN {
                    weights[best] += step;
                    weights[other] -= step;
                }
            }
        }
    }
    let least = weights.iter().copied().fold(0, i32::min);
    let spread = weights.iter().copied().fold(1, i32::max) - least;
    let to_byte = |weight| (254 * (weight - least) / spread - 127) as i8;
    Ok(weights.into_iter().map(to_byte).collect())
}

/// Builds the `fast` table of a window. Meanwhile it reports that none of the grid's `total`
/// positions is done.
fn solve(
    window: &Staircase<'_>,
    total: u64,
    context: &mut BuildContext<'_>,
) -> Result<Vec<u8>, BuildError> {
    let name = GameName::new(Staircase::NAME).expect("it is ASCII");
    let mut bytes = Vec::new();
    let mut writer = Writer::new(name, window.parameters(), Encoding::Fast, &mut bytes, None);
    let blocks = PackedWriter::new(&mut writer, StoredBlocks::All, window.blocks())?;
    window.run(Job {
        wording: Wording::NONE,
        goal: Goal::Table(blocks),
        forecast: window.forecast()?,
        context: BuildContext {
            watcher: &mut |_| (context.watcher)(Progress::of_slots(0, 1, total)),
            ..*context
        },
    })?;
    Ok(bytes)
}

/// A part of the grid. A tall grid is transposed first, as it is in the index.
struct Window {
    rows: u32,
    columns: u32,
    rows_below: u32,
    columns_before: u32,
}

impl Window {
    /// Lists all the windows of the largest size that is quick enough to solve.
    fn all(layout: &Layout) -> Vec<Window> {
        let (height, width) = (layout.ones, layout.bits - layout.ones);
        let of_size = |rows, columns| {
            let corners = (0..=height - rows).step_by(2).flat_map(move |below| {
                let befores = (0..=width - columns).step_by(2);
                befores.map(move |before| (below, before))
            });
            corners.map(move |(rows_below, columns_before)| Window {
                rows,
                columns,
                rows_below,
                columns_before,
            })
        };
        let in_all = LEAST_IN_ALL_WINDOWS.max(layout.positions() / 3);
        let (mut rows, mut columns) = (height, width);
        loop {
            let in_each = choose(rows + columns, rows.min(columns));
            if in_each <= MOST_IN_A_WINDOW.min(in_all / of_size(rows, columns).count() as u64) {
                return of_size(rows, columns).collect();
            }
            match rows > columns {
                true => rows -= 2,
                false => columns -= 2,
            }
        }
    }

    fn game(&self, grid: &Staircase<'_>) -> Staircase<'static> {
        let scores = |side| {
            let belows = (self.rows_below..self.rows_below + self.rows).rev();
            let cells = belows.flat_map(|below| {
                let places = (below + self.columns_before..).take(self.columns as usize);
                places.map(move |place| grid.layout().cell(place, below))
            });
            let scores = cells.filter_map(|cell| grid.score(side, cell));
            scores.collect::<Vec<_>>()
        };
        let (rows, columns) = (self.rows as usize, self.columns as usize);
        Staircase::new(rows, columns, &scores(Side::Max), &scores(Side::Min))
            .expect("a part of a grid is a grid")
    }

    /// A random position of the window's table. The full window gives an empty sample.
    fn sample(&self, grid: &Layout, table: &Table<'_>, seed: u64) -> Sample {
        let bits = self.rows + self.columns;
        let own = (0..bits).fold(0_u64, |outline, place| {
            let draw = mix(seed.wrapping_add(place.into())) % u64::from(bits - place);
            outline | u64::from(draw < u64::from(self.rows - outline.count_ones())) << place
        });
        let lengths = places(own)
            .zip(0..)
            .map(|(place, below)| place as usize - below);
        let mut lengths: Vec<_> = lengths.collect();
        lengths.reverse();
        let profile = table.profile(&lengths).expect("it fits the window");
        let ties = table.best_moves(profile).expect("the table is sound");
        let belows = ties.map(|tie| self.rows_below + self.rows - 1 - tie.action.row as u32);
        let best = belows.max_by_key(|&below| grid.precedence(below));

        // In the grid, the rows below the window are empty and those above it are full.
        let start = self.rows_below + self.columns_before;
        let above = grid.ones - self.rows_below - self.rows;
        let full_rows = low_ones(above).unbounded_shl(grid.bits - above);
        let outline = low_ones(self.rows_below) | own << start | full_rows;
        let within = start..start + bits - 1;
        let choices = choices(grid, outline).filter(|choice| within.contains(&choice.place));
        let mut choices: Vec<_> = choices.collect();
        choices.sort_by_key(|choice| Some(choice.below) != best);
        let kind = |choice| kind(grid, outline, profile.to_move(), choice);
        choices.into_iter().map(kind).collect()
    }
}
