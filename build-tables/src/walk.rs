//! Listing all that play reaches, by playing. It shares nothing with the solver.

use std::collections::{BTreeMap, VecDeque};

use retrotab::AnyTable;
use retrotab::any::Position;
use retrotab::internal::Playable;
use rustc_hash::FxHashSet;

use crate::{VerifyError, machine};

const POSITIONS_A_RUN: usize = 1 << 10;
/// About what a waiting position takes on the heap.
const STATE_BYTES: usize = 64;

/// One position for each key, in runs: tier by tier, and breadth first within a tier. A tier that
/// has been listed leaves memory.
pub fn reached(table: &AnyTable<'_>) -> impl Iterator<Item = Result<Vec<Position>, VerifyError>> {
    let mut walk = Walk::default();
    let mut starts = Some(table.starts());
    std::iter::from_fn(move || {
        let mut starts = starts.take().into_iter().flatten();
        let run =
            (starts.try_for_each(|start| walk.add(start?, 0))).and_then(|()| walk.next_run(table));
        run.inspect_err(|_| walk.tiers.clear()).transpose()
    })
}

#[derive(Default)]
struct Walk {
    tiers: BTreeMap<u64, Tier>,
    listed: u64,
}

#[derive(Default)]
struct Tier {
    seen: FxHashSet<u128>,
    waiting: VecDeque<Position>,
}

impl Walk {
    fn next_run(&mut self, table: &AnyTable<'_>) -> Result<Option<Vec<Position>>, VerifyError> {
        let Some(mut lowest) = self.tiers.first_entry() else {
            return Ok(None);
        };
        let (now, waiting) = (*lowest.key(), &mut lowest.get_mut().waiting);
        let run = Vec::from_iter(waiting.drain(..POSITIONS_A_RUN.min(waiting.len())));
        for position in &run {
            (table.game().steps(position)?).try_for_each(|step| self.add(step.next, now))?;
        }
        if self.tiers[&now].waiting.is_empty() {
            self.tiers.remove(&now);
        }
        self.listed += run.len() as u64;
        Ok(Some(run))
    }

    /// Rules whose tiers fall made no table, but the walk must end all the same. So no position
    /// goes below the tier that is being listed `now`.
    fn add(&mut self, position: Position, now: u64) -> Result<(), VerifyError> {
        let tier = self.tiers.entry(position.node().tier.max(now)).or_default();
        if tier.seen.len() == tier.seen.capacity() || tier.waiting.len() == tier.waiting.capacity()
        {
            let listed = self.listed;
            tier.grow().ok_or(VerifyError::NotEnoughMemory { listed })?;
        }
        if tier.seen.insert(position.node().key) {
            tier.waiting.push_back(position);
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
        let queue = self.waiting.len() * (size_of::<Position>() + STATE_BYTES);
        machine::check_memory((set + queue) as u64).ok()?;
        self.seen.try_reserve(1).ok()?;
        self.waiting.try_reserve(1).ok()
    }
}
