//! The board kernel.
//!
//! A board is a number in balanced base 3, with the digit `+` for the mover's mark, `-` for the
//! other side's and `0` for an empty cell. A move turns a `0` into a `+` and passes the turn, which
//! negates every digit. The number is cut into a high part `h`, which names its band, and a low
//! part `l`. A level is the count of marks in `h`. With two cells in each part:
//!
//! ```text
//!                    h  l
//! position          +0 0-    ( 3, -1)
//! a high move       ++ 0-    and negated   -- 0+    (-4,  1), in the next level
//! a low move        +0 +-    and negated   -0 -+    (-3, -2), in this level
//!
//! value(3, -1) = max(-value(-4, 1), -value(-3, -2))
//! ```
//!
//! A high move takes every `l` to `-l` of one other band. So it serves a whole block at once: read
//! a block of the next level backwards, negate it, and keep the greater. That is `leave_level`.
//!
//! A low move goes from band `h` to band `-h`, so the two are solved together, as one group. It
//! jumps about within the band, which suits no vector, but it makes the same jump whatever `h` is.
//! So `stay_in_pair` turns many pairs on their side, into *columns*: vectors that hold one `l`,
//! with a lane for each `h`. One list of low moves, fullest `l` first, then serves every lane.
//!
//! Finished games are found in the columns too. The lines of every set of cells are tabulated with
//! the high cells as the high bits, so each lane's counts are one run of that table.

use fearless_simd::{Level, Select, Simd, SimdBase};
use retrotab::Game;
use retrotab::internal::places;
use retrotab::internal::tictactoe::{Layout, MAX_LOW_CELLS, Marks, marks, number};
use retrotab::tictactoe::{MAX_CELLS, TicTacToe};

use crate::BuildError;
use crate::cost::Forecast;
use crate::indexed::kernel::{Kernel, Run, Task};
use crate::simd::dispatch;
use crate::simd::transpose::{Blocks, gather, scatter};
use crate::simd::vector::{BlockMove, best_of, lanes};

/// The largest board that this kernel solves. One more cell would make a table of 6 GB.
pub const MOST_CELLS: u32 = 20;
const _: () = assert!(
    3_u32.pow(MAX_LOW_CELLS) <= 1 << u16::BITS,
    "a column's number is a u16"
);
const _: () = assert!(
    4 * MAX_CELLS <= i8::MAX as usize,
    "no cell starts more than four lines"
);

pub struct BoardKernel {
    game: TicTacToe,
    layout: Layout,
    /// For every set of cells, the number of its lines that count towards the result.
    lines: Vec<i8>,
    /// Every low part, fullest first, so that each comes after those it leads to.
    lows: Vec<Low>,
    /// The columns that each low part leads to, one low part after another.
    successors: Vec<u16>,
}

struct Low {
    column: u16,
    mine: u16,
    theirs: u16,
    empty_cells: u16,
}

/// A thread's working vectors. Each pair has one for band `h` and one for band `-h`.
struct Columns<S: Simd> {
    values: [Vec<S::i8s>; 2],
    /// The lines that the mover has with each set of low cells.
    lines: [Vec<S::i8s>; 2],
}

pub fn forecast(game: &TicTacToe) -> Forecast {
    let layout = game.layout();
    let high_cells = u64::from(layout.high_cells());
    let bands_by_marks = (0..high_cells).scan(1, |bands, marks| {
        *bands = *bands * 2 * (high_cells - marks) / (marks + 1);
        Some(*bands)
    });
    let all_lines = i64::from(game.counted_lines((1 << layout.cells) - 1));
    let bound = (all_lines * game.rule().line_worth(layout.cells)).unsigned_abs();
    // A block spans about half of all values, unless it holds only boards with two winners.
    let bits = f64::from(u64::BITS - bound.leading_zeros()) * (1.0 - share_with_two_winners(game));
    Forecast {
        slots: game.positions() / 2,
        widest_level: bands_by_marks.fold(1, u64::max) * 3_u64.pow(layout.low_cells),
        bytes_per_slot: 2,
        scratch: 0,
        value_bits: bits.ceil() as u32,
        threads_pay_from: 1 << 22,
    }
}

/// About what share of the bands have a winning line of each side in their high part.
fn share_with_two_winners(game: &TicTacToe) -> f64 {
    if !game.rule().ends_at_first_line() {
        return 0.0;
    }
    let (low_cells, high_cells) = (game.layout().low_cells, game.layout().high_cells());
    let winning = (0..1_u32 << high_cells).filter(|high| game.counted_lines(high << low_cells) > 0);
    // Each of the other cells is empty, or the other side's.
    let bands: u64 = winning
        .map(|high| 1 << (high_cells - high.count_ones()))
        .sum();
    (bands as f64 / 3_u64.pow(high_cells) as f64).powi(2)
}

impl Kernel for BoardKernel {
    type Lane = i8;
    const GROUP: u64 = 4;

    fn level_and_class(&self, group: u64) -> Option<(u64, u64)> {
        Some((self.layout.level_of(group * Self::GROUP), 0))
    }

    fn batch(&self, vectors: Level) -> Option<usize> {
        Some(dispatch!(vectors, simd => lanes::<_, i8>(simd)))
    }

    fn solve(
        &self,
        vectors: Level,
        task: &Task<'_, i8>,
        values: &mut [i8],
    ) -> Result<(), BuildError> {
        dispatch!(vectors, simd => self.solve_task(simd, task, values));
        Ok(())
    }
}

impl BoardKernel {
    pub fn new(game: &TicTacToe) -> Self {
        let layout = game.layout();
        let column = |low: i32| (low + layout.low_reach) as u16;
        let mut parts: Vec<Marks> = (-layout.low_reach..=layout.low_reach).map(marks).collect();
        parts.sort_by_cached_key(|(mine, theirs)| (mine | theirs).count_zeros());
        let low = |&(mine, theirs): &Marks| Low {
            column: column(number((mine, theirs))),
            mine: mine as u16,
            theirs: theirs as u16,
            empty_cells: (layout.low_cells - (mine | theirs).count_ones()) as u16,
        };
        let successors = parts
            .iter()
            .flat_map(|&part| successors(part, layout.low_cells));
        BoardKernel {
            game: *game,
            layout,
            lines: (0..1 << layout.cells)
                .map(|cells| game.counted_lines(cells) as i8)
                .collect(),
            lows: parts.iter().map(low).collect(),
            successors: successors.map(column).collect(),
        }
    }

    #[inline(always)]
    fn solve_task<S: Simd>(&self, simd: S, task: &Task<'_, i8>, mut values: &mut [i8]) {
        let zeros = |len| [(); 2].map(|()| vec![S::i8s::splat(simd, 0); len]);
        let mut columns = Columns::<S> {
            values: zeros(self.lows.len()),
            lines: zeros(1 << self.layout.low_cells),
        };
        let mut moves = Vec::new();
        for run in task.runs {
            for groups in run.groups.chunks(S::i8s::LEN) {
                let batch = Run { groups, ..*run };
                let values = values
                    .split_off_mut(..batch.slots())
                    .expect("the task's own values");
                let mut unfilled = &mut values[..];
                for (block, len) in batch.blocks() {
                    let values = unfilled
                        .split_off_mut(..len)
                        .expect("the batch's own values");
                    self.leave_level(simd, task, block, values, &mut moves);
                }
                self.stay_in_pair(simd, task, batch, values, &mut columns);
            }
        }
    }

    /// Sets each slot of a block to its best move in the high part.
    #[inline(always)]
    fn leave_level<'t, S: Simd>(
        &self,
        simd: S,
        task: &Task<'t, i8>,
        block: u64,
        values: &mut [i8],
        moves: &mut Vec<BlockMove<'t, i8>>,
    ) {
        let (Some((high, first_low)), true) = (self.layout.block(block), task.is_wanted(block))
        else {
            return;
        };
        moves.clear();
        for next in successors(marks(high), self.layout.high_cells()) {
            let next = self.layout.index_of_parts(next, -first_low).block;
            moves.push((0, task.next_block(next, values.len())));
        }
        best_of::<S, i8, true>(simd, values, moves);
    }

    /// Adds the moves in the low part and the finished games, for a batch of pairs at once.
    #[inline(always)]
    fn stay_in_pair<S: Simd>(
        &self,
        simd: S,
        task: &Task<'_, i8>,
        batch: Run<'_>,
        values: &mut [i8],
        columns: &mut Columns<S>,
    ) {
        let (count, pair_len) = (batch.groups.len(), batch.group_len());
        // Level 0 is the band of 0 alone, which is its own negative.
        let bands = if task.level == 0 { 1 } else { 2 };
        let blocks = |band: usize, parity: usize| {
            let nth = 2 * (band % bands) + parity;
            let (offset, len): (usize, _) =
                (batch.block_lens[..nth].iter().sum(), batch.block_lens[nth]);
            let start = move |lane| lane * pair_len + offset;
            // The longer block of a band has the even columns.
            (
                Blocks { count, len, start },
                usize::from(2 * len < self.lows.len()),
            )
        };
        for (band, parity) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (blocks, first) = blocks(band, parity);
            gather::<S, _, 2>(simd, values, blocks, &mut columns.values[band][first..]);
        }
        if self.game.rule().ends_at_first_line() || self.high_empty(task) == 0 {
            let highs: Vec<Marks> = batch
                .groups
                .iter()
                .map(|&high| marks(high as i32))
                .collect();
            for (band, lines) in columns.lines.iter_mut().enumerate() {
                let start = |lane: usize| {
                    ([highs[lane].0, highs[lane].1][band] as usize) << self.layout.low_cells
                };
                let len = lines.len();
                gather::<S, _, 1>(simd, &self.lines, Blocks { count, len, start }, lines);
            }
        }
        self.follow_low_moves(simd, task, columns);
        for (band, parity) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (blocks, first) = blocks(band, parity);
            scatter::<S, _, 2>(&columns.values[band][first..], blocks, values);
        }
    }

    #[inline(always)]
    fn follow_low_moves<S: Simd>(&self, simd: S, task: &Task<'_, i8>, columns: &mut Columns<S>) {
        let (rule, zero) = (self.game.rule(), S::i8s::splat(simd, 0));
        let Columns {
            values: [plus, minus],
            lines,
        } = columns;
        let mut unread = &self.successors[..];
        for low in &self.lows {
            let successors;
            (successors, unread) = unread.split_at(low.empty_cells.into());
            let empty_cells = self.high_empty(task) + u32::from(low.empty_cells);
            if !task.is_wanted((self.layout.cells - empty_cells).into()) {
                continue;
            }
            let column = usize::from(low.column);
            let mut best = [plus[column], minus[column]];
            for &next in successors {
                let next = usize::from(next);
                best = [
                    best[0].max(zero - minus[next]),
                    best[1].max(zero - plus[next]),
                ];
            }
            if empty_cells == 0 || rule.ends_at_first_line() {
                for (band, best) in best.iter_mut().enumerate() {
                    let mine = lines[band][usize::from(low.mine)];
                    let theirs = lines[1 - band][usize::from(low.theirs)];
                    let result = (mine - theirs) * rule.line_worth(empty_cells) as i8;
                    let unfinished = if empty_cells == 0 { zero } else { *best };
                    *best = (mine | theirs).simd_eq(zero).select(unfinished, result);
                }
            }
            [plus[column], minus[column]] = best;
        }
    }

    #[inline(always)]
    fn high_empty(&self, task: &Task<'_, i8>) -> u32 {
        self.layout.high_cells() - task.level as u32
    }
}

/// Lists the numbers that a part can have after one move in it, as the next mover sees them.
#[inline(always)]
fn successors((mine, theirs): Marks, cells: u32) -> impl Iterator<Item = i32> {
    let empty = places((!(mine | theirs) & ((1 << cells) - 1)).into());
    empty.map(move |cell| number((theirs, mine | 1 << cell)))
}
