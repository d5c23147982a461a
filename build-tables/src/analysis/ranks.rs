//! Numbers the *candidates* of a ply. Those are the ways to take that many cells in turn, whether
//! or not the game would have ended earlier.
//!
//! Where lines are short, play reaches very few of them. So a board's positions are listed by adding
//! one mark at a time, and no more are added to a set of marks that no side can hold.

use std::ops::Range;

use retrotab::built_in::{BuiltIn, Form};
use retrotab::internal::staircase::{choose, unrank};
use retrotab::internal::{low_ones, places};

const CANDIDATES_A_RUN: u64 = 1 << 13;
/// More than any grid has.
const MOST_ROWS: usize = 64;

/// Some of one ply's candidates.
#[derive(Clone)]
pub struct Run {
    pub ply: usize,
    part: Candidates,
}

#[derive(Clone)]
enum Candidates {
    Ranks(Range<u64>),
    /// The boards on which the starter has one of these sets of cells.
    Starters(Vec<u32>),
}

impl Run {
    /// The same candidates, in the smallest runs that are worth listing apart.
    pub fn split(self) -> Vec<Run> {
        let (ply, Candidates::Starters(sets)) = (self.ply, &self.part) else {
            return vec![self];
        };
        let parts = sets.iter().map(|&set| Candidates::Starters(vec![set]));
        parts.map(|part| Run { ply, part }).collect()
    }
}

#[derive(Clone)]
pub struct Ranks<G> {
    pub game: G,
    /// For row lengths: by the rows, the longest that one may be, and the sum, the ways to fill them.
    ways: Vec<Vec<Vec<u64>>>,
}

impl<G: BuiltIn> Ranks<G> {
    pub fn new(game: &G) -> Self {
        let mut ranks = Ranks {
            game: game.clone(),
            ways: Vec::new(),
        };
        for rows in (0..=game.rows()).filter(|_| G::FORM == Form::RowLengths) {
            ranks.ways.push(Vec::new());
            for longest in 0..=game.columns() {
                let ways = (0..=rows * longest).map(|sum| match sum {
                    0 => 1,
                    _ => {
                        let rest = sum.checked_sub(longest);
                        ranks.ways(rows, longest - 1, sum)
                            + rest.map_or(0, |rest| ranks.ways(rows - 1, longest, rest))
                    }
                });
                let ways = ways.collect();
                ranks.ways[rows].push(ways);
            }
        }
        ranks
    }

    fn ways(&self, rows: usize, longest: usize, sum: usize) -> u64 {
        self.ways[rows][longest].get(sum).copied().unwrap_or(0)
    }

    pub fn cells(&self) -> usize {
        self.game.rows() * self.game.columns()
    }

    pub fn count(&self, ply: usize) -> u64 {
        match G::FORM {
            Form::Cells => self.ways_of_sides(ply).into_iter().product(),
            Form::RowLengths => self.ways(self.game.rows(), self.game.columns(), ply),
        }
    }

    /// The ways to mark cells for the starter, and then for the other side.
    fn ways_of_sides(&self, ply: usize) -> [u64; 2] {
        let (cells, first, second) = (self.cells() as u32, ply.div_ceil(2) as u32, ply as u32 / 2);
        [choose(cells, first), choose(cells - first, second)]
    }

    /// All of a ply, in the order of the ranks.
    pub fn runs(&self, ply: usize) -> Box<dyn Iterator<Item = Run> + Send + Sync> {
        if G::FORM == Form::RowLengths {
            let count = self.count(ply);
            let starts = (0..count.div_ceil(CANDIDATES_A_RUN)).map(|nth| nth * CANDIDATES_A_RUN);
            let parts =
                starts.map(move |at| Candidates::Ranks(at..count.min(at + CANDIDATES_A_RUN)));
            return Box::new(parts.map(move |part| Run { ply, part }));
        }
        let (mut sets, all) = (Vec::new(), low_ones(self.cells() as u32));
        let (marks, has_moved_last) = (ply.div_ceil(2) as u32, ply % 2 == 1);
        let keep = &mut |set| sets.push(set as u32);
        self.each_held(0, all, marks, has_moved_last, keep);
        let each = CANDIDATES_A_RUN.div_ceil(self.ways_of_sides(ply)[1]) as usize;
        Box::new((0..sets.len()).step_by(each).map(move |at| {
            let part = Candidates::Starters(sets[at..sets.len().min(at + each)].to_vec());
            Run { ply, part }
        }))
    }

    /// Visits the positions that play reaches in a run.
    #[inline]
    pub fn visit(&self, Run { ply, part }: &Run, mut visit: impl FnMut(G::Position)) {
        match part {
            Candidates::Ranks(ranks) => {
                (ranks.clone().filter_map(|rank| self.position(*ply, rank))).for_each(visit);
            }
            Candidates::Starters(sets) => {
                for first in sets.iter().copied().map(u64::from) {
                    let free = first ^ low_ones(self.cells() as u32);
                    self.each_held(0, free, *ply as u32 / 2, ply % 2 == 0, &mut |second| {
                        self.game
                            .with_marks(first, second)
                            .into_iter()
                            .for_each(&mut visit);
                    });
                }
            }
        }
    }

    /// Visits, in ascending order, each set that a side can hold and that is `held` and so many
    /// `more` of the `free` cells.
    fn each_held(
        &self,
        held: u64,
        free: u64,
        more: u32,
        has_moved_last: bool,
        visit: &mut impl FnMut(u64),
    ) {
        if more == 0 {
            return visit(held);
        }
        for highest in places(free).skip(more as usize - 1) {
            let (held, below) = (held | 1 << highest, free & low_ones(highest));
            match self.game.can_be_held(held, has_moved_last) {
                true if more == 1 => visit(held),
                true => self.each_held(held, below, more - 1, has_moved_last, visit),
                false => {}
            }
        }
    }

    /// The candidate of this rank, if play reaches it. On a board a rank counts the starter's ways,
    /// and within each those of the other side.
    #[inline]
    pub fn position(&self, ply: usize, rank: u64) -> Option<G::Position> {
        let game = &self.game;
        if G::FORM == Form::RowLengths {
            let lengths = &mut [0; MOST_ROWS][..game.rows()];
            self.fill(ply, rank, lengths);
            return game.read(lengths, None).ok();
        }
        let ([_, ways], cells) = (self.ways_of_sides(ply), self.cells() as u32);
        let (firsts, seconds) = (ply.div_ceil(2) as u32, ply as u32 / 2);
        let first = unrank(rank / ways, cells, firsts);
        game.can_be_held(first, ply % 2 == 1).then_some(())?;
        let among_free = unrank(rank % ways, cells - firsts, seconds);
        let free = places(first ^ low_ones(cells)).enumerate();
        let second = free
            .map(|(nth, cell)| (among_free >> nth & 1) << cell)
            .sum();
        game.can_be_held(second, ply.is_multiple_of(2))
            .then_some(())?;
        game.with_marks(first, second)
    }

    #[inline]
    fn fill(&self, mut sum: usize, mut rank: u64, lengths: &mut [i8]) {
        let (rows, mut longest) = (lengths.len(), self.game.columns());
        for (row, length) in lengths.iter_mut().enumerate() {
            while longest > 0 {
                let shorter = self.ways(rows - row, longest - 1, sum);
                if let Some(rest) = rank.checked_sub(shorter) {
                    rank = rest;
                    break;
                }
                longest -= 1;
            }
            (*length, sum) = (longest as i8, sum - longest);
        }
    }
}
