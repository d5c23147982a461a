//! What a build will take, worked out before any of it is spent.

use std::fmt;

use retrotab::Game;
use retrotab::internal::block::{Entry, Stored};
use retrotab::internal::{chunk, header};

/// The slots in a wave: enough to hide its start and end, few enough to hold packed in memory.
pub const WAVE_SLOTS: usize = 1 << 22;

/// What a build needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The positions that the table will answer.
    pub positions: u64,
    /// The bytes of memory that building to a file takes at its peak.
    pub memory: u64,
    /// The bytes of the table: an estimate, as the values' spread is not known until they are solved.
    pub disk: u64,
}

/// What a kernel knows of its job in advance.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The slots in all blocks.
    pub slots: u64,
    /// The slots in the widest level.
    pub widest_level: u64,
    /// The bytes of memory for each slot of the widest level.
    pub bytes_per_slot: u64,
    /// The likely bits of a stored value.
    pub value_bits: u32,
    /// From this many slots on, threads save more than they cost to start.
    pub threads_pay_from: u64,
}

impl Forecast {
    /// The memory for solving alone: two levels, and the schedule.
    pub(crate) fn solving_memory(&self, game: &impl Game) -> u64 {
        let levels = self.widest_level.saturating_mul(self.bytes_per_slot);
        levels.saturating_add(game.blocks().saturating_mul(12))
    }

    pub(crate) fn cost(&self, game: &impl Game, stored: Stored) -> Cost {
        let packed =
            |slots: u64| u128::from(stored.entries(slots)) * u128::from(self.value_bits) / 8;
        let directory = u128::from(stored.entries(game.blocks())) * u128::from(Entry::LEN);
        let body = packed(self.slots) + directory;
        let checksums = 8 * body.div_ceil(chunk::LEN.into());
        let front = header::LEN + 8 * game.parameters().count();
        // One wave is being packed while the one before it is written.
        let waves = 2 * packed(self.widest_level.min(WAVE_SLOTS as u64));
        let memory = u128::from(self.solving_memory(game)) + directory + checksums + waves;
        Cost {
            positions: game.positions(),
            memory: memory.try_into().unwrap_or(u64::MAX),
            disk: (front as u128 + body + checksums)
                .try_into()
                .unwrap_or(u64::MAX),
        }
    }
}

/// A number of bytes that prints to three figures in decimal units, as `1.45 GB`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByteCount(pub u64);

impl fmt::Display for ByteCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut amount = self.0 as f64;
        let mut unit = "bytes";
        for larger in ["kB", "MB", "GB", "TB", "PB", "EB"] {
            if amount >= 999.5 {
                (amount, unit) = (amount / 1000.0, larger);
            }
        }
        let decimals = match amount {
            _ if self.0 < 1000 => 0,
            ..9.995 => 2,
            ..99.95 => 1,
            _ => 0,
        };
        write!(f, "{amount:.decimals$} {unit}")
    }
}
