//! The kernel for the boards of real games, *folded* by their symmetries. It solves 5×5, which
//! has 847 billion slots in the plain index, in 20 billion.
//!
//! The cells are split into a *rim* and an *inner* part, which each symmetry maps to themselves.
//! A band is the boards with one marking of the rim, in its least image, and balanced counts. Its
//! level is the rim's count of marks.
//!
//! The inner markings are listed by *orbits*: the 8 or 4 images of one marking, side by side, with
//! repeats. If `m` is an orbit's first marking, its slot `g` is the board `rim + g(m)`. Then:
//!
//! - A move on the rim gives a marking that some symmetry `s` makes least. So slot `g` leads to
//!   slot `s∘g` of the same orbit in that band: one shuffle of bytes, the same for a whole block.
//! - An inner move turns `m` into `h(n)`, where `n` is the first of another orbit. So slot `g`
//!   leads to slot `g∘h` of that orbit in this band: one shuffle for each orbit and move.
//!
//! On a row of three with `s` its mirror, the orbit of `X..` is `[X.., ..X]`. A rim move that needs
//! the mirror reads those two values the other way round.

mod inner;
mod lines;
pub mod rim;

use std::ops::Range;

use fearless_simd::{Bytes, Level, Select, Simd, SimdBase, i8x16, u8x16, u64x2};
use retrotab::internal::boards::symmetry::{MAX_IMAGES, Symmetries};
use retrotab::internal::boards::{Sides, by_turn, halves};
use retrotab::internal::{places, prefetch};
use retrotab::tictactoe::{MAX_CELLS, Rule, TicTacToe};
use rustc_hash::FxHashMap;

use crate::simd::dispatch;
use inner::Inner;
use lines::{Flags, Lines};
use rim::Rim;

/// This is greater than any value, because no cell starts more than four lines.
const NO_MOVE: i8 = i8::MAX;
const _: () = assert!(4 * MAX_CELLS < NO_MOVE as usize);

/// For each slot of an orbit, the slot of another that it reads. It repeats to fill any vector.
type Shuffle = [u8; 64];

pub struct FoldedKernel {
    game: TicTacToe,
    symmetries: Symmetries,
    rim: u32,
    inner: Inner,
    lines: Lines,
    /// The images of each cell.
    cell_images: Vec<[Sides; MAX_IMAGES]>,
    rim_shuffles: [Shuffle; MAX_IMAGES],
    inner_shuffles: [Shuffle; MAX_IMAGES],
}

/// A solved level.
pub struct Solved<'s> {
    pub values: &'s [i8],
    /// Where each band begins.
    pub starts: FxHashMap<Sides, usize>,
}

/// Buffers that a thread reuses from one band to the next.
#[derive(Default)]
pub struct Scratch {
    flags: Flags,
    /// The least image of each board that may need storing, and its score.
    pub boards: Vec<(Sides, i8)>,
}

/// The orbits of a band.
struct Band {
    rim: Sides,
    /// The starter's lead in the inner cells when the starter is to move.
    lead: i32,
    /// The orbits with the starter to move, and then those with the other side to move.
    blocks: [Range<usize>; 2],
    orbits: Range<usize>,
}

impl FoldedKernel {
    pub fn new(game: &TicTacToe, rim: &Rim) -> Self {
        let (symmetries, count) = (game.symmetries(), game.symmetries().count());
        let inner = Inner::new(rim.inner_cells, &symmetries);
        let cell_images: Vec<_> = (0..game.layout().cells)
            .map(|cell| symmetries.images(1 << cell))
            .collect();
        let after = |later: usize, earlier: usize| {
            let agrees = |both: usize| {
                let mut cells = cell_images.iter();
                cells.all(|images| images[both] == symmetries.images(images[earlier])[later])
            };
            (0..count)
                .find(|&both| agrees(both))
                .expect("symmetries form a group")
        };
        let shuffles = |read: &dyn Fn(usize, usize) -> usize| {
            std::array::from_fn(|by| {
                let slots: [_; MAX_IMAGES] = std::array::from_fn(|slot| read(by, slot));
                std::array::from_fn(|at| (at % 16 / count * count + slots[at % count]) as u8)
            })
        };
        FoldedKernel {
            game: *game,
            symmetries,
            rim: rim.cells,
            lines: Lines::new(game, &inner),
            inner,
            rim_shuffles: shuffles(&after),
            inner_shuffles: shuffles(&|by, slot| after(slot, by)),
            cell_images,
        }
    }

    #[inline(always)]
    fn band(&self, rim: Sides) -> Band {
        let [first, second] = halves(rim);
        let lead = second.count_ones() as i32 - first.count_ones() as i32;
        let blocks = [self.inner.with_lead(lead), self.inner.with_lead(lead + 1)];
        Band {
            rim,
            lead,
            orbits: blocks[0].start..blocks[1].end,
            blocks,
        }
    }

    /// The slots in a band.
    pub fn band_len(&self, rim: Sides) -> usize {
        self.band(rim).orbits.len() * self.symmetries.count()
    }

    /// Fills `values` with a band's scores, from the mover's side.
    pub fn solve(
        &self,
        vectors: Level,
        rim: Sides,
        next: &Solved<'_>,
        values: &mut [i8],
        scratch: &mut Scratch,
    ) {
        let (band, flags) = (self.band(rim), &mut scratch.flags);
        dispatch!(vectors, simd => {
            self.lines.flag(rim, band.orbits.clone(), flags);
            let mut can_end = [false; 2];
            for (side, can_end) in can_end.iter_mut().enumerate() {
                *can_end = self.follow_rim(simd, &band, side, next, values);
            }
            match self.symmetries.count() {
                4 => self.follow_inner::<_, 4>(simd, &band, can_end, &flags.ended, values),
                _ => self.follow_inner::<_, 8>(simd, &band, can_end, &flags.ended, values),
            }
        })
    }

    /// Sets each slot of a side's block to the least value that a move on the rim leads to. True if
    /// another such move makes a line on the rim, and so leads to no band.
    #[inline(always)]
    fn follow_rim<S: Simd>(
        &self,
        simd: S,
        band: &Band,
        side: usize,
        next: &Solved<'_>,
        values: &mut [i8],
    ) -> bool {
        let (block, count) = (&band.blocks[side], self.symmetries.count());
        let values =
            &mut values[(block.start - band.orbits.start) * count..][..block.len() * count];
        let (images, [first, second]) = (self.symmetries.images(band.rim), halves(band.rim));
        let (mut moves, mut len, mut can_end) =
            ([(&[][..], &self.rim_shuffles[0]); MAX_CELLS], 0, false);
        for cell in places((self.rim ^ first ^ second).into()) {
            let marked = |by: usize| {
                (
                    images[by] | self.cell_images[cell as usize][by] << (32 * side),
                    by,
                )
            };
            let (rim, by) = (1..MAX_IMAGES).map(marked).fold(marked(0), Ord::min);
            let Some(start) = next.starts.get(&rim) else {
                can_end = true;
                continue;
            };
            let slots = &next.values[start + (block.start - self.band(rim).orbits.start) * count..];
            (0..AHEAD)
                .step_by(64)
                .for_each(|line| prefetch(slots, line));
            moves[len] = (&slots[..values.len()], &self.rim_shuffles[by]);
            len += 1;
        }
        least_of(simd, values, &moves[..len]);
        can_end
    }

    /// Adds the inner moves, fullest boards first, and turns each slot into its score.
    #[inline(always)]
    fn follow_inner<S: Simd, const IMAGES: usize>(
        &self,
        simd: S,
        band: &Band,
        can_end: [bool; 2],
        ended: &[u8],
        values: &mut [i8],
    ) {
        let values = bytemuck::cast_slice_mut::<_, u8>(values)
            .as_chunks_mut::<IMAGES>()
            .0;
        let (rule, first) = (self.game.rule(), band.orbits.start);
        let load = |orbit: [u8; IMAGES]| {
            let bytes = std::array::from_fn(|at| if at < IMAGES { orbit[at] } else { 0 });
            u64x2::splat(simd, u64::from_ne_bytes(bytes)).bitcast::<i8x16<S>>()
        };
        let bits = i8x16::from_slice(
            simd,
            &[1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0],
        );
        for (marks, side, ply, empty_cells) in self.plies(band) {
            let lost = |empty_cells| i8x16::splat(simd, -rule.line_worth(empty_cells) as i8);
            let orbits = ply.orbits.start - first..ply.orbits.end - first;
            if empty_cells == 0 {
                self.score_full_boards(band, ply.orbits.clone(), &mut values[orbits]);
                continue;
            }
            let at_most = match can_end[side] {
                true => lost(empty_cells - 1),
                false => i8x16::splat(simd, NO_MOVE),
            };
            let (lost, mut unread) = (lost(empty_cells), &ply.moves[side][..]);
            for orbit in orbits {
                let moves;
                (moves, unread) = unread.split_at((self.inner.cells.count_ones() - marks) as usize);
                let mut least = load(values[orbit]).min(at_most);
                for step in moves {
                    let shuffle = &self.inner_shuffles[usize::from(step.image) % MAX_IMAGES];
                    let next = load(values[usize::from(step.orbit) - first]);
                    least = least.min(
                        next.swizzle_dyn_within_blocks(u8x16::from_slice(simd, &shuffle[..16])),
                    );
                }
                let goes_on = (bits & ended[orbit] as i8).simd_eq(0);
                let scores = goes_on.select(-least, lost).bitcast::<u8x16<S>>();
                values[orbit].copy_from_slice(&scores.as_slice()[..IMAGES]);
            }
        }
    }

    /// A band's plies, fullest first: the inner marks, the side to move, and all the empty cells.
    #[inline(always)]
    fn plies(&self, band: &Band) -> impl Iterator<Item = (u32, usize, &inner::Ply, u32)> {
        let (lead, open) = (band.lead, self.game.layout().cells - band.rim.count_ones());
        (0..self.inner.cells.count_ones() + 1)
            .rev()
            .filter_map(move |marks| {
                let side = (marks as i32 - lead).rem_euclid(2);
                let ply = self.inner.ply(marks, lead + side)?;
                Some((marks, side as usize, ply, open - marks))
            })
    }

    #[inline(never)]
    fn score_full_boards<const IMAGES: usize>(
        &self,
        band: &Band,
        orbits: Range<usize>,
        values: &mut [[u8; IMAGES]],
    ) {
        for (values, images) in values.iter_mut().zip(&self.inner.orbits[orbits]) {
            for (value, marks) in values.iter_mut().zip(images) {
                let [mine, theirs] = halves(by_turn(band.rim | marks))
                    .map(|marks| i64::from(self.game.counted_lines(marks)));
                *value = ((mine - theirs) * self.game.rule().line_worth(0)) as u8;
            }
        }
    }

    /// Lists the boards of the band that was just solved. It leaves out most of those whose scores
    /// follow from the rules.
    pub fn list(&self, rim: Sides, values: &[i8], scratch: &mut Scratch) {
        let (band, count) = (self.band(rim), self.symmetries.count());
        let (rule, Scratch { flags, boards }) = (self.game.rule(), scratch);
        boards.resize(values.len() + 1, (0, 0));
        let mut len = 0;
        for (_, _, ply, empty_cells) in self.plies(&band) {
            let win_in_3 = match (rule, empty_cells.checked_sub(3)) {
                (Rule::Classic, Some(left)) => rule.line_worth(left) as i8,
                _ => NO_MOVE,
            };
            for orbit in ply.orbits.clone() {
                let nth = orbit - band.orbits.start;
                for image in places((self.inner.distinct[orbit] & !flags.told[nth]).into()) {
                    let score = values[nth * count + image as usize];
                    boards[len] = (rim | self.inner.orbits[orbit][image as usize], score);
                    len += usize::from(score != win_in_3);
                }
            }
        }
        boards.truncate(len);
        // Where a symmetry leaves the rim as it is, the band has several images of a board.
        if self.symmetries.images(rim)[1..count].contains(&rim) {
            boards.retain(|&(board, _)| self.symmetries.least(board, self.rim) == board);
        }
    }
}

/// How many bytes to prefetch. A block is too short for the processor's own prefetcher to start.
const AHEAD: u64 = 512;

/// Sets each slot to the least that it reads from the blocks, each through its shuffle.
#[inline(always)]
fn least_of<S: Simd>(simd: S, values: &mut [i8], moves: &[(&[i8], &Shuffle)]) {
    let lanes = S::i8s::LEN;
    let Some(last) = values.len().checked_sub(lanes) else {
        for (slot, value) in values.iter_mut().enumerate() {
            let read = |(next, shuffle): &(&[i8], &Shuffle)| {
                next[slot / 16 * 16 + usize::from(shuffle[slot % 16])]
            };
            *value = moves.iter().map(read).fold(NO_MOVE, i8::min);
        }
        return;
    };
    // The last vector overlaps the one before, by whole orbits.
    for step in 0..values.len().div_ceil(lanes) {
        let at = last.min(step * lanes);
        let mut least = S::i8s::splat(simd, NO_MOVE);
        for (next, shuffle) in moves {
            let next = &next[at..at + lanes];
            prefetch(next, AHEAD);
            let shuffle = S::u8s::from_slice(simd, &shuffle[..lanes]);
            least = least.min(S::i8s::from_slice(simd, next).swizzle_dyn_within_blocks(shuffle));
        }
        least.store_slice(&mut values[at..at + lanes]);
    }
}
