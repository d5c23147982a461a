//! Listing all that play reaches, by playing. It shares nothing with the solver.

use std::collections::{BTreeMap, VecDeque};

use retrotab::{AnyTable, Error};
use rustc_hash::FxHashSet;

use super::AnalysisError;
use super::trail::Reached;
use crate::machine;
use crate::workers::Workers;

const POSITIONS_A_RUN: usize = 1 << 11;
const POSITIONS_A_TASK: usize = 1 << 8;
/// About what a waiting position takes on the heap, with its trail.
const STATE_BYTES: usize = 128;

/// Gives one position for each key: tier by tier, and breadth first within a
/// tier. A tier that has been listed leaves memory.
pub struct Walk {
    tiers: BTreeMap<u64, Tier>,
    /// With this it gives only the positions whose shortest way from a start has so many moves.
    ply: Option<usize>,
    has_transients: bool,
    listed: u64,
}

#[derive(Default)]
struct Tier {
    seen: FxHashSet<u128>,
    waiting: VecDeque<Reached>,
}

impl Walk {
    pub fn new(
        table: &AnyTable<'_>,
        ply: Option<usize>,
        keeps_trails: bool,
        has_transients: bool,
    ) -> Result<Walk, AnalysisError> {
        let (tiers, listed) = (BTreeMap::new(), 0);
        let mut walk = Walk {
            tiers,
            ply,
            has_transients,
            listed,
        };
        for (nth, start) in table.starts().enumerate() {
            let start = start?;
            let text = keeps_trails.then(|| match nth {
                0 => Ok("start".into()),
                _ => table.rules().line(&start),
            });
            walk.add(Reached::start(start, text.transpose()?), 0)?;
        }
        Ok(walk)
    }

    /// Some more positions, though perhaps none. It is `None` at the end.
    pub fn next_run(
        &mut self,
        table: &AnyTable<'_>,
        workers: &Workers,
    ) -> Result<Option<Vec<Reached>>, AnalysisError> {
        let mut run = Vec::new();
        while run.len() < POSITIONS_A_RUN
            && let Some(mut lowest) = self.tiers.first_entry()
        {
            let (now, waiting) = (*lowest.key(), &mut lowest.get_mut().waiting);
            let taken = Vec::from_iter(waiting.drain(..POSITIONS_A_RUN.min(waiting.len())));
            let tasks = taken.chunks(POSITIONS_A_TASK).collect();
            for unseen in workers.map(tasks, |task| self.unseen_after(table, task, now)) {
                unseen?.into_iter().try_for_each(|it| self.add(it, now))?;
            }
            if self.tiers[&now].waiting.is_empty() {
                self.tiers.remove(&now);
            }
            run.extend(taken);
        }
        self.listed += run.len() as u64;
        let is_over = run.is_empty();
        run.retain(|it| match self.ply {
            Some(_) => self.is_last(it),
            None => self.has_transients || !it.position.node().is_transient,
        });
        Ok((!is_over).then_some(run))
    }

    fn is_last(&self, reached: &Reached) -> bool {
        self.ply == Some(reached.plies as usize)
    }

    /// Rules whose tiers fall made no table, but the walk must end all the same. So no position
    /// goes below the tier that is being listed `now`. Only a single tier is breadth first throughout.
    fn tier_of(&self, tier: u64, now: u64) -> u64 {
        if self.ply.is_some() { 0 } else { tier.max(now) }
    }

    fn unseen_after(
        &self,
        table: &AnyTable<'_>,
        task: &[Reached],
        now: u64,
    ) -> Result<Vec<Reached>, Error> {
        let (mut unseen, mut keys) = (Vec::new(), FxHashSet::default());
        for from in task.iter().filter(|from| !self.is_last(from)) {
            for next in from.successors(table)? {
                let node = next.position.node();
                let tier = self.tiers.get(&self.tier_of(node.tier, now));
                if tier.is_none_or(|tier| !tier.seen.contains(&node.key)) && keys.insert(node.key) {
                    unseen.push(next);
                }
            }
        }
        Ok(unseen)
    }

    fn add(&mut self, reached: Reached, now: u64) -> Result<(), AnalysisError> {
        let node = *reached.position.node();
        let tier = self.tier_of(node.tier, now);
        let tier = self.tiers.entry(tier).or_default();
        if tier.seen.len() == tier.seen.capacity() || tier.waiting.len() == tier.waiting.capacity()
        {
            let listed = self.listed;
            (tier.grow()).ok_or(AnalysisError::NotEnoughMemory { listed })?;
        }
        if tier.seen.insert(node.key) {
            tier.waiting.push_back(reached);
        }
        Ok(())
    }
}

impl Tier {
    /// `None` if there is no room.
    #[cold]
    fn grow(&mut self) -> Option<()> {
        // Either may double, and the set has a byte and some slack for each key.
        let set = self.seen.len() * (size_of::<u128>() + 1) * 16 / 7;
        let queue = self.waiting.len() * (2 * size_of::<Reached>() + STATE_BYTES);
        machine::check_memory((set + queue) as u64).ok()?;
        self.seen.try_reserve(1).ok()?;
        self.waiting.try_reserve(1).ok()
    }
}
