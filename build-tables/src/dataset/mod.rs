//! The positions that play reaches in a built-in game: listed, drawn at random, or counted. For the
//! command and the Python package alone.
//!
//! Each ply's candidates are numbered in `ranks`. A listing keeps those that play reaches, and a draw
//! tries random numbers until it meets one, so each is exactly as likely as any other.
#![allow(missing_docs, reason = "it is hidden, and no part of the API")]

mod ranks;

use std::ops::Range;

use retrotab::built_in::BuiltIn;
use retrotab::internal::Random;
use retrotab::{Table, Worth};

use crate::workers::Workers;
use crate::{ByteCount, machine};
use ranks::Ranks;

const RANKS_A_RUN: u64 = 1 << 13;
const RUNS_A_THREAD: usize = 16;
/// After so many misses in a row, the positions are so rare that it is quicker to list them.
const PATIENCE: u32 = 1 << 14;
/// A census of more would take over ten minutes on two cores.
const MOST_COUNTED: u64 = 10_000_000_000;

#[derive(Debug, thiserror::Error)]
pub enum DatasetError {
    #[error("expected a ply from 0 to {last}, found {found}")]
    NoSuchPly { found: usize, last: usize },
    #[error("no game is still going at ply {ply}, so there is nothing to draw")]
    Empty { ply: usize },
    #[error(
        "about {likely} positions would take {}, and {} is available; go by ply, or sample",
        ByteCount(*needed), ByteCount(*available)
    )]
    TooLarge {
        likely: u64,
        needed: u64,
        available: u64,
    },
    #[error(
        "a census takes up to {MOST_COUNTED} positions, and there are {found}; go by ply, or sample"
    )]
    TooLong { found: u64 },
    #[error(transparent)]
    Table(#[from] retrotab::Error),
}

/// How the positions of a ply end under best play, for the maximiser.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub ply: usize,
    pub finished: u64,
    /// Losses, draws and wins.
    pub by_sign: [u64; 3],
}

/// Some ranks of one ply.
pub struct Run(usize, Range<u64>);

pub struct Dataset<'g, G> {
    game: &'g G,
    ranks: Ranks<'g, G>,
    /// Each ply, with the count of its candidates.
    plies: Vec<(usize, u64)>,
    distinct: bool,
}

impl<'g, G: BuiltIn> Dataset<'g, G> {
    /// Of one ply or of all. If `distinct`, only canonical positions are in it.
    pub fn new(game: &'g G, ply: Option<usize>, distinct: bool) -> Result<Self, DatasetError> {
        let ranks = Ranks::new(game);
        let plies = match (ply, ranks.cells()) {
            (None, last) => 0..=last,
            (Some(found), last) if found > last => {
                return Err(DatasetError::NoSuchPly { found, last });
            }
            (Some(ply), _) => ply..=ply,
        };
        Ok(Dataset {
            game,
            plies: plies.map(|ply| (ply, ranks.count(ply))).collect(),
            ranks,
            distinct,
        })
    }

    fn candidates(&self) -> u64 {
        self.plies.iter().map(|&(_, count)| count).sum()
    }

    #[inline]
    fn visit(&self, Run(ply, ranks): Run, mut visit: impl FnMut(G::Position)) {
        self.ranks.visit(ply, ranks, |position| {
            if !self.distinct || self.game.canonical(position) == position {
                visit(position);
            }
        });
    }

    /// The whole listing, ply by ply, in pieces for threads.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.plies.iter().flat_map(|&(ply, count)| {
            let starts = (0..count.div_ceil(RANKS_A_RUN)).map(|nth| nth * RANKS_A_RUN);
            starts.map(move |start| Run(ply, start..count.min(start + RANKS_A_RUN)))
        })
    }

    pub fn positions(&self, run: Run) -> Vec<G::Position> {
        let mut positions = Vec::new();
        self.visit(run, |position| positions.push(position));
        positions
    }

    /// Works on the listing on all cores, and hands the results to `take` in order.
    pub fn list<R: Send, E>(
        &self,
        work: impl Fn(usize, Vec<G::Position>) -> R + Sync,
        take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |run: Run| work(run.0, self.positions(run));
        Workers::new(None).stream(self.runs(), RUNS_A_THREAD, work, take)
    }

    /// About how many positions there are, if memory has so many bytes for each.
    pub fn check_room(&self, bytes_each: usize) -> Result<u64, DatasetError> {
        let mut random = Random(0);
        let hits = (0..PATIENCE).filter_map(|_| self.attempt(&mut random));
        let share = hits.count() as f64 / f64::from(PATIENCE);
        let likely = (share * self.candidates() as f64) as u64;
        check_room(likely, bytes_each).map(|()| likely)
    }

    fn attempt(&self, random: &mut Random) -> Option<G::Position> {
        let (mut rank, mut found) = (random.below(self.candidates()), None);
        for &(ply, count) in &self.plies {
            if rank < count {
                self.visit(Run(ply, rank..rank + 1), |it| found = Some(it));
                break;
            }
            rank -= count;
        }
        found
    }

    /// Independent draws without end, or until an error.
    pub fn draws(&self, seed: u64) -> impl Iterator<Item = Result<G::Position, DatasetError>> {
        let (mut random, mut listed) = (Random(seed), Vec::new());
        std::iter::repeat_with(move || {
            if listed.is_empty() {
                if let Some(position) = (0..PATIENCE).find_map(|_| self.attempt(&mut random)) {
                    return Ok(position);
                }
                let keep = |run: Vec<G::Position>| {
                    listed.extend(run);
                    Ok::<_, DatasetError>(())
                };
                self.list(|_, positions| positions, keep)?;
            }
            match listed.len() as u64 {
                0 => Err(DatasetError::Empty {
                    ply: self.plies[0].0,
                }),
                len => Ok(listed[random.below(len) as usize]),
            }
        })
    }

    /// A tally for each ply. `go_on` is called as the work goes on.
    pub fn census<E: From<DatasetError>>(
        &self,
        table: &Table<'_, G>,
        mut go_on: impl FnMut() -> Result<(), E>,
    ) -> Result<Vec<Tally>, E> {
        if let found @ MOST_COUNTED.. = self.candidates() {
            return Err(DatasetError::TooLong { found }.into());
        }
        let empty = |ply| Tally {
            ply,
            ..Tally::default()
        };
        let count = |ply, positions: Vec<G::Position>| {
            let mut tally = empty(ply);
            for (&position, value) in positions
                .iter()
                .zip(table.values(positions.iter().copied()))
            {
                let worth: Worth = value?.into();
                tally.by_sign[(1 + worth.number().signum()) as usize] += 1;
                tally.finished += u64::from(self.game.moves(position).next().is_none());
            }
            Ok::<_, DatasetError>(tally)
        };
        let mut tallies = Vec::from_iter(self.plies.iter().map(|&(ply, _)| empty(ply)));
        self.list(count, |part| {
            let part = part?;
            let tally = &mut tallies[part.ply - self.plies[0].0];
            tally.finished += part.finished;
            tally.by_sign = std::array::from_fn(|nth| tally.by_sign[nth] + part.by_sign[nth]);
            go_on()
        })?;
        Ok(tallies)
    }
}

/// Refuses so many positions if memory lacks so many bytes for each.
pub fn check_room(likely: u64, bytes_each: usize) -> Result<(), DatasetError> {
    let needed = likely.saturating_mul(bytes_each as u64);
    match machine::available_memory().unwrap_or(isize::MAX as u64) {
        available if available < needed => Err(DatasetError::TooLarge {
            likely,
            needed,
            available,
        }),
        _ => Ok(()),
    }
}
