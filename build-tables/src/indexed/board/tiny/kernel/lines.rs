//! Finds the slots of a band that have a line, or are one mark short of one. Each slot is a bit and
//! each orbit a byte, so a line takes one short pass over the band. A line that the rim blocks
//! takes none.

use std::ops::Range;

use retrotab::internal::boards::{Sides, halves};
use retrotab::tictactoe::{Rule, TicTacToe};

use super::inner::Inner;

/// A line, for one side.
struct Line {
    side: usize,
    on_rim: u32,
    /// The slots in which the side has all the line's inner cells.
    whole: Vec<u8>,
    /// The slots in `whole`, and those in which the side lacks only one cell, which is empty.
    nearly: Vec<u8>,
}

pub struct Lines {
    lines: Vec<Line>,
    threats_settle: bool,
}

/// A byte for each orbit of a band.
#[derive(Default)]
pub struct Flags {
    /// The slots in which the game is over.
    pub ended: Vec<u8>,
    /// The slots whose scores certainly follow from the rules. This only saves time, because the
    /// library decides which boards are stored.
    pub told: Vec<u8>,
}

impl Lines {
    pub fn new(game: &TicTacToe, inner: &Inner) -> Lines {
        let line = |(cells, side): (u32, usize)| {
            let within = |most| {
                let slot = |&marks: &Sides| {
                    gaps(cells & inner.cells, marks, side).is_some_and(|gaps| gaps <= most)
                };
                let orbit = |images: &[Sides; _]| {
                    images
                        .iter()
                        .rfold(0, |bits, marks| bits << 1 | u8::from(slot(marks)))
                };
                inner.orbits.iter().map(orbit).collect()
            };
            Line {
                side,
                on_rim: cells & !inner.cells,
                whole: within(0),
                nearly: within(1),
            }
        };
        let ending = game
            .line_cells()
            .filter(|_| game.rule().ends_at_first_line());
        Lines {
            lines: ending
                .flat_map(|cells| [(cells, 0), (cells, 1)])
                .map(line)
                .collect(),
            threats_settle: game.rule() == Rule::Classic,
        }
    }

    #[inline(always)]
    pub fn flag(&self, rim: Sides, orbits: Range<usize>, flags: &mut Flags) {
        for flags in [&mut flags.ended, &mut flags.told] {
            flags.clear();
            flags.resize(orbits.len(), 0);
        }
        let add = |flags: &mut [u8], slots: &[u8]| {
            for (flags, slots) in flags.iter_mut().zip(&slots[orbits.clone()]) {
                *flags |= slots;
            }
        };
        for line in &self.lines {
            match gaps(line.on_rim, rim, line.side) {
                Some(0) => {
                    add(&mut flags.ended, &line.whole);
                    add(
                        &mut flags.told,
                        if self.threats_settle {
                            &line.nearly
                        } else {
                            &line.whole
                        },
                    );
                }
                Some(1) if self.threats_settle => add(&mut flags.told, &line.whole),
                _ => {}
            }
        }
    }
}

/// The marks that a side lacks among `cells`, unless the other side has one of them.
#[inline(always)]
fn gaps(cells: u32, marks: Sides, side: usize) -> Option<u32> {
    let marks = halves(marks);
    (cells & marks[1 - side] == 0).then(|| (cells & !marks[side]).count_ones())
}
