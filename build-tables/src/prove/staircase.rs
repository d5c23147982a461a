//! The proof of a `tiny` staircase, which stores best moves and only a few values.
//!
//! A probe follows the stored moves to a *stop*, whose value is stored. So the table is right if
//! every stored move is the first of the best, and every stop has its true value. This works the
//! true values out from the rules, level by level from the end, and keeps two levels of them.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use fearless_simd::Level;
use retrotab::internal::tiny_staircase::Reader;
use retrotab::internal::tiny_staircase::stops::PERIOD;
use retrotab::staircase::Table;
use retrotab::{Game, GridGame, Index};

use super::{VerifyError, prove};
use crate::progress::Watcher;
use crate::simd::dispatch;
use crate::workers::Workers;
use crate::{Progress, machine};

/// Of the positions that are no stops, one in so many is probed all the same, to test the walk.
const WALKED_ONCE_IN: u64 = 61;
const BANDS_A_TASK: usize = 16;
const TASKS_A_ROUND: usize = 256;

/// The true value of each slot of a block, from the first player's side.
type Values = Box<[i64]>;

pub struct Levels<'t> {
    table: &'t Table<'t>,
    /// The bands of each level. A band is a block for each side, and no move leaves it for another
    /// band of its level.
    bands: Vec<Vec<u64>>,
    /// For each block. It is empty outside the two latest levels.
    proved: Vec<Values>,
}

impl<'t> Levels<'t> {
    /// `None` if two levels would not fit in memory.
    pub fn of(table: &'t Table<'t>) -> Option<Self> {
        let (game, levels) = (table.game(), table.game().levels() as usize);
        let lists = game.blocks() * (size_of::<Values>() + size_of::<u64>()) as u64;
        machine::check_memory(lists).ok()?;
        let (mut bands, mut slots) = (vec![Vec::new(); levels], vec![0; levels]);
        for band in 0..game.blocks() / 2 {
            let len = game.block_len(2 * band) + game.block_len(2 * band + 1);
            if len > 0 {
                let level = game.level_of(2 * band) as usize;
                bands[level].push(band);
                slots[level] += len;
            }
        }
        let widest = slots.into_iter().max().unwrap_or(0);
        machine::check_memory(lists + 2 * widest * size_of::<i64>() as u64).ok()?;
        let proved = vec![Values::default(); game.blocks() as usize];
        Some(Levels {
            table,
            bands,
            proved,
        })
    }

    pub fn prove(mut self, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        let (workers, positions) = (Workers::new(None), self.table.file().positions());
        let (mut done, mut later, vectors) = (0, Vec::new(), Level::new());
        while let Some(level) = self.bands.pop() {
            for round in level.chunks(BANDS_A_TASK * TASKS_A_ROUND) {
                let prove_band = |&band: &u64| dispatch!(scalar: vectors, self.band(band));
                let work = |task: &[u64]| Vec::from_iter(task.iter().map(prove_band));
                let results = workers.map(round.chunks(BANDS_A_TASK).collect(), work);
                for (&band, blocks) in round.iter().zip(results.into_iter().flatten()) {
                    for (block, values) in (2 * band as usize..).zip(blocks?) {
                        done += values.len() as u64;
                        self.proved[block] = values;
                    }
                }
                if let ControlFlow::Break(()) =
                    watcher(Progress::of_slots(done, positions, positions))
                {
                    return Err(VerifyError::Stopped);
                }
            }
            for band in std::mem::replace(&mut later, level) {
                self.proved[2 * band as usize..][..2].fill(Values::default());
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn band(&self, band: u64) -> Result<[Values; 2], VerifyError> {
        let (table, game) = (self.table, self.table.game());
        let blocks = [2 * band, 2 * band + 1];
        let mut values = blocks.map(|block| Values::from(vec![0; game.block_len(block) as usize]));
        let (reader, mut profiles) = (Reader::new(game, table.source())?, Vec::new());
        // `collect` would not be inlined, and so would count bits without the processor's help.
        for block in blocks {
            for each in game.positions_in(block, 0..game.block_len(block)).zip(0..) {
                profiles.push(each);
            }
        }
        profiles.sort_unstable_by_key(|(profile, _)| Reverse(profile.taken()));
        for (profile, slot) in profiles {
            let (mover, mut best, mut first_best) = (profile.to_move(), i64::MIN, None);
            for step in game.moves(profile) {
                let Index { block, slot } = game.index(step.next);
                let next = match block / 2 == band {
                    true => &values[block as usize % 2],
                    false => &self.proved[block as usize],
                };
                let for_mover = mover.orient(step.score + next[slot as usize]);
                if for_mover > best {
                    (best, first_best) = (for_mover, Some(step.action));
                }
            }
            let value = first_best.map_or(0, |_| mover.orient(best));
            values[mover as usize][slot as usize] = value;

            let left = game.rows() * game.columns() - profile.taken();
            let is_probed =
                left % PERIOD as usize == 0 || (band + slot).is_multiple_of(WALKED_ONCE_IN);
            if reader.best_cell(profile)? != first_best
                || (is_probed && table.value(profile)? != value)
            {
                // All that follows is right, so the plain proof of this position says what is wrong.
                prove(table, profile)?;
                let position = profile.to_string();
                return Err(VerifyError::WrongMove { position });
            }
        }
        Ok(values)
    }
}
