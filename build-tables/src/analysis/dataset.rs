//! The positions that play reaches in a built-in game: listed, drawn at random, or counted. It has
//! billions of them, so this works with the game's own types.
//!
//! Each ply's candidates are numbered in `ranks`. A draw tries random numbers until it meets one that
//! play reaches, so each is exactly as likely as any other.
#![allow(missing_docs, reason = "it is hidden, and no part of the API")]

use retrotab::built_in::BuiltIn;
use retrotab::internal::Random;
use retrotab::{Table, Worth};

use super::AnalysisError;
use super::error::{check_room, check_time};
use super::ranks::{Ranks, Run};
use crate::workers::Workers;

const RUNS_A_THREAD: usize = 16;
/// After so many misses in a row, the positions are so rare that it is quicker to count them.
const PATIENCE: u32 = 1 << 14;

/// How the positions of a ply end under best play, for the maximiser.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub ply: usize,
    pub finished: u64,
    /// Losses, draws and wins.
    pub by_sign: [u64; 3],
}

pub struct Dataset<G> {
    ranks: Ranks<G>,
    /// Each ply, with the count of its candidates.
    plies: Vec<(usize, u64)>,
    distinct: bool,
}

impl<G: BuiltIn> Dataset<G> {
    /// Of one ply or of all. If `distinct`, only canonical positions are in it.
    pub fn new(game: &G, ply: Option<usize>, distinct: bool) -> Result<Self, AnalysisError> {
        let ranks = Ranks::new(game);
        let plies = match (ply, ranks.cells()) {
            (None, last) => 0..=last,
            (Some(found), last) if found > last => {
                return Err(AnalysisError::NoSuchPly { found, last });
            }
            (Some(ply), _) => ply..=ply,
        };
        Ok(Dataset {
            plies: plies.map(|ply| (ply, ranks.count(ply))).collect(),
            ranks,
            distinct,
        })
    }

    fn candidates(&self) -> u64 {
        self.plies.iter().map(|&(_, count)| count).sum()
    }

    pub(super) fn game(&self) -> &G {
        &self.ranks.game
    }

    #[inline]
    fn has(&self, position: G::Position) -> bool {
        !self.distinct || self.game().canonical(position) == position
    }

    /// The whole listing, ply by ply, in pieces for threads.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> + use<G> {
        let ranks = self.ranks.clone();
        (self.plies.clone().into_iter()).flat_map(move |(ply, _)| ranks.runs(ply))
    }

    pub(crate) fn positions(&self, run: &Run) -> Vec<G::Position> {
        let mut positions = Vec::new();
        self.ranks.visit(run, |position| {
            if self.has(position) {
                positions.push(position);
            }
        });
        positions
    }

    /// Works on the listing on all cores, and hands the results to `take` in order.
    pub fn list<R: Send, E>(
        &self,
        work: impl Fn(usize, Vec<G::Position>) -> R + Sync,
        take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |run: Run| work(run.ply, self.positions(&run));
        Workers::new(None).stream(self.runs(), RUNS_A_THREAD, work, take)
    }

    /// About how many positions there are.
    pub(crate) fn likely(&self) -> u64 {
        let (mut random, tries) = (Random(0), self.candidates().min(PATIENCE.into()));
        let hits = (0..tries).filter_map(|_| self.attempt(&mut random)).count();
        (hits as u128 * u128::from(self.candidates()) / u128::from(tries)) as u64
    }

    /// The same, if memory has so many bytes for each.
    pub fn check_room(&self, bytes_each: usize) -> Result<u64, AnalysisError> {
        let likely = self.likely();
        check_room(likely, bytes_each).map(|()| likely)
    }

    fn attempt(&self, random: &mut Random) -> Option<G::Position> {
        let mut rank = random.below(self.candidates());
        for &(ply, count) in &self.plies {
            if rank < count {
                return self.ranks.position(ply, rank).filter(|&it| self.has(it));
            }
            rank -= count;
        }
        None
    }

    /// Independent draws without end, or until an error. `go_on` is called while a draw takes long.
    pub fn draws<E: From<AnalysisError>>(
        &self,
        seed: u64,
        mut go_on: impl FnMut() -> Result<(), E>,
    ) -> impl Iterator<Item = Result<G::Position, E>> {
        let (mut random, mut counted) = (Random(seed), Vec::new());
        std::iter::repeat_with(move || {
            if counted.is_empty() {
                if let Some(position) = (0..PATIENCE).find_map(|_| self.attempt(&mut random)) {
                    return Ok(position);
                }
                counted = self.counted_runs(&mut go_on)?;
            }
            let ply = self.plies[0].0;
            let (_, total) = counted.last().ok_or(AnalysisError::Empty { ply })?;
            let nth = random.below(*total);
            let (run, end) = &counted[counted.partition_point(|&(_, end)| end <= nth)];
            let positions = self.positions(run);
            Ok(positions[positions.len() - (end - nth) as usize])
        })
    }

    /// Each short run that has positions, with the count of those in it and before it.
    fn counted_runs<E>(
        &self,
        go_on: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<Vec<(Run, u64)>, E> {
        let count = |run: Run| {
            let counts = (run.split().into_iter()).map(|run| (self.positions(&run).len(), run));
            Vec::from_iter(counts.filter(|&(count, _)| count > 0))
        };
        let (mut counted, mut total) = (Vec::new(), 0);
        Workers::new(None).stream(self.runs(), RUNS_A_THREAD, count, |counts| {
            for (count, run) in counts {
                total += count as u64;
                counted.push((run, total));
            }
            go_on()
        })?;
        Ok(counted)
    }

    /// A tally for each ply. `go_on` is called as the work goes on.
    pub fn census<E: From<AnalysisError>>(
        &self,
        table: &Table<'_, G>,
        mut go_on: impl FnMut() -> Result<(), E>,
    ) -> Result<Vec<Tally>, E> {
        check_time(self.likely())?;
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
                tally.finished += u64::from(self.game().moves(position).next().is_none());
            }
            Ok::<_, AnalysisError>(tally)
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
